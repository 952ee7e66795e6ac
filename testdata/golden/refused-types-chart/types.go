package golden

import "time"

type Cart struct {
	Total float64   `json:"total"`
	Owner string    `json:"owner_name"`
	Items []Item    `json:"items"`
	Due   time.Time `json:"due"`
}

type Item struct {
	Price float64 `json:"price"`
}

type Payment struct {
	Amount float64   `json:"amount"`
	At     time.Time `json:"at"`
}
