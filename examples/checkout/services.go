package main

import (
	"context"
	"errors"
	"fmt"
	"strings"
)

//go:generate go tool jarengen -input=Order -tasks=Services -event=approve=Approval checkout.json

// Order is the input of a checkout.
type Order struct {
	ID       int64  `json:"id"`
	Customer string `json:"customer"`
	Items    []Item `json:"items"`
}

// Item is a line of an order.
type Item struct {
	SKU   string `json:"sku"`
	Count int    `json:"count"`
}

// Approval is a reviewer's answer.
type Approval struct {
	Accept bool `json:"accept"`
}

// Charge is what the task "charge" needs of the quote.
type Charge struct {
	Order int64 `json:"order"`
	Cents int   `json:"cents"`
}

// Refusal says why an order is declined.
type Refusal struct {
	Order  int64  `json:"order"`
	Reason string `json:"reason"`
}

// Receipt is the result of a checkout.
type Receipt struct {
	Paid bool   `json:"paid"`
	Note string `json:"note"`
}

// Services are the tasks of checkout.json. A real shop would keep its clients here.
type Services struct {
	Prices    map[string]int
	CardLimit int
}

// PriceV1 adds up the items, in cents.
func (s *Services) PriceV1(_ context.Context, items []Item) (int, error) {
	cents := 0
	for _, item := range items {
		price, ok := s.Prices[item.SKU]
		if !ok {
			return 0, fmt.Errorf("no price for %q", item.SKU)
		}
		cents += price * item.Count
	}
	return cents, nil
}

// ScreenV1 tells whether a customer is trusted. It runs at the same time as PriceV1.
func (s *Services) ScreenV1(_ context.Context, customer string) (bool, error) {
	return strings.HasSuffix(customer, "@example.com"), nil
}

// ChargeV3 takes the payment. Its error leads to the state's catch.
func (s *Services) ChargeV3(_ context.Context, charge Charge) (Receipt, error) {
	if charge.Cents > s.CardLimit {
		return Receipt{}, errors.New("over the card's limit")
	}
	return Receipt{Paid: true, Note: fmt.Sprintf("charged %d cents for order %d", charge.Cents, charge.Order)}, nil
}

// DeclineV1 closes an order without payment.
func (s *Services) DeclineV1(_ context.Context, refusal Refusal) (Receipt, error) {
	return Receipt{Note: fmt.Sprintf("declined order %d: %s", refusal.Order, refusal.Reason)}, nil
}
