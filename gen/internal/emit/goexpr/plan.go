package goexpr

import (
	"fmt"
	"reflect"

	"github.com/dave/jennifer/jen"
)

// plan returns the name of a variable that holds a call's [expr.Call.Plan].
func (b *builder) plan(plan any) *code {
	v := reflect.ValueOf(plan)
	return lazy(func() *jen.Statement {
		if v.Kind() != reflect.Struct && v.Kind() != reflect.Slice {
			return goLiteral(v)
		}
		return jen.Id(b.file.Hoist(fmt.Sprintf("plan %#v", plan), v.Type().Name(), func(name string) jen.Code {
			return jen.Var().Id(name).Op("=").Add(goLiteral(v))
		}))
	})
}

// goLiteral spells a scalar, or a struct or slice of a named type.
func goLiteral(v reflect.Value) *jen.Statement {
	switch v.Kind() {
	case reflect.Struct, reflect.Slice:
		return jen.Qual(v.Type().PkgPath(), v.Type().Name()).Add(goElements(v))
	case reflect.String:
		return jen.Lit(v.String())
	case reflect.Bool:
		return jen.Lit(v.Bool())
	case reflect.Float64:
		return jen.Lit(v.Float())
	default:
		return jen.Id(fmt.Sprint(v.Int()))
	}
}

func goElements(v reflect.Value) *jen.Statement {
	var elements []jen.Code
	if v.Kind() == reflect.Slice {
		for _, item := range v.Seq2() {
			elements = append(elements, goElements(item))
		}
		return jen.Values(elements...)
	}
	nested := false
	for field, member := range v.Fields() {
		if !member.IsZero() {
			elements = append(elements, jen.Id(field.Name).Op(":").Add(goLiteral(member)))
			nested = nested || member.Kind() == reflect.Struct || member.Kind() == reflect.Slice
		}
	}
	return jen.Custom(jen.Options{Open: "{", Close: "}", Separator: ",", Multi: nested}, elements...)
}
