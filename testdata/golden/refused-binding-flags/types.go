package flags

type Cart struct {
	Lines []Line `json:"lines"`
}

type Line struct {
	Updates chan int `json:"updates"`
}

type Order struct{}

type Approval struct {
	Review ReviewState `json:"review"`
}

type Services struct{}
