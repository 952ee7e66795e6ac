// Package version stops generated code from building against a runtime that it does not fit.
package version

// Contract numbers what generated code expects of the runtime. It moves only when that changes.
const Contract = 1

// Stamp is what generated code converts its remedy to, with the array length of its own contract.
// Any other contract than [Current] is a type error, and the compiler prints the remedy.
type Stamp[_ any] string

// Current is the stamp of code that fits this runtime.
type Current = Stamp[[Contract]struct{}]
