package query

import "github.com/jarengen/jarengen/runtime/fault"

// Call runs the application's function for a `$call`. Its error or panic is [CallFailed].
func Call[R any](name string, function func() (R, error)) (result R, err error) {
	defer func() {
		switch recovered := recover(); {
		case recovered != nil:
			err = fault.New(CallFailed, "", "the function %q panicked: %v", name, recovered)
		case err != nil:
			err = fault.Wrap(err, CallFailed, "", "the function %q failed", name)
		}
	}()
	return function()
}
