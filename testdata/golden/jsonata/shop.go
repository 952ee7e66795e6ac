package golden

import "context"

type Order struct {
	ID    string `json:"id"`
	Total int    `json:"total"`
	Lines []Line `json:"lines"`
}

type Line struct {
	SKU string `json:"sku"`
}

type Receipt struct {
	Number string `json:"number"`
}

type Services interface {
	Reserve(ctx context.Context, line Line) error
	Charge(ctx context.Context, order Order) (Receipt, error)
}
