package bind

import (
	"go/token"
	"go/types"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/jarengen/jarengen/gen/internal/shape"
)

// describer turns Go types into their JSON meaning.
type describer struct {
	*Package
	readBack bool // a value must also be decoded
	known    typeutil.Map
	fresh    []*shape.Go // made for the type at hand, and perhaps incomplete
}

// place is where a type stands inside a bound one.
type place struct {
	path  string    // as in Order.Items[].Price
	pos   token.Pos // of the nearest declaration
	depth int
}

func (p place) then(step string) place { return place{p.path + step, p.pos, p.depth + 1} }

func (d *describer) describe(t types.Type) (*shape.Go, error) {
	d.fresh = nil
	described, err := d.visit(t, place{path: strings.TrimLeft(d.spell(t), "*")})
	if err != nil {
		for _, g := range d.fresh {
			d.known.Delete(g.Type)
		}
		return nil, err
	}
	jsonOf(described)
	return described, nil
}

// special lists the types whose JSON is known although they have methods, or that encoding/json singles out.
var special = map[string]shape.GoKind{
	"time.Time":                shape.GoTime,
	"encoding/json.Number":     shape.GoNumber,
	"encoding/json.RawMessage": shape.GoRaw,
	"github.com/jarengen/jarengen/runtime/value.Value": shape.GoValue,
}

func (d *describer) visit(t types.Type, at place) (*shape.Go, error) {
	if known, ok := d.known.At(t).(*shape.Go); ok {
		return known, nil
	}
	if err := d.compiles(t, &at); err != nil {
		return nil, err
	}
	if plain := types.Unalias(t); shape.CanSpell(plain, d.Types) {
		t = plain
	}
	g := &shape.Go{Type: t, Home: d.Types}
	d.known.Set(t, g)
	d.fresh = append(d.fresh, g)
	if err := d.classify(g, at); err != nil {
		return nil, err
	}
	if !shape.CanSpell(t, d.Types) {
		return nil, d.refuse(codeUnnameable, t, at, "generated code in package "+d.Types.Name()+" cannot name")
	}
	return g, nil
}

// compiles refuses a type whose declaration has errors, and moves at to that declaration.
func (d *describer) compiles(t types.Type, at *place) error {
	const maxDepth = 1000 // only a generic type that instantiates itself without end gets here
	var complaint string
	if declared, ok := t.(interface{ Obj() *types.TypeName }); ok {
		at.pos = declared.Obj().Pos()
		complaint = d.syntaxError(at.pos)
	}
	switch {
	case at.depth > maxDepth:
		return refuse(codeBrokenType, "the type expands without end")
	case complaint != "":
		return refuse(codeBrokenType, "%s is declared in a file that does not parse: %s", d.spell(t), complaint)
	case t.Underlying() != types.Typ[types.Invalid]:
		return nil
	}
	complaint = d.explain(at.pos)
	if strings.Contains(complaint, "undefined: ") {
		complaint += " (a bound type cannot use what the same jarengen command generates)"
	}
	return refuse(codeBrokenType, "the type of %s does not compile: %s", at.path, complaint)
}

func (d *describer) refuse(code string, t types.Type, at place, which string) error {
	if at.depth == 0 {
		return refuse(code, "%s is a type that %s", d.spell(t), which)
	}
	return refuse(code, "%s has type %s, which %s", at.path, d.spell(t), which)
}

func (d *describer) classify(g *shape.Go, at place) (err error) {
	kind, isSpecial := special[types.TypeString(types.Unalias(g.Type), nil)]
	if kind != shape.GoValue {
		g.Marshal, g.Unmarshal = marshalMethod(types.NewPointer(g.Type)), unmarshalMethod(g.Type)
	}
	switch {
	case isSpecial && kind == shape.GoTime:
		g.Kind, g.Marshal, g.Unmarshal = kind, shape.TextMethod, shape.TextMethod
		return nil
	case isSpecial:
		g.Kind = kind
		return nil
	case g.Marshal != shape.NoMethod && g.Unmarshal == shape.NoMethod && d.readBack:
		return d.refuse(codeNotJSON, g.Type, at, "can marshal itself but has no UnmarshalJSON or UnmarshalText method to be read back with")
	case g.Marshal != shape.NoMethod:
		g.Kind = shape.GoCustom
		return nil
	}
	switch u := g.Type.Underlying().(type) {
	case *types.Basic:
		if kind, ok := basicKind(u); ok {
			g.Kind = kind
			return nil
		}
	case *types.Interface:
		if !u.Empty() {
			return d.refuse(codeNotJSON, g.Type, at, "is an interface, so JSON cannot say what to read it back as")
		}
		g.Kind = shape.GoInterface
		return nil
	case *types.Pointer:
		return d.pointer(g, u, at)
	case *types.Slice:
		if isByte(u.Elem()) {
			g.Kind = shape.GoBytes
			return nil
		}
		g.Kind = shape.GoSlice
		g.Elem, err = d.visit(u.Elem(), at.then("[]"))
		return err
	case *types.Array:
		g.Kind = shape.GoArray
		g.Elem, err = d.visit(u.Elem(), at.then("[]"))
		return err
	case *types.Map:
		g.Kind = shape.GoMap
		if g.Key, err = d.key(u, at); err == nil {
			g.Elem, err = d.visit(u.Elem(), at.then("[]"))
		}
		return err
	case *types.Struct:
		g.Kind = shape.GoStruct
		g.Fields, err = d.fields(g.Type, at)
		return err
	}
	return d.refuse(codeNotJSON, g.Type, at, "JSON cannot carry")
}

func (d *describer) pointer(g *shape.Go, pointer *types.Pointer, at place) (err error) {
	g.Kind = shape.GoPointer
	if g.Elem, err = d.visit(pointer.Elem(), at); err != nil {
		return err
	}
	for target := g.Elem; target != nil && target.Kind == shape.GoPointer; target = target.Elem {
		if target == g {
			return d.refuse(codeNotJSON, g.Type, at, "JSON cannot carry")
		}
	}
	return nil
}

func basicKind(t *types.Basic) (shape.GoKind, bool) {
	switch info := t.Info(); {
	case info&types.IsBoolean != 0:
		return shape.GoBool, true
	case info&types.IsUnsigned != 0:
		return shape.GoUint, true
	case info&types.IsInteger != 0:
		return shape.GoInt, true
	case info&types.IsString != 0:
		return shape.GoString, true
	case t.Kind() == types.Float32:
		return shape.GoFloat32, true
	}
	return shape.GoFloat64, t.Kind() == types.Float64
}

func isByte(t types.Type) bool {
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Kind() == types.Uint8 && marshalMethod(types.NewPointer(t)) == shape.NoMethod
}

// key describes a map's key, which has rules of its own and so shares no shape.Go.
func (d *describer) key(m *types.Map, at place) (*shape.Go, error) {
	t := m.Key()
	if err := d.compiles(t, &at); err != nil {
		return nil, err
	}
	key := &shape.Go{Type: t, Kind: shape.GoCustom, Home: d.Types, JSON: shape.StringType}
	if basic, ok := t.Underlying().(*types.Basic); ok {
		if kind, _ := basicKind(basic); kind == shape.GoString || kind == shape.GoInt || kind == shape.GoUint {
			key.Kind = kind
		}
	}
	if key.Kind != shape.GoString && marshals(t, "Text") {
		if !unmarshals(t, "Text") {
			return nil, d.refuse(codeNotJSON, m, at, "has keys with a MarshalText method but no UnmarshalText")
		}
		key.Kind, key.Marshal, key.Unmarshal = shape.GoCustom, shape.TextMethod, shape.TextMethod
	} else if key.Kind == shape.GoCustom {
		return nil, d.refuse(codeNotJSON, m, at, "JSON cannot carry: a key must be a string, an integer or an encoding.TextMarshaler")
	}
	return key, nil
}

var (
	bytesType = types.NewSlice(types.Typ[types.Byte])
	errorType = types.Universe.Lookup("error").Type()
)

func marshals(receiver types.Type, format string) bool {
	return shape.HasMethod(receiver, "Marshal"+format, nil, []types.Type{bytesType, errorType})
}

func unmarshals(t types.Type, format string) bool {
	return shape.HasMethod(types.NewPointer(t), "Unmarshal"+format, []types.Type{bytesType}, []types.Type{errorType})
}

func marshalMethod(receiver types.Type) shape.Method {
	return preferred(marshals(receiver, "JSON"), marshals(receiver, "Text"))
}

func unmarshalMethod(t types.Type) shape.Method {
	return preferred(unmarshals(t, "JSON"), unmarshals(t, "Text"))
}

func preferred(hasJSON, hasText bool) shape.Method {
	switch {
	case hasJSON:
		return shape.JSONMethod
	case hasText:
		return shape.TextMethod
	}
	return shape.NoMethod
}
