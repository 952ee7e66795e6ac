package hosted

import (
	"crypto/sha256"
	"encoding/hex"

	"github.com/jarengen/jarengen/runtime/fault"
	"github.com/jarengen/jarengen/runtime/stepper"
	"github.com/jarengen/jarengen/runtime/value"
	"github.com/jarengen/jarengen/runtime/workflow"
)

// Input returns a new run's input as it is stored, unless its JSON has more than limit bytes.
func Input(program stepper.Program, input value.Value, limit int) (value.Value, error) {
	if err := stepper.CheckPayload("the input", input, limit); err != nil {
		return input, err
	}
	input, err := program.Input(input)
	if err != nil {
		return input, fault.Wrap(err, fault.NotJSON, "", "the input cannot be stored")
	}
	return input, nil
}

// InputHash is the same for storable inputs that differ only in the order of members.
func InputHash(input value.Value) string {
	input, _ = value.Canonical(input) // it is storable, so this only sorts
	hash := sha256.Sum256(input.Append(make([]byte, 0, input.Size())))
	return hex.EncodeToString(hash[:])
}

// OtherInput refuses to start a run again with an input of another [InputHash].
func OtherInput(key workflow.Key) error {
	return fault.New(fault.IdentityChanged, "", "%s began with another input", Name(key))
}
