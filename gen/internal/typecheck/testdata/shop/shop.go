// Package shop has the Go types that the tests bind.
package shop

import (
	"context"
	"time"
)

type Cart struct {
	Total    float64        `json:"total"`
	Owner    string         `json:"owner_name"`
	Open     bool           `json:"open"`
	Items    []Item         `json:"items"`
	Coupon   *Coupon        `json:"coupon"`
	Gift     *Coupon        `json:"gift,omitempty"`
	Counts   map[string]int `json:"counts"`
	Due      time.Time      `json:"due"`
	Paid     *time.Time     `json:"paid"`
	Extra    any            `json:"extra"`
	Serial   int64          `json:"serial,string"`
	Parent   *Cart          `json:"parent"`
	Password string         `json:"-"`
}

type Item struct {
	SKU   string    `json:"sku"`
	Price int       `json:"price"`
	Added time.Time `json:"added"`
}

type Coupon struct {
	Code string `json:"code"`
}

type Payment struct {
	Amount float64 `json:"amount"`
}

type Receipt struct {
	ID string `json:"id"`
}

type Retry struct {
	Attempts int    `json:"attempts"`
	Note     string `json:"note,omitempty"`
}

type Failure struct {
	Error struct {
		Code string `json:"code"`
	} `json:"error"`
}

type Services interface {
	ChargeV1(context.Context, Cart) (Receipt, error)
	ShipV1(context.Context, Receipt) (Receipt, error)
	PayV1(context.Context, Payment) (Receipt, error)
	RetryV1(context.Context, Cart, Retry) (Receipt, error)
	AlertV1(context.Context, Failure) error
}
