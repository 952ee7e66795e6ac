package main

import (
	"context"
	"fmt"
)

//go:generate go tool jarengen -input=Claim -tasks=Services -event=decide=Decision refund.json

// Claim is the input of a refund.
type Claim struct {
	Order int64 `json:"order"`
	Cents int   `json:"cents"`
}

// Decision is a reviewer's answer.
type Decision struct {
	Grant bool `json:"grant"`
}

// Services are the tasks of refund.json. They know nothing of Temporal.
type Services struct{}

// PayV1 gives the money back.
func (*Services) PayV1(_ context.Context, claim Claim) (string, error) {
	return fmt.Sprintf("refunded %d cents for order %d", claim.Cents, claim.Order), nil
}

// RefuseV1 closes a claim without payment.
func (*Services) RefuseV1(_ context.Context, claim Claim) (string, error) {
	return fmt.Sprintf("refused the claim for order %d", claim.Order), nil
}
