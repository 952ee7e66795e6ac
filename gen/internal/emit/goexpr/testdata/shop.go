package main

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/jarengen/jarengen/runtime/fault"
	"github.com/jarengen/jarengen/runtime/value"
)

type Shop struct {
	Limit     int            `json:"limit"`
	Orders    []Order        `json:"orders"`
	Customers []*Customer    `json:"customers"`
	Stock     map[string]int `json:"stock"`
	Ledger    []int8         `json:"ledger"`
	Scroll    string         `json:"scroll"`
	Hours     Hours          `json:"hours"`
}

type Hours struct {
	Opens  time.Time    `json:"opens"`
	Breaks []*time.Time `json:"breaks"`
}

type Order struct {
	ID       int64    `json:"id"`
	Customer string   `json:"customer"`
	Amount   float64  `json:"amount"`
	Note     *string  `json:"note,omitempty"`
	Tags     []string `json:"tags"`
}

type Customer struct {
	Name string `json:"name"`
	City string `json:"city"`
}

var shop = Shop{
	Limit: 25,
	Orders: []Order{
		{ID: 1, Customer: "al", Amount: 10, Tags: []string{"gift"}},
		{ID: 2, Customer: "bo", Amount: 20, Note: new("ring twice")},
		{ID: 3, Customer: "al", Amount: 30},
		{ID: 1<<53 + 1, Customer: "cy", Amount: 40},
	},
	Customers: []*Customer{{"al", "Oslo"}, {"bo", "Rome"}, {"al", "Bern"}},
	Stock:     map[string]int{"pen": 3},
	Ledger:    make([]int8, 300),
	Scroll:    strings.Repeat("x", 1<<20),
	Hours: Hours{
		Opens:  time.Date(1970, 1, 31, 9, 0, 0, 123456789, time.FixedZone("", 3600)),
		Breaks: []*time.Time{new(time.Unix(-1, 0).UTC()), nil},
	},
}

type Funcs struct{}

func (Funcs) NetPrice(gross float64, percent int) (float64, error) {
	if percent > 100 {
		return 0, errors.New("too generous")
	}
	return gross * float64(100-percent) / 100, nil
}

func (Funcs) Names(customers []Customer) string {
	var names []string
	for _, c := range customers {
		names = append(names, c.Name)
	}
	return strings.Join(names, " ")
}

func (*Funcs) Stranger() *Customer           { return &Customer{City: "Nome"} }
func (Funcs) Same(v value.Value) value.Value { return v }
func (Funcs) Initial(note *string) string    { return (*note)[:1] }

type compiled[T any] = func(context.Context, T) (value.Value, error)

// show prints the outcome of the typed code and then that of the dynamic code.
func show(ctx context.Context, encode, typed compiled[*Shop], dynamic compiled[value.Value]) {
	encoded, _ := encode(ctx, &shop)
	fmt.Println(outcome(typed(ctx, &shop)))
	fmt.Println(outcome(dynamic(ctx, encoded)))
}

func outcome(result value.Value, err error) string {
	if coded, ok := errors.AsType[*fault.Error](err); ok {
		return strings.TrimSpace(fmt.Sprint(coded.Code, " at ", coded.Pointer))
	}
	if !result.Exists() {
		return "nothing"
	}
	return result.String()
}

func background() context.Context { return context.Background() }

func canceled() context.Context {
	ctx, cancel := context.WithCancel(context.Background())
	cancel()
	return ctx
}

func main() {}
