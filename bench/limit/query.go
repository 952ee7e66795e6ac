package limit

import (
	"cmp"
	"slices"
)

// Sales is the input of the orders query.
type Sales struct {
	Orders []Sale `json:"orders"`
}

// Sale is a row of [Sales].
type Sale struct {
	ID     int    `json:"id"`
	Amount int    `json:"amount"`
	Qty    int    `json:"qty"`
	Tier   string `json:"tier"`
}

// GoldRevenue sums the large orders of the gold tier.
func (s *Sales) GoldRevenue() int {
	sum := 0
	for i := range s.Orders {
		if o := &s.Orders[i]; o.Amount > 100 && o.Tier == "gold" {
			sum += o.Amount * o.Qty
		}
	}
	return sum
}

// Ledger is the input of the queries that group, sort and join.
type Ledger struct {
	Orders    []Purchase `json:"orders"`
	Customers []Customer `json:"customers"`
}

// Purchase is an order in a [Ledger].
type Purchase struct {
	ID       int64   `json:"id"`
	Customer string  `json:"customer"`
	Amount   float64 `json:"amount"`
}

// Customer is whom a [Purchase] names.
type Customer struct {
	ID   string `json:"id"`
	Name string `json:"name"`
}

// Total is what one customer has spent.
type Total struct {
	Customer string  `json:"customer"`
	Total    float64 `json:"total"`
}

// Group returns the totals in the order of first purchases.
func (l *Ledger) Group() []Total {
	var totals []Total
	positions := map[string]int{}
	for _, o := range l.Orders {
		i, ok := positions[o.Customer]
		if !ok {
			i = len(totals)
			positions[o.Customer], totals = i, append(totals, Total{Customer: o.Customer})
		}
		totals[i].Total += o.Amount
	}
	return totals
}

// Sort returns the orders' ids by falling amount and then by customer. The ids rise with the
// position, so breaking ties with them is a stable sort at the price of the faster, unstable one.
func (l *Ledger) Sort() []int64 {
	orders := slices.Clone(l.Orders)
	slices.SortFunc(orders, func(a, b Purchase) int {
		if order := cmp.Compare(b.Amount, a.Amount); order != 0 {
			return order
		}
		return cmp.Or(cmp.Compare(a.Customer, b.Customer), cmp.Compare(a.ID, b.ID))
	})
	ids := make([]int64, len(orders))
	for i, o := range orders {
		ids[i] = o.ID
	}
	return ids
}

// Distinct returns the customers in the order of first purchases.
func (l *Ledger) Distinct() []string {
	var customers []string
	seen := map[string]bool{}
	for _, o := range l.Orders {
		if !seen[o.Customer] {
			seen[o.Customer], customers = true, append(customers, o.Customer)
		}
	}
	return customers
}

// Match is an order and its customer's name.
type Match struct {
	Order int64  `json:"order"`
	Name  string `json:"name"`
}

// Join pairs each order with every customer that has its customer's id.
func (l *Ledger) Join() []Match {
	byID := map[string][]*Customer{}
	for i := range l.Customers {
		c := &l.Customers[i]
		byID[c.ID] = append(byID[c.ID], c)
	}
	var matches []Match
	for _, o := range l.Orders {
		for _, c := range byID[o.Customer] {
			matches = append(matches, Match{o.ID, c.Name})
		}
	}
	return matches
}
