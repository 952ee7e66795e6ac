package jsonata

import "github.com/jarengen/jarengen/runtime/value"

// Function is a row of the library. Package runtime/query/jsonata describes the form of its Go function.
type Function struct {
	Name      string // without the `$`
	Signature string // in JSONata's notation, such as "<s-nn?:s>"; the result type may be left out and is not relied on
	Package   string // below runtime/
	Func      string

	// Arity is how many arguments a higher-order function offers it, if not one for each parameter. -1 means none.
	Arity int

	// Prepare, if set, sees a direct call at generation. It gets one value for each parameter: a literal
	// argument, or absent for one that is left out. Computed says which are neither. An error refuses the expression.
	// It is not called where it depends on the data which argument goes to which parameter.
	Prepare func(literals []value.Value, computed []bool) (*Prepared, error)
}

// Prepared replaces a row's Go function for one call.
type Prepared struct {
	Func string // in the row's package; it takes Plan after the context, and then all the usual arguments
	Plan any    // plain data, as for expr.Call.Plan
}

// Regexps says how a regular-expression literal becomes a value.
type Regexps struct {
	// Compile gets the text between the slashes and the flags after them. An error refuses the expression.
	Compile func(pattern, flags string) (plan any, err error)
	// Func takes the plan, plain data as for expr.Call.Plan, and returns a value.Value: a function, with the compiled form as its Data.
	Package, Func string
}

var (
	library = map[string]*Function{}
	regexps Regexps
)

// Define adds rows to the library, from an init function.
func Define(rows ...Function) {
	for _, row := range rows {
		if library[row.Name] != nil {
			panic("jsonata: the function $" + row.Name + " is defined twice")
		}
		library[row.Name] = &row
	}
}

// DefineRegexps is called once, from an init function.
func DefineRegexps(r Regexps) { regexps = r }

// InLibrary reports whether the library has a function of that name, without the `$`.
func InLibrary(name string) bool { return library[name] != nil }
