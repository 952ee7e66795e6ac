package scenario

import (
	"fmt"
	"hash/maphash"
	"slices"
	"strconv"

	"github.com/jarengen/jarengen/runtime/value"
)

// A rule lists the differences between two values, each with its place below path.
type rule func(path string, want, got value.Value) []string

// compareOutcome compares what a step expects with what it did.
func compareOutcome(want, got value.Value) []string {
	rules := map[string]rule{"error": named(nil), "failure": named(nil), "calls": calls, "snapshot": snapshot}
	differences := named(rules)("", want, got)
	if len(differences) > 0 && got.Member("error").Exists() && !want.Member("error").Exists() {
		return mismatch("/error", value.Value{}, got.Member("error")) // the rest follows from it
	}
	return differences
}

// named compares only the members that want names, each by its rule or else whole.
func named(rules map[string]rule) rule {
	return func(path string, want, got value.Value) (differences []string) {
		if !both(value.KindObject, want, got) {
			return whole(path, want, got)
		}
		for name, member := range want.Members() {
			compare, ok := rules[name]
			if !ok {
				compare = whole
			}
			differences = append(differences, compare(path+"/"+value.EscapePointer(name), member, got.Member(name))...)
		}
		return differences
	}
}

func whole(path string, want, got value.Value) (differences []string) {
	switch {
	case both(value.KindObject, want, got):
		return everyMember(path, want, got, whole)
	case both(value.KindArray, want, got) && want.Len() == got.Len():
		for i, item := range want.Items() {
			differences = append(differences, whole(path+"/"+strconv.Itoa(i), item, got.Index(i))...)
		}
		return differences
	case value.Equal(want, got), both(value.KindNumber, want, got) && sameDouble(want, got):
		return nil
	default:
		return mismatch(path, want, got)
	}
}

// sameDouble compares two numbers as doubles, unless both are 64-bit integers.
func sameDouble(a, b value.Value) bool {
	x, _ := a.Float()
	y, _ := b.Float()
	return x == y && (!isInteger(a) || !isInteger(b))
}

func isInteger(v value.Value) bool {
	_, signed := v.Int()
	_, unsigned := v.Uint()
	return signed || unsigned
}

func everyMember(path string, want, got value.Value, compare rule) (differences []string) {
	for name, member := range want.Members() {
		differences = append(differences, compare(path+"/"+value.EscapePointer(name), member, got.Member(name))...)
	}
	for name, member := range got.Members() {
		if !want.Member(name).Exists() {
			differences = append(differences, mismatch(path+"/"+value.EscapePointer(name), value.Value{}, member)...)
		}
	}
	return differences
}

func calls(path string, want, got value.Value) []string {
	if !both(value.KindObject, want, got) {
		return whole(path, want, got)
	}
	return everyMember(path, want, got, anyOrder)
}

func anyOrder(path string, want, got value.Value) []string {
	if !both(value.KindArray, want, got) {
		return whole(path, want, got)
	}
	surplus, alike := got.AppendChildren(nil), map[uint64][]int{}
	for i, call := range slices.Backward(surplus) {
		hash := hashOf(call)
		alike[hash] = append(alike[hash], i)
	}
	var differences []string
wanted:
	for _, call := range want.Items() {
		hash := hashOf(call)
		for at, i := range slices.Backward(alike[hash]) {
			if whole("", call, surplus[i]) == nil {
				surplus[i], alike[hash] = value.Value{}, slices.Delete(alike[hash], at, at+1)
				continue wanted
			}
		}
		differences = append(differences, fmt.Sprintf("%s: missing call %s", path, show(call)))
	}
	for _, call := range surplus {
		if call.Exists() {
			differences = append(differences, fmt.Sprintf("%s: unexpected call %s", path, show(call)))
		}
	}
	return differences
}

var hashSeed = maphash.MakeSeed()

// hashOf is the same for values between which [whole] finds no difference.
func hashOf(v value.Value) uint64 {
	type part struct {
		name  string
		index int
		hash  uint64
	}
	if number, ok := v.Float(); ok {
		return maphash.Comparable(hashSeed, number)
	}
	if v.Kind() != value.KindObject && v.Kind() != value.KindArray {
		return maphash.String(hashSeed, v.String())
	}
	sum := uint64(v.Kind())
	for name, member := range v.Members() {
		sum += maphash.Comparable(hashSeed, part{name: name, hash: hashOf(member)})
	}
	for i, item := range v.Items() {
		sum += maphash.Comparable(hashSeed, part{index: i, hash: hashOf(item)})
	}
	return sum
}

// snapshot ignores how often a run was saved, which is the implementation's business.
func snapshot(path string, want, got value.Value) []string {
	if both(value.KindObject, want, got) {
		want, got = want.With("generation", value.Value{}), got.With("generation", value.Value{})
	}
	return whole(path, want, got)
}

func both(kind value.Kind, a, b value.Value) bool { return a.Kind() == kind && b.Kind() == kind }

func mismatch(path string, want, got value.Value) []string {
	return []string{fmt.Sprintf("%s: want %s, got %s", path, show(want), show(got))}
}

func show(v value.Value) string {
	const longest = 300
	if !v.Exists() {
		return "nothing"
	}
	if text := []rune(v.String()); len(text) > longest {
		return string(text[:longest]) + "…"
	}
	return v.String()
}
