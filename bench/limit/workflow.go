package limit

import (
	"context"
	"encoding/json"
)

// Order is the data that passes through the chain.
type Order struct {
	ID    string `json:"id"`
	Items []Item `json:"items"`
}

// Item is a line of an [Order].
type Item struct {
	SKU   string `json:"sku"`
	Name  string `json:"name"`
	Qty   int    `json:"qty"`
	Price int    `json:"price"`
}

// ChainLength is the number of the chain's steps.
const ChainLength = 10

// Chain is a workflow that calls one task at every step.
type Chain struct {
	Task func(context.Context, Order) (Order, error)
	Save func(runID string, checkpoint []byte) error
}

// Run passes an order through the steps and saves it as JSON after each.
func (c Chain) Run(ctx context.Context, runID string, order Order) (Order, error) {
	type checkpoint struct {
		Step  int   `json:"step"`
		Order Order `json:"order"`
	}
	for step := range ChainLength {
		var err error
		if order, err = c.Task(ctx, order); err != nil {
			return Order{}, err
		}
		saved, err := json.Marshal(checkpoint{step, order})
		if err != nil {
			return Order{}, err
		}
		if err := c.Save(runID, saved); err != nil {
			return Order{}, err
		}
	}
	return order, nil
}
