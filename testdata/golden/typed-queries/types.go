package golden

type Ledger struct {
	Orders    []Order    `json:"orders"`
	Customers []Customer `json:"customers"`
}

type Order struct {
	Customer int64   `json:"customer"`
	Gross    float64 `json:"gross"`
}

type Customer struct {
	ID      int64  `json:"id"`
	Country string `json:"country"`
}

type Taxes struct{}

func (Taxes) NetPrice(gross float64, country string) (float64, error) { return gross, nil }
