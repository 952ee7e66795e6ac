package engine

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/jarengen/jarengen/runtime/fault"
	"github.com/jarengen/jarengen/runtime/store"
	"github.com/jarengen/jarengen/runtime/workflow"
)

// storedError is an error as it is stored: its text, and what errors.Is and errors.As can find in it.
type storedError struct {
	Text    string     `json:"text"`
	Code    fault.Code `json:"code,omitempty"`
	Pointer string     `json:"pointer,omitempty"`
	Node    string     `json:"node,omitempty"`
	Message string     `json:"message,omitempty"`
	Cause   string     `json:"cause,omitempty"`
	Name    string     `json:"name,omitempty"` // of a States error
}

func (f *storedError) Error() string { return f.Text }

func (f *storedError) Unwrap() error {
	if f.Code == "" {
		return nil
	}
	coded := &fault.Error{Code: f.Code, Pointer: f.Pointer, Node: f.Node, Message: f.Message}
	if f.Code == fault.StatesError {
		coded.Cause = &fault.Named{Name: f.Name, Cause: f.Cause}
	} else if f.Cause != "" {
		coded.Cause = errors.New(f.Cause)
	}
	return coded
}

func encodeFailure(err error) string {
	f := storedError{Text: reason(err.Error())}
	if coded, ok := errors.AsType[*fault.Error](err); ok {
		f.Code, f.Pointer, f.Node, f.Message = coded.Code, coded.Pointer, coded.Node, reason(coded.Message)
		if named, ok := errors.AsType[*fault.Named](coded.Cause); ok && coded.Code == fault.StatesError {
			f.Name, f.Cause = reason(named.Name), reason(named.Cause)
		} else if coded.Cause != nil {
			f.Cause = reason(coded.Cause.Error())
		}
	}
	text, _ := json.Marshal(f) // strings always can be
	return string(text)
}

func failed(run *store.Run) error {
	return fmt.Errorf("%s: %w: %w", name(run.Key), workflow.ErrFailed, decodeFailure(run))
}

func decodeFailure(run *store.Run) error {
	var f storedError
	if err := json.Unmarshal([]byte(run.Outcome), &f); err != nil {
		return corrupt(run, fmt.Errorf("its failure: %w", err))
	}
	return &f
}
