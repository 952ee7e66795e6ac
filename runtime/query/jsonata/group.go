package jsonata

import (
	"context"

	"github.com/jarengen/jarengen/runtime/query"
	"github.com/jarengen/jarengen/runtime/value"
)

// Grouper is `{...}`. Its first pass takes each pair's key for each item.
// Then there is a pass for each pair, over the groups of its keys.
type Grouper struct {
	cursor
	pass, pair int
	groups     []group
	places     map[string]int
	budget     query.Budget
}

type group struct {
	key    string
	pair   int
	items  []value.Value
	result value.Value
}

// Group begins an object. Without any item, its pairs are evaluated once, for undefined.
func Group(ctx context.Context, items value.Value) Grouper {
	return Grouper{cursor: over(ctx, items, max(width(items), 1)), places: map[string]int{}}
}

// Next moves to the next item, or after the first pass to the next group of the pair at hand.
func (g *Grouper) Next() bool {
	g.pair = 0
	for g.cursor.Next() {
		if g.pass == 0 || g.groups[g.next-1].pair == g.pass {
			return true
		}
	}
	g.pass, g.next, g.count = g.pass+1, 0, len(g.groups)
	return false
}

// Item returns the item at hand, or all those of the group as one.
func (g *Grouper) Item() value.Value {
	if g.pass == 0 {
		return g.cursor.Item()
	}
	items := g.groups[g.next-1].items
	first, ok := tupleOf(items[0])
	if !ok {
		return appended(items, Focus)
	}
	merged := tuple{focus: appended(items, Focus)}
	for b := first.bindings; b != nil; b = b.earlier {
		merged = merged.with(b.name, appended(items, func(t value.Value) value.Value { return Bound(t, b.name) }))
	}
	return value.Function(&merged)
}

// appended joins a part of each item as `$append` does.
func appended(items []value.Value, part func(value.Value) value.Value) value.Value {
	var only value.Value
	count := 0
	for i := 0; i < len(items) && count < 2; i++ {
		if v := part(items[i]); v.Exists() {
			only, count = v, count+1
		}
	}
	if count < 2 {
		return only
	}
	all := value.NewArrayBuilder(len(items))
	for _, item := range items {
		v := part(item)
		for i := range width(v) {
			all.Place(query.Unpack(v, i))
		}
	}
	return all.Value()
}

// Key takes the key of the next pair for the item.
func (g *Grouper) Key(key value.Value) error {
	g.pair++
	name, ok := key.Text()
	if !ok {
		if key.Exists() {
			return Errorf("T1003", "an object's key must be a string, not %s", key.Kind())
		}
		return g.heed()
	}
	if name == "__proto__" || name == "hasOwnProperty" {
		return Unsupported("making a member named %q", name)
	}
	place, known := g.places[name]
	if !known {
		place, g.places[name] = len(g.groups), len(g.groups)
		g.groups = append(g.groups, group{key: name, pair: g.pair})
	}
	if g.groups[place].pair != g.pair {
		return Errorf("D1009", "two pairs of an object have the key %.60q", name)
	}
	g.groups[place].items = append(g.groups[place].items, g.cursor.Item())
	if err := g.budget.Take(int64(len(name))); err != nil {
		return err
	}
	return g.heed()
}

// Put takes the group's value.
func (g *Grouper) Put(v value.Value) error {
	g.groups[g.next-1].result = v
	if err := g.budget.Take(v.Size()); err != nil {
		return err
	}
	return g.heed()
}

// Result returns the object.
func (g *Grouper) Result() value.Value {
	var object value.ObjectBuilder
	for _, group := range g.groups {
		object.Set(group.key, group.result)
	}
	return Ordered(object.Value())
}

// Gathered returns the context item for the values of an object whose keys are constant.
func Gathered(items value.Value) value.Value {
	if !isArray(items) {
		return items
	}
	return appended(items.AppendChildren(nil), Focus)
}
