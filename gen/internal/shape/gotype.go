package shape

import "go/types"

// GoKind is how a Go type holds its JSON.
type GoKind uint8

// The kinds up to GoMap can be read in place. The others are converted as a whole.
const (
	GoBool GoKind = iota
	GoInt         // any signed integer
	GoUint        // any unsigned integer
	GoFloat32
	GoFloat64
	GoString
	GoPointer
	GoSlice
	GoArray
	GoStruct
	GoMap
	GoBytes     // base64 text
	GoTime      // time.Time
	GoNumber    // json.Number
	GoRaw       // json.RawMessage
	GoValue     // value.Value
	GoInterface // any
	GoCustom    // it has JSON or text marshalling methods of its own
)

// Go is an application's Go type, seen as encoding/json sees it. Identical types share one Go.
type Go struct {
	Type   types.Type
	Kind   GoKind
	Key    *Go     // of a map
	Elem   *Go     // of a pointer, slice, array or map
	Fields []Field // of a struct, in the order that encoding/json writes them
	JSON   *Type

	Home      *types.Package // the package that generated code joins
	Marshal   Method         // how a GoCustom, GoTime or GoRaw is written
	Unmarshal Method         // how it is read; a type of any kind may have only this
}

// Method is the kind of marshalling method that encoding/json would call.
type Method uint8

// The kinds of method.
const (
	NoMethod Method = iota
	TextMethod
	JSONMethod
)

// Field is a struct field that JSON carries.
type Field struct {
	Name      string       // in JSON
	Path      []*types.Var // the selectors that reach it: embedded fields, then the field itself
	Type      *Go
	OmitEmpty bool // as tagged; see [Field.Omits]
	OmitZero  bool
	Quoted    bool // the `,string` option applies
}

// Bindings are the Go types bound to one document. What is nil or missing stays dynamic.
type Bindings struct {
	Context *Go
	Input   *Go
	Events  map[string]*Go
	Tasks   map[string]*Signature // by task name
	Funcs   map[string]*Func      // by the name that `$call` gives
}

// Func is a pure method that `$call` reaches: func(Params...) (Result[, error]).
type Func struct {
	Receiver types.Type
	Method   string
	Params   []*Go
	Result   *Go
	CanFail  bool
}

// Signature is a task's method: func(ctx[, Input[, With]]) ([Result, ]error).
// A part that the method leaves out is nil.
type Signature struct {
	Input, With, Result *Go
}
