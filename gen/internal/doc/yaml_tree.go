package doc

import (
	"fmt"
	"strconv"

	"go.yaml.in/yaml/v4"

	"github.com/jarengen/jarengen/runtime/value"
)

// converter turns a tree of YAML nodes into a value and its places.
type converter struct {
	cursor
	path     []string
	anchored map[*yaml.Node]placed // converted once, and shared by every alias
	repeated int64                 // the size of what aliases have stood for
	count    int                   // of the nodes so far
	faults   []Fault
	refused  bool
	stopped  bool // past a limit, or with enough faults
}

// placed is a value with its place. The value is absent after a fault.
type placed struct {
	value value.Value
	place *place
}

func (c *converter) refuse(offset int, code, format string, args ...any) {
	if c.stopped {
		return
	}
	c.faults = append(c.faults, c.lines.fault(offset, code, fmt.Sprintf(format, args...)))
	c.refused, c.stopped = true, c.stopped || code == codeLimit || len(c.faults) >= maxFaults
}

func (c *converter) convert(n *yaml.Node) placed {
	offset := c.offset(n.Line, n.Column)
	p := &place{name: offset, value: offset}
	var v value.Value
	switch c.count++; {
	case c.stopped:
	case c.count > maxValues:
		c.refuse(offset, codeLimit, "%s", tooMany)
	case n.Kind == yaml.AliasNode:
		v = c.alias(n, p)
	case !knownTag(n):
		c.refuse(offset, codeNotJSON, "the tag %s is not supported here%s", n.Tag, tagHint(n.Tag))
	case n.Kind == yaml.ScalarNode:
		v = c.scalar(n, p)
	case len(c.path) >= maxDepth:
		c.refuse(offset, codeLimit, "%s", tooDeep)
	case n.Kind == yaml.SequenceNode:
		v = c.sequence(n, p)
	default:
		v = c.mapping(n, p)
	}
	if n.Anchor != "" {
		c.anchored[n] = placed{v, p}
	}
	return placed{v, p}
}

func (c *converter) child(step string, n *yaml.Node) placed {
	c.path = append(c.path, step)
	child := c.convert(n)
	c.path = c.path[:len(c.path)-1]
	return child
}

func (c *converter) alias(n *yaml.Node, p *place) value.Value {
	target, done := c.anchored[n.Alias]
	c.repeated += target.value.Size()
	switch {
	case !done && c.refused: // its anchor may be inside what was refused
	case !done:
		c.refuse(p.value, codeNotJSON, "the alias *%s must follow the whole of its anchor's value, in the same document", n.Value)
	case c.repeated > maxRepeated:
		c.refuse(p.value, codeLimit, "with *%s, the document's aliases stand for more than %d MiB", n.Value, maxRepeated>>20)
	case len(c.path)+target.value.Depth() > maxDepth:
		c.refuse(p.value, codeLimit, "%s", tooDeep)
	default:
		p.children, p.unquoted = target.place.children, target.place.unquoted
		return target.value
	}
	return value.Value{}
}

func (c *converter) sequence(n *yaml.Node, p *place) value.Value {
	items := value.NewArrayBuilder(len(n.Content))
	p.children = map[string]*place{}
	for i := 0; i < len(n.Content) && !c.stopped; i++ {
		step := strconv.Itoa(i)
		item := c.child(step, n.Content[i])
		items.Add(item.value)
		p.children[step] = item.place
	}
	return items.Value()
}

func (c *converter) mapping(n *yaml.Node, p *place) value.Value {
	var members value.ObjectBuilder
	p.children = map[string]*place{}
	written := map[string]int{} // the offsets of the keys, which merged members do not count among
	for i := 0; i < len(n.Content) && !c.stopped; i += 2 {
		name, offset, ok := c.key(n.Content[i])
		step := value.EscapePointer(name)
		if earlier, taken := written[name]; ok && taken && len(c.faults) < maxFaults {
			c.faults = append(c.faults, c.lines.duplicate(c.path, name, earlier, offset))
		}
		member := c.child(step, n.Content[i+1])
		if !ok {
			continue
		}
		if written[name] = offset; n.Content[i].Tag == "!!merge" {
			c.merge(member, &members, p)
		} else {
			members.Set(name, member.value)
			p.children[step], member.place.name = member.place, offset
		}
	}
	return members.Value()
}

func (c *converter) key(n *yaml.Node) (name string, offset int, ok bool) {
	key := c.convert(n)
	name, ok = key.value.Text()
	switch {
	case ok, !key.value.Exists():
	case n.Kind == yaml.ScalarNode:
		c.refuse(key.place.value, codeNotJSON, "a key must be a string, and YAML reads this one as %s; write %q", key.value.Kind(), n.Value)
	default:
		c.refuse(key.place.value, codeNotJSON, "a key must be a string, not %s; quote text that begins with { or [", key.value.Kind())
	}
	return name, key.place.value, ok
}

// merge adds those members of what follows a "<<" that the object lacks so far.
func (c *converter) merge(from placed, members *value.ObjectBuilder, object *place) {
	sources := []placed{from}
	if from.value.Kind() == value.KindArray {
		sources = nil
		for i, item := range from.value.Items() {
			sources = append(sources, placed{item, from.place.children[strconv.Itoa(i)]})
		}
	}
	for _, source := range sources {
		if source.value.Exists() && source.value.Kind() != value.KindObject {
			c.refuse(source.place.value, codeNotJSON, "<< merges a mapping or a list of mappings, not %s", source.value.Kind())
		}
		for name, member := range source.value.Members() {
			if step := value.EscapePointer(name); object.children[step] == nil {
				members.Set(name, member)
				object.children[step] = source.place.children[step]
			}
		}
	}
}
