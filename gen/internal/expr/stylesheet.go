package expr

import "github.com/jarengen/jarengen/gen/internal/doc"

// Stylesheet dispatches `$` in its first mode. Inside a rule's body, [Root] is the matched value.
type Stylesheet struct {
	Info
	Modes []*Mode
	// Input and Location are `$root` and `$path`, which every body sees.
	Input, Location *Var
}

// Mode is a set of rules, highest rank first.
type Mode struct {
	Name   string
	Rules  []Rule
	Strict bool // a value that no rule matches is an error
}

// Rule is a template rule. It matches every value when Match is nil.
type Rule struct {
	Pointer string
	Match   *Path
	Body    Expr
}

// Apply dispatches each item of Select in a mode of the enclosing [Stylesheet].
type Apply struct {
	Info
	Select Expr
	Mode   *Mode
}

// ParseStylesheet reads a JSLT stylesheet.
func (p *Parser) ParseStylesheet(node doc.Node) (*Query, []doc.Diagnostic) {
	return nil, []doc.Diagnostic{{Code: "JT0001", Pointer: node.Pointer, Message: "stylesheets are not supported yet"}}
}
