package large

import "context"

type Order struct {
	ID    string  `json:"id"`
	Total float64 `json:"total"`
}

type Echoer interface {
	EchoV1(ctx context.Context, order Order) (Order, error)
}
