package expr

// Vocabulary returns every operator and clause of the query language.
func Vocabulary() []string { return new(Parser).vocabulary() }
