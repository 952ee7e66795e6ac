// Package runtime is the parent of the packages that generated code and applications import.
// It only carries their source, for jarengen test.
package runtime

import "embed"

// Sources holds the packages that generated code needs. They use only the standard library.
//
//go:embed asl chart convert dag fault graph internal/crew internal/drive internal/hosted internal/storable jaren query stepper value version workflow
var Sources embed.FS
