package aslexpr

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/jarengen/jarengen/gen/internal/doc"
	"github.com/jarengen/jarengen/gen/internal/expr"
	"github.com/jarengen/jarengen/runtime/query/aslfunc"
	"github.com/jarengen/jarengen/runtime/value"
)

const (
	arrayCall  = "States.Array"
	formatCall = "States.Format"

	maxCallDepth = 10
)

var (
	callName = regexp.MustCompile(`^States\.\w*`)
	keyword  = regexp.MustCompile(`^(true|false|null)\b`)
)

// intrinsic reads a call, which is the depth-th of those around it.
func (s *scanner) intrinsic(depth int) expr.Expr {
	mark := s.rest
	name := s.match(callName)
	switch {
	case !slices.Contains(intrinsicNames, name):
		return s.failAt(mark, UnknownCall, "there is no intrinsic %s%s", name, doc.Suggest(name, intrinsicNames))
	case depth > maxCallDepth:
		return s.failAt(mark, BadCall, "calls nest more than %d deep", maxCallDepth)
	case !s.take("("):
		return s.expected(BadCall, "'('")
	}
	var runs []expr.Expr // of a literal template: the text around its slots
	templateNext := name == formatCall
	args := s.list(BadCall, ")", func() expr.Expr {
		isTemplate := templateNext && s.at("'")
		if templateNext = false; isTemplate {
			runs = s.stringArgument(true)
			return nil
		}
		return s.argument(depth)
	})
	switch op := expr.Lookup(name); {
	case name == arrayCall:
		return array(s.pointer, args...)
	case runs != nil:
		return s.format(runs, args[1:])
	case len(args) < len(op.Params)-op.Optional || len(args) > len(op.Params) && !op.Variadic:
		return s.failAt(mark, BadArity, "%s takes %s, not %d", name, arity(op), len(args))
	}
	return s.call(name, args...)
}

func arity(op *expr.Operator) string {
	switch least := len(op.Params) - op.Optional; {
	case op.Variadic:
		return fmt.Sprintf("%d or more arguments", least)
	case op.Optional > 0:
		return fmt.Sprintf("%d or %d arguments", least, len(op.Params))
	case least == 1:
		return "1 argument"
	default:
		return fmt.Sprintf("%d arguments", least)
	}
}

func (s *scanner) argument(depth int) expr.Expr {
	switch {
	case s.at("'"):
		return s.stringArgument(false)[0]
	case s.atPlaceholder():
		return s.numberPlaceholder()
	case s.at("$"):
		return s.path(",)").value()
	case s.at(intrinsicPrefix):
		return s.intrinsic(depth + 1)
	}
	mark := s.rest
	if s.match(keyword) == "" && s.match(jsonNumber) == "" {
		return s.expected(BadCall, "a 'string', a number, true, false, null, a path or a call")
	}
	scalar, err := value.Parse(s.since(mark))
	if err != nil {
		return s.failAt(mark, BadCall, "the number is out of range")
	}
	return s.literal(scalar)
}

// stringArgument reads a string in single quotes. A template is cut at each `{}`; any other is one run.
func (s *scanner) stringArgument(template bool) (runs []expr.Expr) {
	mark, text := s.rest, s.newText()
	for s.take("'"); !s.failed && !s.take("'"); {
		switch {
		case s.rest == "":
			s.failAt(mark, BadCall, "the string has no closing quote")
		case s.take(`\`):
			if !s.atAny(`'{}\`) {
				s.expected(BadCall, `', {, } or \ after a backslash`)
			}
			text.write(s.next())
		case template && s.take("{}"):
			runs, text = append(runs, text.done()), s.newText()
		default:
			s.character(text, "'")
		}
	}
	return append(runs, text.done())
}

// format joins the runs of a literal template with the values between them.
func (s *scanner) format(runs, values []expr.Expr) expr.Expr {
	if err := aslfunc.CheckSlots(len(runs)-1, len(values)); err != nil {
		// The language makes this a failure of the state, which a catcher may handle.
		return &expr.Raise{Info: expr.At(s.pointer), Code: err.Code, Message: err.Message}
	}
	text := s.newText()
	text.add(runs[0])
	for i, v := range values {
		text.add(s.call("show", v))
		text.add(runs[i+1])
	}
	return text.done()
}
