// Package schemas holds the JSON Schema of each document format. The generator validates with
// them, and editors can use the files as they are.
//
// Keywords that begin with "x-" tell the generator how to report a fault:
//
//	x-format   the format's name, for the hint about "$schema"
//	x-code     its code, here and in everything below
//	x-expect   what the value must be, in plain words
//	x-message  the whole message
//	x-advice   by a member's name, what to say when an object is refused for having it
//	x-up       how many levels above the value its docPath lies
//	x-down     what its docPath adds to the value's pointer
//	x-unknown  the docPath of an unknown member, relative to the object
package schemas

import (
	"embed"
	"fmt"
	"strings"

	"github.com/jarengen/jarengen/runtime/value"
)

//go:embed *.schema.json
var files embed.FS

const suffix = ".schema.json"

// Bundle returns the schema in the file name+".schema.json", with the files that it refers to
// copied under its $defs.
func Bundle(name string) (value.Value, error) {
	root, err := load(name)
	if err != nil {
		return root, err
	}
	var wanted []string
	root = relink(root, "#", &wanted)
	defs := root.Member("$defs")
	for ; len(wanted) > 0; wanted = wanted[1:] {
		if other := wanted[0]; !defs.Member(other).Exists() {
			schema, err := load(other)
			if err != nil {
				return schema, err
			}
			defs = defs.With(other, relink(schema.With("$schema", value.Value{}), "#/$defs/"+other, &wanted))
		}
	}
	return root.With("$defs", defs), nil
}

func load(name string) (value.Value, error) {
	text, err := files.ReadFile(name + suffix)
	if err != nil {
		return value.Value{}, fmt.Errorf("there is no schema %q", name)
	}
	return value.Parse(string(text))
}

// relink rewrites the references of a schema that will stand at base, and notes the files they name.
func relink(v value.Value, base string, wanted *[]string) value.Value {
	switch v.Kind() {
	case value.KindArray:
		var items value.ArrayBuilder
		for _, item := range v.Items() {
			items.Add(relink(item, base, wanted))
		}
		return items.Value()
	case value.KindObject:
		var members value.ObjectBuilder
		for name, member := range v.Members() {
			members.Set(name, relink(member, base, wanted))
		}
		if ref, ok := v.Member("$ref").Text(); ok {
			file, pointer, _ := strings.Cut(ref, "#")
			if other, ok := strings.CutSuffix(file, suffix); ok {
				*wanted, base = append(*wanted, other), "#/$defs/"+other
			}
			members.Set("$ref", value.String(base+pointer))
		}
		return members.Value()
	default:
		return v
	}
}
