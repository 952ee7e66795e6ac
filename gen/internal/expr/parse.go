package expr

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/jarengen/jarengen/gen/internal/doc"
	"github.com/jarengen/jarengen/runtime/value"
)

// The codes of a query that is refused.
const (
	MixedKeys        = "JQ0001"
	UnknownOperator  = "JQ0002"
	BadPhrase        = "JQ0003"
	BadPath          = "JQ0004"
	NotBound         = "JQ0005"
	BadVersion       = "JQ0006"
	DuplicateBinding = "JQ0007"
	NoSchemas        = "JQ0008"
	NotRegistered    = "JQ0010"
	TooDeep          = "JQ0011"
	NoProvider       = "JQ0012"
)

// MaxNesting is how deeply expressions may nest.
const MaxNesting = 1000

// Parser reads Jaren queries. The zero Parser knows exactly the format's vocabulary.
type Parser struct {
	// Vars are in scope everywhere. Their Card and Type are the caller's to set.
	Vars []*Var
	// Phrases are further operators, each with the function that reads its value.
	Phrases map[string]func(p *Parser, phrase, operand doc.Node) Expr
	// AllowCalls accepts `$call`, whose functions the caller is then to bind.
	AllowCalls bool

	doc.Report
	depth int
}

// Parse reads a query with the zero [Parser].
func Parse(node doc.Node) (*Query, []doc.Diagnostic) { return new(Parser).Parse(node) }

// Parse returns a query, or else all of its faults.
func (p *Parser) Parse(node doc.Node) (*Query, []doc.Diagnostic) {
	p.Report = doc.Report{}
	e := p.Document(node)
	if p.Failed() {
		return nil, p.Diagnostics
	}
	return New(node, e), nil
}

// Refuse records a fault, and returns a stand-in so that reading can go on.
func (p *Parser) Refuse(code string, node doc.Node, format string, args ...any) Expr {
	p.Errorf(code, node.Pointer, format, args...)
	return &Seq{Info: At(node.Pointer)}
}

// Document reads an expression that may be inside the version envelope.
func (p *Parser) Document(node doc.Node) Expr {
	version, body := node.Member("$query"), node.Member("$expr")
	if !version.Exists() && !body.Exists() || plainKey(node) >= 0 {
		return p.Expr(node)
	}
	if text, _ := version.Value.Text(); version.Exists() && text != "0.1" {
		return p.Refuse(BadVersion, version, `the query version must be "0.1", not %s`, version.Value)
	}
	if !version.Exists() || !body.Exists() || node.Value.Len() != 2 {
		return p.Refuse(BadPhrase, node, `the version envelope has exactly the members "$query" and "$expr"`)
	}
	return p.Expr(body)
}

// Expr reads an expression.
func (p *Parser) Expr(node doc.Node) Expr {
	if p.depth == MaxNesting {
		return p.Refuse(TooDeep, node, "expressions nest more than %d deep", MaxNesting)
	}
	p.depth++
	defer func() { p.depth-- }()
	switch node.Value.Kind() {
	case value.KindString:
		return p.text(node)
	case value.KindArray:
		return &Array{At(node.Pointer), p.exprs(node.Items())}
	case value.KindObject:
		return p.object(node)
	default:
		return &Literal{At(node.Pointer), node.Value.OrNull()}
	}
}

func (p *Parser) exprs(nodes []doc.Node) []Expr {
	exprs := make([]Expr, len(nodes))
	for i, node := range nodes {
		exprs[i] = p.Expr(node)
	}
	return exprs
}

// infixAfterPath matches a comparison written as in Go, such as "$.count > 3". One inside a filter is not meant.
var infixAfterPath = regexp.MustCompile(`^\$[^?]*\.[^?]*(==|!=|<|>)`)

func (p *Parser) text(node doc.Node) Expr {
	text, _ := node.Value.Text()
	switch {
	case !strings.HasPrefix(text, "$"):
		return &Literal{At(node.Pointer), node.Value}
	case strings.HasPrefix(text, "$$"):
		return &Literal{At(node.Pointer), value.String(text[1:])}
	}
	name := variableName.FindString(text[1:])
	e, err := ParsePath(node.Pointer, p.base(name, node.Pointer), text, 1+len(name))
	if err == nil && name == "" && text != "$" && text[1] != '.' && text[1] != '[' {
		err = fmt.Errorf("invalid path %q: '.' or '[' must follow the $ at once", text)
	}
	if err != nil && infixAfterPath.MatchString(text) {
		return p.Refuse(BadPath, node, `%v (a path only selects; compare with an operator, as in {"$eq": [PATH, VALUE]})`, err)
	}
	if err != nil {
		return p.Refuse(BadPath, node, "%v (a literal string that begins with $ is written %q)", err, "$"+text)
	}
	return e
}

func (p *Parser) base(name, pointer string) Expr {
	if name == "" {
		return &Root{At(pointer)}
	}
	var names []string
	for _, v := range slices.Backward(p.Vars) {
		if v.Name == name {
			return &Ref{At(pointer), v}
		}
		names = append(names, "$"+v.Name)
	}
	return &Raise{At(pointer), "JQ2006", fmt.Sprintf("nothing binds the variable $%s%s", name, doc.Suggest("$"+name, names))}
}

// plainKey returns the position of the first member whose name does not begin with $, or -1.
func plainKey(node doc.Node) int {
	return slices.IndexFunc(keys(node), func(key string) bool { return !strings.HasPrefix(key, "$") })
}

func keys(node doc.Node) []string {
	var names []string
	for name := range node.Value.Members() {
		names = append(names, name)
	}
	return names
}

func (p *Parser) object(node doc.Node) Expr {
	names := keys(node)
	marked := slices.IndexFunc(names, func(key string) bool { return strings.HasPrefix(key, "$") })
	if marked < 0 {
		object := &Object{Info: At(node.Pointer)}
		for name, member := range node.Members() {
			object.Members = append(object.Members, Member{name, p.Expr(member)})
		}
		return object
	}
	if plain := plainKey(node); plain >= 0 {
		return p.Refuse(MixedKeys, node, "an object is an operator or data, but this one has both %q and %q; $map builds members whose names begin with $",
			names[marked], names[plain])
	}
	return p.phrase(node, names)
}

// vocabulary returns every key that a phrase may have.
func (p *Parser) vocabulary() []string {
	names := slices.Concat(flworKeys, quantifierKeys, specialForms,
		slices.Collect(maps.Keys(relations)), slices.Collect(maps.Keys(p.Phrases)))
	for name := range operators {
		if strings.HasPrefix(name, "$") {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}
