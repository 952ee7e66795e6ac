// Package stubs writes the task and effect methods that a type still lacks.
package stubs

import (
	"fmt"
	"go/format"
	"go/types"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/jarengen/jarengen/gen/internal/emit/gofile"
)

// Sheet collects the stubs for one package. A method that several documents need appears once.
type Sheet struct {
	home    *types.Package
	imports map[string]bool
	added   map[string]bool // "Type.Method", and the names of the types declared here
	text    strings.Builder
	specs   map[string]string // what each interface lacks, by its name
}

// New starts a sheet for a package.
func New(home *types.Package) *Sheet {
	return &Sheet{home: home, imports: map[string]bool{}, added: map[string]bool{}, specs: map[string]string{}}
}

// Source returns the stubs as formatted Go declarations, and nothing if there are none.
func (s *Sheet) Source() ([]byte, error) {
	var text strings.Builder
	text.WriteString(s.text.String())
	for _, name := range slices.Sorted(maps.Keys(s.specs)) {
		fmt.Fprintf(&text, "\n// Add these to the methods of %s.\ntype %[1]s interface {\n%s}\n", name, s.specs[name])
	}
	if text.Len() == 0 {
		return nil, nil
	}
	var imports []string
	for _, path := range slices.Sorted(maps.Keys(s.imports)) {
		imports = append(imports, strconv.Quote(path))
	}
	return format.Source(fmt.Appendf(nil, "// For package %s, in a file that imports %s.\n%s", s.home.Name(), strings.Join(imports, ", "), text.String()))
}

// qualifier names the packages of types, and notes them as imports.
func (s *Sheet) qualifier(p *types.Package) string {
	if p.Path() == s.home.Path() {
		return ""
	}
	s.imports[p.Path()] = true
	return p.Name()
}

// Owner returns the declared type that a flag's type stands for.
func Owner(t types.Type) (*types.Named, error) {
	if pointer, ok := types.Unalias(t).(*types.Pointer); ok {
		t = pointer.Elem()
	}
	named, ok := types.Unalias(t).(*types.Named)
	if !ok {
		return nil, fmt.Errorf("%s is not a declared type, so it cannot be given methods", t)
	}
	return named, nil
}

// claim reports whether the sheet still has to give the owner a method.
func (s *Sheet) claim(owner *types.Named, method string) bool {
	key := owner.Obj().Id() + "." + method
	existing, _, _ := types.LookupFieldOrMethod(owner, true, s.home, method)
	if _, isMethod := existing.(*types.Func); isMethod || s.added[key] {
		return false
	}
	s.added[key] = true
	return true
}

// method writes a stub. The signature is what follows the method's name.
func (s *Sheet) method(owner *types.Named, name, signature, comment string) {
	comment = "// " + gofile.Printable(comment)
	if types.IsInterface(owner) {
		s.specs[owner.Obj().Name()] += comment + "\n" + name + signature + "\n"
		return
	}
	fmt.Fprintf(&s.text, "\n%s\nfunc (%s) %s%s {\npanic(\"not implemented\")\n}\n", comment, receiver(owner), name, signature)
}

// receiver follows the methods that the type already has.
func receiver(owner *types.Named) string {
	typeName := owner.Obj().Name()
	name, star := string(unicode.ToLower([]rune(typeName)[0])), "*"
	for method := range owner.Origin().Methods() {
		recv := method.Signature().Recv()
		if _, ok := recv.Type().(*types.Pointer); !ok {
			star = ""
		}
		if !slices.Contains([]string{"", "_", "ctx", "input", "with"}, recv.Name()) {
			name = recv.Name()
			break
		}
	}
	var parameters []string
	for parameter := range owner.TypeParams().TypeParams() {
		parameters = append(parameters, parameter.Obj().Name())
	}
	if len(parameters) > 0 {
		typeName += "[" + strings.Join(parameters, ", ") + "]"
	}
	return name + " " + star + typeName
}

func (s *Sheet) contextParameter() string {
	s.imports["context"] = true
	return "ctx context.Context"
}
