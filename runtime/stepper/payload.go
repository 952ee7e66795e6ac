package stepper

import (
	"github.com/jarengen/jarengen/runtime/fault"
	"github.com/jarengen/jarengen/runtime/value"
)

// maxPayloadDepth leaves room for all that a run wraps around a payload.
const maxPayloadDepth = 1000

// CheckPayload refuses a value whose JSON has more than limit bytes, or that is nested too deeply.
func CheckPayload(what string, v value.Value, limit int) error {
	if v.Depth() > maxPayloadDepth {
		return fault.New(fault.TooLarge, "", "%s is nested more than %d deep", what, maxPayloadDepth)
	}
	// The estimate is never out by this factor, so only a close case has to be written out.
	const slack = 8
	if size := v.Size(); size/slack > int64(limit) || size*slack > int64(limit) && len(v.Append(nil)) > limit {
		return fault.New(fault.TooLarge, "", "%s has more than %d bytes of JSON", what, limit)
	}
	return nil
}
