// Package manual has the methods that docs/types.md shows.
package manual

import "context"

type Order struct {
	Amount  float64 `json:"amount"`
	Country string  `json:"country"`
}

type ChargeOptions struct {
	Net float64 `json:"net"`
}

type Receipt struct {
	Net float64 `json:"net"`
}

type Services struct{}

func (s *Services) ChargeV3(ctx context.Context, o Order, with ChargeOptions) (Receipt, error) {
	return Receipt(with), nil
}

func (s *Services) PingV1(ctx context.Context) error { return ctx.Err() }

type Pricing struct{}

func (Pricing) NetPrice(gross float64, country string) (float64, error) { return gross / 1.2, nil }
