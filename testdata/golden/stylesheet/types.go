package golden

// Menu is the input of the stylesheet.
type Menu struct {
	Currency string `json:"currency"`
	Dishes   []Dish `json:"dishes"`
}

// Dish is an entry of a [Menu].
type Dish struct {
	Name    string  `json:"name"`
	Price   float64 `json:"price"`
	SoldOut bool    `json:"soldOut"`
}
