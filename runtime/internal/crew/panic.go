package crew

import (
	"fmt"
	"runtime/debug"
)

// PanicError is a panic that was recovered.
type PanicError struct {
	Value any
	Stack []byte
}

func panicked(cause any) error { return &PanicError{cause, debug.Stack()} }

func (e *PanicError) Error() string { return fmt.Sprint("panic: ", e.Value) }

// Unwrap returns the panic's value if that is an error.
func (e *PanicError) Unwrap() error {
	err, _ := e.Value.(error)
	return err
}

// Observe hands a record to an observer, whose panic changes nothing.
func Observe[Record any](observer func(Record), record Record) {
	defer func() { _ = recover() }()
	observer(record)
}
