package jsonata

import (
	"context"
	"math"

	"github.com/jarengen/jarengen/runtime/query"
	"github.com/jarengen/jarengen/runtime/value"
)

// Clone returns the copy that a transform changes: what the value's [Text] spells.
func Clone(v value.Value) (value.Value, error) {
	if !v.Exists() {
		return v, nil
	}
	text, err := Text(v, false)
	if err != nil {
		return value.Value{}, err
	}
	return value.Parse(text)
}

// Transformer is `|...|...|`. Values do not change, so it keeps each changed object under the identity of
// the one that it replaces, and puts them in place whenever a value is read.
type Transformer struct {
	cursor
	whole   value.Value
	changed map[value.Identity]value.Value
}

// Transform begins to change the matches, which are parts of a [Clone].
func Transform(ctx context.Context, whole, matches value.Value) Transformer {
	return Transformer{cursor: over(ctx, matches, width(matches)), whole: whole, changed: map[value.Identity]value.Value{}}
}

// Item returns the match as it is by now.
func (t *Transformer) Item() value.Value { return t.current(t.cursor.Item(), rebuilt{}) }

// Result returns the whole as it is by now.
func (t *Transformer) Result() value.Value { return t.current(t.whole, rebuilt{}) }

// rebuilt spares a part that is shared from being visited at each place.
type rebuilt map[value.Identity]value.Value

func (t *Transformer) current(v value.Value, done rebuilt) value.Value {
	identity := v.Identity()
	if earlier, ok := done[identity]; ok {
		return earlier
	}
	if changed, ok := t.changed[identity]; ok {
		v = changed
	}
	var children []value.Value
	for i := range v.Len() {
		if v.Child(i).Depth() == 0 {
			continue
		}
		if child := t.current(v.Child(i), done); !value.Identical(child, v.Child(i)) {
			if children == nil {
				children = v.AppendChildren(nil)
			}
			children[i] = child
		}
	}
	if children != nil {
		v = v.WithChildren(children)
	}
	done[identity] = v
	return v
}

func (t *Transformer) set(name string, member value.Value) {
	match := t.cursor.Item()
	if match.Kind() != value.KindObject {
		return
	}
	object, ok := t.changed[match.Identity()]
	if !ok {
		object = match
	}
	t.changed[match.Identity()] = Ordered(object.With(name, member))
}

// checkName fails for a name that means more to JavaScript than a member of the match.
func (t *Transformer) checkName(name string) error {
	if name == "__proto__" || isArray(t.cursor.Item()) && (name == "length" || rank(name) < math.MaxUint32) {
		return Unsupported("a transform of the member %q of %s", name, t.cursor.Item().Kind())
	}
	return nil
}

// holds reports whether the match is inside v, or would be once the changes are in place.
func (t *Transformer) holds(v value.Value, seen map[value.Identity]bool) bool {
	if v.Identity() == t.cursor.Item().Identity() {
		return true
	}
	if seen[v.Identity()] {
		return false
	}
	seen[v.Identity()] = true
	if changed, ok := t.changed[v.Identity()]; ok {
		v = changed
	}
	for i := range v.Len() {
		if v.Child(i).Depth() > 0 && t.holds(v.Child(i), seen) {
			return true
		}
	}
	return false
}

// Update takes the members to set in the match.
func (t *Transformer) Update(members value.Value) error {
	switch match := t.cursor.Item(); {
	case members.Exists() && members.Kind() != value.KindObject:
		return Errorf("T2011", "a transform updates with an object, not with %s", members.Kind())
	case members.Len() > 0 && match.Depth() == 0:
		return Errorf("T2011", "a transform cannot set a member of %s", match.Kind())
	}
	if err := query.Check(members); err != nil {
		return err
	}
	for name, member := range members.Members() {
		if err := t.checkName(name); err != nil {
			return err
		}
		if t.holds(member, map[value.Identity]bool{}) {
			return Unsupported("a transform that puts an object inside itself")
		}
		t.set(name, member)
	}
	return t.heed()
}

// Delete takes the names of the members to remove from the match.
func (t *Transformer) Delete(names value.Value) error {
	for i := range width(names) {
		name, ok := query.Unpack(names, i).Text()
		if !ok {
			return Errorf("T2012", "a transform deletes by a string or an array of strings")
		}
		if err := t.checkName(name); err != nil {
			return err
		}
		t.set(name, value.Value{})
	}
	return nil
}
