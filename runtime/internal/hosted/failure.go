package hosted

import (
	"errors"

	"github.com/jarengen/jarengen/runtime/fault"
	"github.com/jarengen/jarengen/runtime/internal/storable"
)

// StoredError is an error as it is stored: its text, and what errors.Is and errors.As can find in it.
type StoredError struct {
	Text    string     `json:"text"`
	Code    fault.Code `json:"code,omitempty"`
	Pointer string     `json:"pointer,omitempty"`
	Node    string     `json:"node,omitempty"`
	Message string     `json:"message,omitempty"`
	Cause   string     `json:"cause,omitempty"`
	Name    string     `json:"name,omitempty"` // of a States error
}

// Store returns what is kept of a run's failure.
func Store(err error) *StoredError {
	f := &StoredError{Text: Reason(err.Error())}
	if coded, ok := errors.AsType[*fault.Error](err); ok {
		f.Code, f.Pointer, f.Node, f.Message = coded.Code, coded.Pointer, coded.Node, Reason(coded.Message)
		if named, ok := errors.AsType[*fault.Named](coded.Cause); ok && coded.Code == fault.StatesError {
			f.Name, f.Cause = Reason(named.Name), Reason(named.Cause)
		} else if coded.Cause != nil {
			f.Cause = Reason(coded.Cause.Error())
		}
	}
	return f
}

func (f *StoredError) Error() string { return f.Text }

func (f *StoredError) Unwrap() error {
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

// Reason returns what is kept of an error's text.
func Reason(text string) string {
	const longest = 32 << 10
	if len(text) > longest {
		text = text[:longest] + "…"
	}
	return storable.Text(text)
}
