package golden

import "context"

type Order struct {
	Total float64 `json:"total"`
}

type Receipt struct {
	ID string `json:"id"`
}

type Options struct {
	Attempts int `json:"attempts"`
}

type Services interface {
	ChargeV3(context.Context, Order, Options) (Receipt, error)
	MailV1(context.Context, Receipt) error
}
