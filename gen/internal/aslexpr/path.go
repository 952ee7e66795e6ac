package aslexpr

import (
	"slices"

	"github.com/jarengen/jarengen/gen/internal/doc"
	"github.com/jarengen/jarengen/gen/internal/expr"
	"github.com/jarengen/jarengen/runtime/value"
)

// path is one that has been read.
type path struct {
	pointer, source string
	start           expr.Expr
	variable        bool // start may give nothing
	steps           []step
}

// step has either keys or a selector.
type step struct {
	descendant bool
	keys       []expr.Expr // all names or all indexes; they are literals but for placeholders
	named      bool
	selector   expr.Selector
}

func (s step) definite() bool { return !s.descendant && len(s.keys) == 1 }

// gathers reports whether the step, if it is the last, makes an object of several members.
func (s step) gathers() bool { return s.named && len(s.keys) > 1 }

func (p path) definite() bool {
	return !slices.ContainsFunc(p.steps, func(s step) bool { return !s.definite() })
}

// Select lowers an InputPath or OutputPath: a missing node gives data, and null gives {}.
func (l *Lowerer) Select(node doc.Node, data expr.Expr) expr.Expr {
	switch {
	case !node.Exists():
		return data
	case node.Value.IsNull():
		return Let(node.Pointer, data, func(expr.Expr) expr.Expr { return literal(node.Pointer, value.Object()) })
	}
	return l.Path(node, data)
}

// Path lowers a path of any form.
func (l *Lowerer) Path(node doc.Node, data expr.Expr) expr.Expr {
	return Let(node.Pointer, data, func(data expr.Expr) expr.Expr { return l.readPath(node, data).value() })
}

// Reference lowers a path that must be definite, such as an ItemsPath or a SecondsPath.
func (l *Lowerer) Reference(node doc.Node, data expr.Expr) expr.Expr {
	return Let(node.Pointer, data, func(data expr.Expr) expr.Expr { return l.readReference(node, data).value() })
}

// Put lowers a ResultPath, which puts result into a copy of input. A missing node gives result, and null input.
func (l *Lowerer) Put(node doc.Node, input, result expr.Expr) expr.Expr {
	switch {
	case !node.Exists():
		return result
	case node.Value.IsNull():
		return Let(node.Pointer, result, func(expr.Expr) expr.Expr { return input })
	}
	p := l.readReference(node, input)
	switch {
	case p.start != input:
		return l.refuse(BadResultPath, node, "a result can go only into the state's input, not into the context object or a variable")
	case p.steps == nil:
		return result
	}
	args := []expr.Expr{input, result}
	for _, step := range p.steps {
		args = append(args, step.keys[0])
	}
	return expr.NewCall(node.Pointer, "put", args...)
}

// readPath returns `$` after a fault.
func (l *Lowerer) readPath(node doc.Node, data expr.Expr) path {
	text, ok := node.Value.Text()
	if !ok {
		l.refuse(BadPath, node, "expected a path, found %s", describe(node))
		return path{start: data}
	}
	s := l.scan(node.Pointer, text, data)
	p := s.path("")
	if s.end(BadPath); s.failed {
		return path{start: data}
	}
	return p
}

func (l *Lowerer) readReference(node doc.Node, data expr.Expr) path {
	p := l.readPath(node, data)
	if !p.definite() {
		l.refuse(NotReference, node, "this path can select several values; here it may have only single names and indexes")
		return path{start: data}
	}
	return p
}

// value gives what the path yields, or fails if that is nothing.
func (p path) value() expr.Expr {
	found, mayLack := p.lookUp()
	if mayLack {
		return required(p.pointer, found, "the path "+p.source+" finds nothing")
	}
	return found
}

// lookUp gives what the path yields, if anything: an array if it can select several values.
func (p path) lookUp() (found expr.Expr, mayLack bool) {
	found, many := p.items()
	if many {
		return array(p.pointer, found), false
	}
	return found, p.variable || p.steps != nil
}

// items gives the values that the path selects, and tells whether its form allows several.
func (p path) items() (found expr.Expr, many bool) {
	found = p.start
	for i, step := range p.steps {
		if i == len(p.steps)-1 && step.gathers() {
			return p.gather(found, many, step), many || step.descendant
		}
		found, many = p.follow(found, many, step), many || !step.definite()
	}
	return found, many
}

// follow applies a step to the items of base, of which there may be many.
func (p path) follow(base expr.Expr, many bool, s step) expr.Expr {
	if _, ok := s.selector.(expr.Filter); ok && !s.descendant {
		// Unlike RFC 9535, Jayway tests an object itself and not its members.
		base = each(p.pointer, base, many, func(item expr.Expr) expr.Expr {
			return choose(p.pointer, expr.NewCall(p.pointer, "$is-object", item), array(p.pointer, item), item)
		})
	}
	if s.selector != nil {
		return extend(p.pointer, base, s.descendant, s.selector)
	}
	selectors := make([]expr.Selector, len(s.keys))
	for i, key := range s.keys {
		selectors[i] = selectorOf(key)
	}
	if !slices.Contains(selectors, nil) {
		return extend(p.pointer, base, s.descendant, selectors...)
	}
	if s.definite() && !many {
		return p.get(base, s.keys[0])
	}
	return p.within(base, many, s, func(item expr.Expr) expr.Expr {
		parts := &expr.Seq{Info: expr.At(p.pointer)}
		for _, key := range s.keys {
			parts.Parts = append(parts.Parts, p.get(item, key))
		}
		return parts
	})
}

// gather makes an object of the step's members for each object in base. Below `..` it needs all of them.
func (p path) gather(base expr.Expr, many bool, s step) expr.Expr {
	return p.within(base, many, s, func(item expr.Expr) expr.Expr {
		tests, pairs := []expr.Expr{expr.NewCall(p.pointer, "$is-object", item)}, make([]expr.Pair, len(s.keys))
		for i, key := range s.keys {
			if pairs[i] = (expr.Pair{Key: key, Value: p.get(item, key)}); s.descendant {
				tests = append(tests, expr.NewCall(p.pointer, "$exists", pairs[i].Value))
			}
		}
		return choose(p.pointer, all(p.pointer, tests...), object(p.pointer, pairs), &expr.Seq{Info: expr.At(p.pointer)})
	})
}

// within gives what body makes of each value that the step looks into.
func (p path) within(base expr.Expr, many bool, s step, body func(item expr.Expr) expr.Expr) expr.Expr {
	if s.descendant {
		base = each(p.pointer, base, many, func(item expr.Expr) expr.Expr { return expr.NewCall(p.pointer, "descend", item) })
	}
	return each(p.pointer, base, many || s.descendant, body)
}

func (p path) get(base, key expr.Expr) expr.Expr {
	if selector := selectorOf(key); selector != nil {
		return extend(p.pointer, base, false, selector)
	}
	return expr.NewCall(p.pointer, "$get", base, key)
}

// selectorOf returns nil for a key that is known only at run time.
func selectorOf(key expr.Expr) expr.Selector {
	if name, ok := expr.Constant(key).Text(); ok {
		return expr.Name(name)
	}
	if index, ok := expr.Constant(key).Int(); ok {
		return expr.Index(index)
	}
	return nil
}
