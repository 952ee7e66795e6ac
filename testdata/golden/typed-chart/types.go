package golden

type Cart struct {
	Total int64 `json:"total"`
}

type Payment struct {
	Amount int64 `json:"amount"`
}
