package jsonata

import (
	"slices"
	"strconv"
	"strings"

	"github.com/jarengen/jarengen/runtime/value"
)

// maxDepth bounds how deeply operators nest, a chain of them included.
const maxDepth = 500

// powers say how tightly the operators that follow an operand bind.
var powers = map[string]int{
	":=": 10, "?": 20, "or": 25, "and": 30,
	"=": 40, "!=": 40, "<": 40, "<=": 40, ">": 40, ">=": 40, "in": 40, "^": 40, "~>": 40,
	"+": 50, "-": 50, "&": 50, "*": 60, "/": 60, "%": 60,
	"{": 70, ".": 75, "[": 80, "(": 80, "@": 80, "#": 80,
}

type parser struct {
	scanner
	depth   int
	parents int
}

func parse(source string, options *Options) *node {
	p := &parser{scanner: scanner{source: source, options: options}}
	p.advance()
	root := p.expression(0)
	if p.next.offset < len(source) {
		p.unexpected("an operator or the end")
	}
	for _, a := range root.sought() {
		refuseAncestor(a)
	}
	return root
}

func (p *parser) unexpected(want string) {
	if p.next.offset == len(p.source) {
		refuse(Syntax, p.next.offset, "expected %s, found the end", want)
	}
	refuse(Syntax, p.next.offset, "expected %s, found %.40q", want, p.source[p.next.offset:p.at])
}

func (p *parser) accept(mark string) bool {
	found := p.next.mark == mark
	if found {
		p.advance()
	}
	return found
}

func (p *parser) expect(mark string) {
	if !p.accept(mark) {
		p.unexpected(strconv.Quote(mark))
	}
}

// list reads items with commas between them, and the closing mark.
func (p *parser) list(closing string, item func()) {
	for more := p.next.mark != closing; more; more = p.accept(",") {
		item()
	}
	p.expect(closing)
}

func (p *parser) descend() {
	if p.depth++; p.depth > maxDepth {
		refuse(Unsupported, p.next.offset, "operators nest more than %d deep", maxDepth)
	}
}

func (p *parser) expression(power int) *node {
	defer func(depth int) { p.depth = depth }(p.depth)
	p.descend()
	left := p.operand()
	for powers[p.next.mark] > power {
		p.descend()
		left = p.operator(left, p.advance())
	}
	return left
}

func pathOf(step *node) *node {
	if step.kind == pathNode {
		return step
	}
	return &node{kind: pathNode, offset: step.offset, parts: []*node{step}}
}

func (p *parser) operand() *node {
	if n := p.next.operand; n != nil {
		if p.advance(); n.kind != nameNode {
			return n
		}
		if (n.text == "function" || n.text == "λ") && p.accept("(") {
			return p.lambda(n.offset)
		}
		return pathOf(n)
	}
	if p.next.mark == "/" {
		return p.regularExpression()
	}
	if !slices.Contains([]string{"and", "or", "in", "*", "**", "%", "-", "(", "[", "{", "|"}, p.next.mark) {
		p.unexpected("an expression")
	}
	t := p.advance()
	if strings.ContainsAny(t.mark, "-([{|") {
		p.noSlashAfter(t.mark)
	}
	n := &node{offset: t.offset}
	switch t.mark {
	case "*":
		n.kind = wildcardNode
	case "**":
		n.kind = descendantsNode
	case "%":
		p.parents++
		n.kind, n.ancestor = parentNode, &ancestor{offset: t.offset, levels: 1, label: "%" + strconv.Itoa(p.parents)}
	case "-":
		return negated(t.offset, p.expression(powers["{"]))
	case "(":
		for n.kind = blockNode; p.next.mark != ")"; {
			if n.parts = append(n.parts, p.expression(0)); !p.accept(";") {
				break
			}
		}
		p.expect(")")
		n.whole = slices.ContainsFunc(n.parts, func(part *node) bool { return part.whole || part.kind == pathNode && part.parts[0].whole })
	case "[":
		n.kind = arrayNode
		p.list("]", func() { n.parts = append(n.parts, p.item()) })
	case "{":
		n = p.pairs(t.offset)
	case "|":
		return p.transform(t.offset)
	default:
		n.kind, n.text = nameNode, t.mark
		return pathOf(n)
	}
	return n.inherit(n.parts...)
}

// noSlashAfter is for where JSONata takes a regular expression for a division, or the other way round.
func (p *parser) noSlashAfter(what string) {
	if p.next.mark == "/" {
		refuse(Syntax, p.next.offset, "a / cannot come straight after %s", what)
	}
}

func negated(offset int, n *node) *node {
	if f, ok := n.value.Float(); ok {
		if exact, err := value.Parse("-" + n.value.String()); err == nil {
			n.value = exact
		} else {
			n.value = value.Float(-f)
		}
		return n
	}
	return combine(negationNode, token{offset: offset}, n)
}

func combine(kind nodeKind, t token, parts ...*node) *node {
	return (&node{kind: kind, offset: t.offset, text: t.mark, parts: parts}).inherit(parts...)
}

func (p *parser) item() *node {
	item := p.expression(0)
	if p.next.mark == ".." {
		t := p.advance()
		return combine(binaryNode, t, item, p.expression(0))
	}
	return item
}

func (p *parser) pairs(offset int) *node {
	n := &node{kind: objectNode, offset: offset}
	p.list("}", func() {
		key := p.expression(0)
		p.expect(":")
		n.parts = append(n.parts, key, p.expression(0))
	})
	return n
}

func (p *parser) transform(offset int) *node {
	n := &node{kind: transformNode, offset: offset, parts: []*node{p.expression(0)}}
	p.expect("|")
	if n.parts = append(n.parts, p.expression(0)); p.accept(",") {
		n.parts = append(n.parts, p.expression(0))
	}
	p.expect("|")
	return n
}

func (p *parser) variable(power int) string {
	n := p.expression(power)
	if n.kind != variableNode || n.predicates != nil {
		refuse(Syntax, n.offset, "expected the name of a variable")
	}
	return bindable(n)
}

func bindable(n *node) string {
	if n.text == "" || n.text == "$" {
		refuse(Unsupported, n.offset, "binding $%s is not supported", n.text)
	}
	return n.text
}

func (p *parser) lambda(offset int) *node {
	n := &node{kind: lambdaNode, offset: offset}
	p.list(")", func() { n.params = append(n.params, p.variable(0)) })
	if p.next.mark == "<" {
		signature, length, err := readSignature(p.source[p.next.offset:])
		if err != nil {
			refuse(Syntax, p.next.offset, "%v", err)
		}
		n.signature, p.at = signature, p.next.offset+length
		p.advance()
	}
	p.expect("{")
	n.parts = []*node{p.expression(0)}
	p.expect("}")
	p.noSlashAfter("a lambda")
	return n
}

func (p *parser) operator(left *node, t token) *node {
	switch t.mark {
	case ".":
		return extend(left, p.expression(powers["."]))
	case "[":
		if p.accept("]") {
			p.noSlashAfter("[]")
			return keep(left)
		}
		filter(left, p.expression(0), t.offset)
		p.expect("]")
		return left
	case "{":
		if left.grouping != nil {
			refuse(Syntax, t.offset, "a step can be grouped only once")
		}
		left.grouping = p.pairs(t.offset)
		return left
	case "^":
		return p.sort(pathOf(left), t.offset)
	case "@":
		return bindItem(left, p.variable(powers["@"]), t.offset)
	case "#":
		return bindIndex(left, p.variable(powers["#"]))
	case "(":
		return p.call(left)
	case "?":
		parts := []*node{left, p.expression(0)}
		if p.accept(":") {
			parts = append(parts, p.expression(0))
		}
		return combine(conditionNode, t, parts...)
	case ":=":
		if left.kind != variableNode || left.predicates != nil || left.grouping != nil {
			refuse(Syntax, left.offset, "expected the name of a variable before :=")
		}
		return combine(bindNode, token{offset: left.offset, mark: bindable(left)}, p.expression(powers[":="]-1))
	case "~>":
		right := p.expression(powers["~>"])
		return &node{kind: chainNode, offset: t.offset, parts: []*node{left, right}, keep: left.keep || right.keep}
	}
	return combine(binaryNode, t, left, p.expression(powers[t.mark]))
}

func (p *parser) call(function *node) *node {
	n := &node{kind: callNode, offset: function.offset, parts: []*node{function}}
	p.list(")", func() {
		if p.accept("?") {
			n.parts = append(n.parts, &node{kind: holeNode})
		} else {
			n.parts = append(n.parts, p.expression(0))
		}
	})
	return n.inherit(n.parts[1:]...)
}

func (p *parser) sort(path *node, offset int) *node {
	step := &node{kind: sortNode, offset: offset}
	p.expect("(")
	for more := true; more; more = p.accept(",") {
		step.descending = append(step.descending, !p.accept("<") && p.accept(">"))
		step.parts = append(step.parts, p.expression(0))
	}
	p.expect(")")
	p.noSlashAfter("a sort")
	path.parts = append(path.parts, step.inherit(step.parts...))
	path.findAncestors()
	return path
}

// stepOf returns what a postfix operator applies to.
func stepOf(n *node) *node {
	if n.kind == pathNode {
		return n.last()
	}
	return n
}

func extend(left, right *node) *node {
	path := pathOf(left)
	if left.kind == parentNode {
		path.seeking = []*ancestor{left.ancestor}
	}
	if right.kind == pathNode {
		path.parts = append(path.parts, right.parts...)
	} else {
		path.parts = append(path.parts, staged(right))
	}
	for _, step := range path.parts {
		path.keepsSteps = path.keepsSteps || step.keep
		if name, ok := step.value.Text(); ok {
			step.kind, step.text, step.value = nameNode, name, value.Value{}
		} else if step.kind == literalNode {
			refuse(Syntax, step.offset, "%s cannot be a step of a path", step.value)
		} else if step.kind == templateNode {
			refuse(Unsupported, step.offset, "a placeholder in the name of a field is not supported")
		}
	}
	for _, end := range []*node{path.parts[0], path.last()} {
		end.whole = end.whole || end.kind == arrayNode
	}
	path.findAncestors()
	return path
}

// staged makes an expression's predicates those of a step.
func staged(n *node) *node {
	for _, predicate := range n.predicates {
		n.stages = append(n.stages, stage{predicate: predicate})
	}
	n.predicates = nil
	return n
}

func keep(n *node) *node {
	if n.keep = true; n.kind == pathNode && len(n.parts) == 1 && n.last().kind == nameNode && n.last().index == "" {
		n.last().keep = true
	}
	return n
}

func filter(n, predicate *node, offset int) {
	step := stepOf(n)
	if step.grouping != nil {
		refuse(Syntax, offset, "a predicate cannot follow a grouping")
	}
	for _, a := range predicate.seeking {
		if a.levels == 1 {
			step.passBack(a)
		} else {
			a.levels--
		}
	}
	if predicate.seeking != nil {
		step.inherit(predicate)
	}
	if n.kind == pathNode {
		step.stages = append(step.stages, stage{predicate: predicate})
	} else {
		step.predicates = append(step.predicates, predicate)
	}
}

func bindItem(n *node, name string, offset int) *node {
	step := stepOf(n)
	if step.stages != nil || step.predicates != nil || step.kind == sortNode {
		refuse(Syntax, offset, "@ must come before the predicates and the sort of its step")
	}
	step.item, step.binds = name, true
	return n
}

func bindIndex(n *node, name string) *node {
	if n.kind != pathNode {
		n = pathOf(staged(n))
	}
	step := n.last()
	if step.binds = true; step.stages == nil {
		step.index = name
	} else {
		step.stages = append(step.stages, stage{index: name})
	}
	return n
}
