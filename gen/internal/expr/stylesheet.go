package expr

// Stylesheet dispatches `$` in its first mode, and gives the result as one item: an array for several.
// Inside a rule's body, [Root] is the matched value.
type Stylesheet struct {
	Info
	Modes []*Mode
	// Input and Location are `$root` and `$path`, which every body sees.
	Input, Location *Var
}

// Disposition is what a mode does with a value that no rule matches.
type Disposition string

// The dispositions.
const (
	Share  Disposition = "share"
	Fresh  Disposition = "fresh"
	Strict Disposition = "error"
)

// Mode is a set of rules, highest rank first.
type Mode struct {
	Name      string
	Rules     []Rule
	Unmatched Disposition
	Pointer   string // of the `unmatched` that applies, or else of the stylesheet
}

// Rule is a template rule.
type Rule struct {
	Pointer  string
	Number   int // its position in the document
	Priority float64
	Pattern  string // as the document spells Match
	Match    *Path  // from the input's [Root], with any number of segments; nil matches every value
	Body     Expr
}

// Apply dispatches each item of Select in a mode of the enclosing [Stylesheet].
type Apply struct {
	Info
	Select Expr
	Mode   *Mode
	// Located means that the items keep their places in the input. Select is then a [Root],
	// a [Ref] to the stylesheet's Input, or a [Path] from one of these.
	Located bool
}
