package diff

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/jarengen/jarengen/gen/internal/emit/gofile"
	"github.com/jarengen/jarengen/runtime/value"
)

// match pairs old and new parts of one title, the most alike first. The result leads both ways.
func match(before, after []*part) map[*part]*part {
	partners := map[*part]*part{}
	members := func(names ...string) func(*part) string {
		return func(p *part) (text string) {
			for _, name := range names {
				text += p.fields.Member(name).OrNull().String() + ","
			}
			return text
		}
	}
	whole := func(p *part) string { return p.fields.String() }
	for _, likeness := range []func(*part) string{whole, members("to", "Next", "port"), members("guard", "ms", "ErrorEquals"), members()} {
		waiting := map[[2]string][]*part{}
		for _, p := range before {
			if key := [2]string{p.title, likeness(p)}; partners[p] == nil {
				waiting[key] = append(waiting[key], p)
			}
		}
		for _, p := range after {
			if key := [2]string{p.title, likeness(p)}; partners[p] == nil && len(waiting[key]) > 0 {
				old := waiting[key][0]
				partners[p], partners[old], waiting[key] = old, p, waiting[key][1:]
			}
		}
	}
	return partners
}

var sections = []string{"document", "state", "node", "transition", "edge", "task"}

func changes(before, after []*part, partners map[*part]*part) []string {
	var all []string
	for _, p := range before {
		if partners[p] == nil {
			all = append(all, "- "+p.String())
		}
	}
	for _, p := range after {
		if old := partners[p]; old == nil {
			all = append(all, "+ "+p.String())
		} else if details := compare("", old.fields, p.fields); len(details) > 0 {
			all = append(all, "~ "+p.title+"\n    "+strings.Join(details, "\n    "))
		}
	}
	for _, source := range reordered(before, after, partners) {
		all = append(all, "~ transition order of "+source)
	}
	section := func(change string) int {
		return slices.IndexFunc(sections, func(name string) bool { return strings.HasPrefix(change[len("+ "):], name) })
	}
	slices.SortStableFunc(all, func(a, b string) int { return cmp.Compare(section(a), section(b)) })
	return all
}

// reordered returns the states that kept transitions and list them in another order.
func reordered(before, after []*part, partners map[*part]*part) []string {
	kept := map[string][]*part{}
	for _, p := range before {
		if partners[p] != nil {
			kept[p.source] = append(kept[p.source], partners[p])
		}
	}
	var sources []string
	for _, p := range after {
		if queue := kept[p.source]; p.source == "" || partners[p] == nil || queue == nil {
			continue
		} else if queue[0] != p {
			sources, kept[p.source] = append(sources, p.source), nil
		} else {
			kept[p.source] = queue[1:]
		}
	}
	return sources
}

func (p *part) String() string {
	if p.fields.Len() == 0 {
		return p.title
	}
	const longest = 100
	fields := []rune(show(p.fields))
	if len(fields) > longest {
		fields = append(fields[:longest-1], '…')
	}
	return p.title + " " + string(fields)
}

// compare lists the places where two values differ, each with both sides in full.
func compare(path string, before, after value.Value) []string {
	var details []string
	switch kind := before.Kind(); {
	case show(before) == show(after):
	case kind == value.KindObject && after.Kind() == kind:
		var names []string
		for _, side := range []value.Value{before, after} {
			for name := range side.Members() {
				names = append(names, name)
			}
		}
		slices.Sort(names)
		for _, name := range slices.Compact(names) {
			details = append(details, compare(path+"/"+gofile.Printable(value.EscapePointer(name)), before.Member(name), after.Member(name))...)
		}
	case kind == value.KindArray && after.Kind() == kind && before.Len() == after.Len():
		for i, item := range before.Items() {
			details = append(details, compare(path+"/"+strconv.Itoa(i), item, after.Index(i))...)
		}
	default:
		details = []string{path[1:] + ": " + show(before) + " → " + show(after)}
	}
	return details
}

func show(v value.Value) string {
	if !v.Exists() {
		return "none"
	}
	return gofile.Printable(v.String())
}
