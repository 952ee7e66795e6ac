package gofile

import (
	"maps"
	"slices"
	"strconv"

	"github.com/dave/jennifer/jen"
)

// MaxCases is how many cases one function takes. Go's compile time grows faster than a function's size.
const MaxCases = 64

// Param is a parameter or a receiver.
type Param struct {
	Name string
	Type jen.Code
}

// Case is one case of a [Switch].
type Case struct {
	Value   int      // what Label is worth
	Label   jen.Code // a constant
	Comment string
	Body    []jen.Code
}

// Switch is a function that consists of one switch on a non-negative integer.
type Switch struct {
	Doc      string
	Receiver *Param // nil for a plain function
	Name     string
	Params   []Param
	Results  []jen.Code
	Before   jen.Code // runs first, if it is not nil
	Subject  jen.Code // an expression over the receiver and parameters
	Cases    []Case
	After    []jen.Code // runs when no case returned
}

// Declare returns the function. One with many cases hands over to parts, named after it.
func (s Switch) Declare() *jen.Statement {
	if len(s.Cases) <= MaxCases {
		return s.declare()
	}
	groups := map[int][]Case{}
	for _, c := range s.Cases {
		groups[c.Value/MaxCases] = append(groups[c.Value/MaxCases], c)
	}
	whole, parts := s, jen.Null()
	whole.Subject, whole.Cases = jen.Add(s.Subject).Op("/").Lit(MaxCases), nil
	for _, group := range slices.Sorted(maps.Keys(groups)) {
		part := s
		part.Doc, part.Before, part.Name, part.Cases = "", nil, s.Name+"_part"+strconv.Itoa(group), groups[group]
		parts.Line().Add(part.declare())
		whole.Cases = append(whole.Cases, Case{Label: jen.Lit(group), Body: part.tailCall()})
	}
	return whole.declare().Add(parts)
}

func (s Switch) tailCall() []jen.Code {
	call := jen.Id(s.Name)
	if s.Receiver != nil {
		call = jen.Id(s.Receiver.Name).Dot(s.Name)
	}
	call.CallFunc(func(g *jen.Group) {
		for _, param := range s.Params {
			g.Id(param.Name)
		}
	})
	switch {
	case len(s.Results) > 0:
		return []jen.Code{jen.Return(call)}
	case len(s.After) > 0:
		return []jen.Code{call, jen.Return()}
	}
	return []jen.Code{call}
}

func (s Switch) declare() *jen.Statement {
	code := jen.Null()
	if s.Doc != "" {
		code = Doc("%s", s.Doc)
	}
	code.Func()
	if s.Receiver != nil {
		code.Params(jen.Id(s.Receiver.Name).Add(s.Receiver.Type))
	}
	code.Id(s.Name).ParamsFunc(func(g *jen.Group) {
		for _, param := range s.Params {
			g.Id(param.Name).Add(param.Type)
		}
	})
	if len(s.Results) > 0 {
		code.Params(s.Results...)
	}
	return code.BlockFunc(func(g *jen.Group) {
		if s.Before != nil {
			g.Add(s.Before)
		}
		if len(s.Cases) > 0 {
			g.Switch(s.Subject).BlockFunc(s.cases)
		}
		for _, statement := range s.After {
			g.Add(statement)
		}
	}).Line()
}

func (s Switch) cases(g *jen.Group) {
	for _, c := range s.Cases {
		label := g.Case(c.Label)
		if c.Comment != "" {
			label.Add(Comment("%s", c.Comment))
		}
		for _, statement := range c.Body {
			g.Add(statement)
		}
	}
}
