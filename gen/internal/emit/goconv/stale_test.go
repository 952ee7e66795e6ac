package goconv_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jarengen/jarengen/gen/internal/testmodule"
)

const (
	ownTypes = `package app

import (
	"sync"

	"example.com/app/money"
)

type Order struct {
	Base
	Total Cents ~json:"total"~
	Price money.Price
	Level Level
	Span  Span ~json:",omitzero"~
	lock  sync.Mutex
	done  chan<- func(...int) (bool, error)
}

type Base struct{ ID int; Note Note }
type Note string
type Cents int64
type Level int
type Span struct{ Days []int; Price money.Price }

func (*Note) UnmarshalJSON([]byte) error { return nil }
func (Level) MarshalText() ([]byte, error) { return nil, nil }
func (*Level) UnmarshalText([]byte) error  { return nil }
`
	foreignTypes = `package money

type Price struct {
	unit
	Amount int32
	cache  []int
}

type unit struct{ Currency string }
`
)

func TestStaleOutputDoesNotBuild(t *testing.T) {
	t.Parallel()
	files := map[string]string{"types.go": strings.ReplaceAll(ownTypes, "~", "`"), "money/money.go": foreignTypes}
	module := testmodule.New(t, files)
	module.Write(t, "order.gen.go", load(t, module.File(".")).conversions("App", false, "Order"))
	module.MustGo(t, "vet", ".")

	const marshal = " MarshalJSON() ([]byte, error) { return nil, nil }\n"
	for name, change := range map[string]struct{ file, old, new string }{
		"field added":           {"types.go", "Level Level", "Level Level; Gift bool"},
		"field removed":         {"types.go", "Level Level", ""},
		"field retyped":         {"types.go", "Total Cents", "Total int64"},
		"field retagged":        {"types.go", `"total"`, `"sum"`},
		"embedded field added":  {"types.go", "ID int", "ID, Shop int"},
		"type redefined":        {"types.go", "Cents int64", "Cents int32"},
		"marshaler added":       {"types.go", "type Cents", "func (*Order)" + marshal + "type Cents"},
		"marshaler promoted":    {"types.go", "type Cents", "func (Base)" + marshal + "type Cents"},
		"marshaler outranked":   {"types.go", "type Cents", "func (Level)" + marshal + "type Cents"},
		"unmarshaler removed":   {"types.go", "UnmarshalJSON", "Parse"},
		"IsZero added":          {"types.go", "type Cents", "func (Span) IsZero() bool { return true }\ntype Cents"},
		"foreign field retyped": {"money/money.go", "int32", "int64"},
	} {
		t.Run(name, func(t *testing.T) {
			module.Write(t, change.file, strings.Replace(files[change.file], change.old, change.new, 1))
			defer module.Write(t, change.file, files[change.file])
			out, err := module.Go("build", ".")
			require.Error(t, err)
			assert.Contains(t, out, "order.gen.go")
		})
	}
}
