package golden

type Ledger struct {
	Total   float64 `json:"total"`
	Country string  `json:"country"`
}

type Taxes struct{}

type Rate struct {
	Percent int `json:"percent"`
}

func (Taxes) Rate(country string) Rate   { return Rate{} }
func (Taxes) Audit(total float64) error  { return nil }
func (Taxes) Notify(done chan bool) bool { return true }
