package golden

import "context"

type Order struct {
	ID    int64    `json:"id"`
	Items []string `json:"items,omitempty"`
}

type Approval struct {
	Accept bool `json:"accept"`
}

type Receipt struct {
	Number string `json:"number"`
}

type Services interface {
	ChargeV3(ctx context.Context, order Order) (Receipt, error)
}
