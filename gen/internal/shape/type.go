// Package shape describes what is known of JSON values before a program runs,
// and how Go types hold them.
package shape

// Form is the outermost form of a [Type].
type Form uint8

// The forms.
const (
	Any Form = iota
	Never
	Null
	Bool
	Number
	String
	Array
	Object
	Union
)

// Type is a set of JSON values. Types may be cyclic, and are not changed once built.
type Type struct {
	Form    Form
	Elem    *Type    // an array's items; an object's unlisted members, nil when it has none
	Items   []*Type  // of an array whose length is known; Elem covers them all
	Members []Member // of an object
	Options []*Type  // of a union; none is itself a union
	Go      *Go      // the bound Go type whose JSON this is; nil for what a query built
}

// Member is a member of an object type.
type Member struct {
	Name     string
	Type     *Type
	Optional bool
}

// The types that have no parts and no Go type.
var (
	AnyType    = &Type{Form: Any}
	NeverType  = &Type{Form: Never}
	NullType   = &Type{Form: Null}
	BoolType   = &Type{Form: Bool}
	NumberType = &Type{Form: Number}
	StringType = &Type{Form: String}
)
