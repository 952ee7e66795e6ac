package main

import (
	"context"
	"fmt"
)

// Both revisions keep their runs under the name "signup".
//go:generate go tool jarengen -input=Account -tasks=Services signup.json
//go:generate go tool jarengen -input=Account -tasks=Services -id=signup signup-v1.json

// Account is the input of a sign-up.
type Account struct {
	Email string `json:"email"`
}

// Trial is an account's free period.
type Trial struct {
	Email string `json:"email"`
	Days  int    `json:"days"`
}

// Services are the tasks of both revisions.
type Services struct{}

// WelcomeV1 can go, with signup-v1.json, once that has no runs left.
func (Services) WelcomeV1(_ context.Context, account Account) (string, error) {
	return "welcome, " + account.Email, nil
}

// TrialV1 opens a trial.
func (Services) TrialV1(_ context.Context, account Account) (Trial, error) {
	return Trial{Email: account.Email, Days: 30}, nil
}

// WelcomeV2 tells of the trial.
func (Services) WelcomeV2(_ context.Context, trial Trial) (string, error) {
	return fmt.Sprintf("welcome, %s, to %d free days", trial.Email, trial.Days), nil
}
