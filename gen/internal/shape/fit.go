package shape

import (
	"go/types"
	"slices"
)

// Fit is how well the values of a [Type] decode into a Go type.
type Fit uint8

// The fits, from best to worst.
const (
	Fits      Fit = iota
	MayFit        // only the running program can tell
	CannotFit     // at best a nil or empty collection would decode
)

// Misfit is why a type cannot fit.
type Misfit struct {
	Path    string // from the whole value to the fault, as in ".items[*].price"
	Got     *Type  // what stands there
	Want    *Go
	Missing string // the member that Want needs and Got lacks, if that is the fault
}

// Fit tells whether strict decoding takes t's values into want: unknown members are ignored, and
// only a field that may be left out may be missing. The Misfit is set only with CannotFit.
func (t *Type) Fit(want *Go) (Fit, *Misfit) {
	result := fitter{}.fit(t, want)
	return result.fit, result.misfit
}

type verdict struct {
	fit    Fit
	misfit *Misfit
}

var (
	fits   = verdict{fit: Fits}
	mayFit = verdict{fit: MayFit}
)

func mismatch(got *Type, want *Go) verdict {
	return verdict{CannotFit, &Misfit{Got: got, Want: want}}
}

func worse(a, b verdict) verdict {
	if b.fit > a.fit {
		return b
	}
	return a
}

// at moves a verdict on a part to the value that holds it.
func (v verdict) at(step string) verdict {
	if v.misfit != nil {
		moved := *v.misfit
		moved.Path = step + moved.Path
		v.misfit = &moved
	}
	return v
}

type fitting struct {
	got  *Type
	want *Go
}

// fitter remembers its verdicts, which also ends the walk over recursive types.
type fitter map[fitting]verdict

func (f fitter) fit(got *Type, want *Go) verdict {
	switch {
	case got.Go == want, got.Form == Never, want.Kind == GoRaw, want.Kind == GoValue, want.Kind == GoInterface:
		return fits
	case got.Form == Any, want.Kind == GoCustom, want.Unmarshal != NoMethod && want.Kind != GoTime:
		return mayFit
	}
	key := fitting{got, want}
	if known, ok := f[key]; ok {
		return known
	}
	f[key] = fits
	if got.Form == Union {
		f[key] = f.union(got, want)
	} else {
		f[key] = f.single(got, want)
	}
	return f[key]
}

func (f fitter) union(got *Type, want *Go) verdict {
	worst, possible := fits, false
	for _, option := range got.Options {
		v := f.fit(option, want)
		if option.Form == Null && v.fit == CannotFit {
			v = mayFit // any other option's misfit says more
		}
		worst = worse(worst, v)
		// That a nil *A decodes into a *B does not make one a fit for the other.
		nilOnly := option.Form == Null && (got.Go != nil || v.fit != Fits)
		possible = possible || v.fit != CannotFit && !nilOnly
	}
	if worst.fit == CannotFit && possible {
		return mayFit
	}
	return worst
}

func (f fitter) single(got *Type, want *Go) verdict {
	if got.Form == Null && slices.Contains([]GoKind{GoPointer, GoSlice, GoMap, GoBytes}, want.Kind) {
		return fits
	}
	if want.Kind == GoPointer {
		return f.fit(got, want.Elem)
	}
	if got.Form != kindForms[want.Kind] {
		return mismatch(got, want)
	}
	switch want.Kind {
	case GoBool, GoString, GoFloat64, GoNumber:
		return fits
	case GoSlice:
		return f.fit(got.Elem, want.Elem).at("[*]")
	case GoArray:
		return worse(mayFit, f.fit(got.Elem, want.Elem).at("[*]"))
	case GoMap:
		return f.entries(got, want)
	case GoStruct:
		return f.fields(got, want)
	}
	return mayFit // a number's range, or the syntax of a time or of base64
}

// kindForms gives the one form, besides null, that decodes into each kind.
var kindForms = map[GoKind]Form{
	GoBool: Bool, GoInt: Number, GoUint: Number, GoFloat32: Number, GoFloat64: Number, GoNumber: Number,
	GoString: String, GoBytes: String, GoTime: String, GoSlice: Array, GoArray: Array, GoStruct: Object, GoMap: Object,
}

func (f fitter) entries(got *Type, want *Go) verdict {
	result := fits
	if want.Key.Kind != GoString {
		result = mayFit
	}
	if got.Elem != nil {
		result = worse(result, f.fit(got.Elem, want.Elem).at("[*]"))
	}
	for _, m := range got.Members {
		result = worse(result, f.fit(m.Type, want.Elem).at("."+m.Name))
	}
	return result
}

func (f fitter) fields(got *Type, want *Go) verdict {
	result := fits
	for _, field := range want.Fields {
		member, optional := got.Member(field.Name)
		required := !field.mayBeMissing()
		if member.Form == Never && required {
			return verdict{CannotFit, &Misfit{Got: got, Want: want, Missing: field.Name}}
		}
		v := f.field(member, field).at("." + field.Name)
		// A map need not have the key at all, so only a field that needs it rules the map out.
		if v.fit == CannotFit && got.Elem != nil && !required {
			v = mayFit
		}
		result = worse(result, v)
		if optional && required {
			result = worse(result, mayFit)
		}
	}
	return result
}

func (f fitter) field(got *Type, field Field) verdict {
	switch {
	case !field.Quoted:
		return f.fit(got, field.Type)
	case got.Form == Never:
		return fits
	case got.May(String), got.NonNull().Form == Never && field.Type.Kind == GoPointer:
		return mayFit
	}
	return verdict{CannotFit, &Misfit{Got: got, Want: &Go{Type: types.Typ[types.String], Kind: GoString, JSON: StringType}}}
}

func (f Field) mayBeMissing() bool {
	return f.OmitEmpty || f.OmitZero || slices.ContainsFunc(f.Path, IsPointer)
}
