package aslexpr

import (
	"strings"

	"github.com/jarengen/jarengen/gen/internal/doc"
	"github.com/jarengen/jarengen/gen/internal/expr"
	"github.com/jarengen/jarengen/runtime/value"
)

const computedSuffix = ".$"

// Template lowers data in which a member "k.$" is a path or an intrinsic call. The caller checks that
// the node is an object where it must be one. An object gives an *expr.Object if data is a [Root] or
// comes from [Let], and no name has a placeholder.
func (l *Lowerer) Template(node doc.Node, data expr.Expr) expr.Expr {
	return Let(node.Pointer, data, func(data expr.Expr) expr.Expr { return l.construct(node, data) })
}

// Data lowers a value that is taken as it is but for its placeholders: a Result, Error, Cause or Timestamp.
// A scalar without any gives an *expr.Literal.
func (l *Lowerer) Data(node doc.Node) expr.Expr { return l.construct(node, nil) }

// construct lowers a template, or without data a plain value.
func (l *Lowerer) construct(node doc.Node, data expr.Expr) expr.Expr {
	switch node.Value.Kind() {
	case value.KindString:
		text, _ := node.Value.Text()
		return l.scan(node.Pointer, text, nil).plain()
	case value.KindArray:
		var parts []expr.Expr
		for _, item := range node.Items() {
			parts = append(parts, l.construct(item, data))
		}
		return array(node.Pointer, parts...)
	case value.KindObject:
		var pairs []expr.Pair
		for name, member := range node.Members() {
			pairs = append(pairs, l.pair(node, name, member, data))
		}
		return object(node.Pointer, pairs)
	default:
		return literal(node.Pointer, node.Value)
	}
}

func (l *Lowerer) pair(owner doc.Node, name string, node doc.Node, data expr.Expr) expr.Pair {
	computed := false
	if data != nil {
		name, computed = strings.CutSuffix(name, computedSuffix)
	}
	if !computed {
		return expr.Pair{Key: l.name(name, node), Value: l.construct(node, data)}
	}
	if owner.Member(name).Exists() && !strings.HasSuffix(name, computedSuffix) {
		l.refuseName(BadTemplate, node, "%q and %q would be the same member", name, name+computedSuffix)
	}
	return expr.Pair{Key: l.name(name, node), Value: l.pathOrCall(node, data, l.Path)}
}

// name lowers the name of a member, which may have placeholders.
func (l *Lowerer) name(name string, member doc.Node) expr.Expr {
	s := l.scan(member.Pointer, name, nil)
	s.atName = true
	return s.plain()
}

// ReferenceOrCall lowers an ErrorPath or CausePath.
func (l *Lowerer) ReferenceOrCall(node doc.Node, data expr.Expr) expr.Expr {
	return l.pathOrCall(node, data, l.Reference)
}

func (l *Lowerer) pathOrCall(node doc.Node, data expr.Expr, path func(doc.Node, expr.Expr) expr.Expr) expr.Expr {
	text, _ := node.Value.Text()
	switch {
	case strings.HasPrefix(text, "$"):
		return path(node, data)
	case !strings.HasPrefix(text, intrinsicPrefix):
		return l.refuse(BadTemplate, node, `expected a string that begins with "$" (a path) or %q (an intrinsic), found %s`, intrinsicPrefix, describe(node))
	}
	return Let(node.Pointer, data, func(data expr.Expr) expr.Expr {
		s := l.scan(node.Pointer, text, data)
		defer s.end(BadCall)
		return s.intrinsic(1)
	})
}
