package tasks

import "context"

type Order struct {
	ID string `json:"id"`
}

type Label struct {
	Print func() `json:"print"`
}

type Services struct{}

func (*Services) ChargeV1(context.Context, Order) error { return nil }

func (*Services) ChargeV2_1(context.Context, Order) error { return nil }

func (*Services) ReserveV1(context.Context, Order) error { return nil }

func (*Services) MailV1(Order) bool { return true }

func (*Services) ShipV1(context.Context, Order) error { return nil }

func (*Services) LabelV1(context.Context, Order) (Label, error) { return Label{}, nil }
