package golden

// These have the names of packages that the generated files import.
type (
	chart    struct{}
	context  struct{}
	dag      struct{}
	value    struct{}
	workflow struct{}
)
