// Package fit has the Go types that the tests fit into one another.
package fit

type Tree struct {
	Name     string  `json:"name"`
	Size     float64 `json:"size"`
	Children []*Tree `json:"children"`
}

type Outline struct {
	Name     string     `json:"name"`
	Children []*Outline `json:"children,omitempty"`
}

type Numbered struct {
	Name int `json:"name"`
}

type Quoted struct {
	ID int64 `json:"id,string"`
}

type Level int

func (Level) MarshalText() ([]byte, error) { return nil, nil }
func (*Level) UnmarshalText([]byte) error  { return nil }
