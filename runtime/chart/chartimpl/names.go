package chartimpl

import (
	"fmt"
	"sync"
)

// ID is a generated constant. The first is 1, so that the zero value means none.
type ID interface{ ~uint8 | ~uint16 | ~uint32 }

// Names are the document's texts for the constants of one type.
type Names[T ID] struct {
	Type  string
	Texts []string // by constant

	index  sync.Once
	byText map[string]T
}

// Has reports whether id is one of the constants.
func (n *Names[T]) Has(id T) bool { return id != 0 && int(id) < len(n.Texts) }

// String returns the text of a constant, and shows any other number as a conversion.
func (n *Names[T]) String(id T) string {
	if !n.Has(id) {
		return fmt.Sprintf("%s(%d)", n.Type, uint32(id))
	}
	return n.Texts[id]
}

// Find returns the constant for text, or 0.
func (n *Names[T]) Find(text string) T {
	n.index.Do(func() {
		n.byText = make(map[string]T, len(n.Texts))
		for id := 1; id < len(n.Texts); id++ {
			n.byText[n.Texts[id]] = T(id)
		}
	})
	return n.byText[text]
}

// Marshal implements encoding.TextMarshaler for id.
func (n *Names[T]) Marshal(id T) ([]byte, error) {
	if !n.Has(id) {
		return nil, fmt.Errorf("%s is not declared", n.String(id))
	}
	return []byte(n.Texts[id]), nil
}

// Unmarshal implements encoding.TextUnmarshaler for id.
func (n *Names[T]) Unmarshal(id *T, text []byte) error {
	found := n.Find(string(text))
	if found == 0 {
		return fmt.Errorf("%q is not a %s", text, n.Type)
	}
	*id = found
	return nil
}
