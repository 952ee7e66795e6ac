package limit

// Guarded is a state of the guarded chart.
type Guarded uint8

// The states of the guarded chart.
const (
	Cart Guarded = iota
	Review
	Approved
	Paid
	Shipped
)

func (s Guarded) String() string {
	return [...]string{"cart", "review", "approved", "paid", "shipped"}[s]
}

// Account is the guarded chart's context.
type Account struct {
	ID       string `json:"id"`
	Limit    int    `json:"limit"`
	Tier     string `json:"tier"`
	Total    int    `json:"total"`
	Currency string `json:"currency"`
	Stock    int    `json:"stock"`
}

// Payload holds what any of the guarded chart's events carries.
type Payload struct {
	Amount   int    `json:"amount,omitempty"`
	Currency string `json:"currency,omitempty"`
	Role     string `json:"role,omitempty"`
}

// Charge is the guarded chart's one effect.
type Charge struct {
	Order  string `json:"order"`
	Amount int    `json:"amount"`
}

// NeedsReview is the guard from Cart to Review.
func (a *Account) NeedsReview(p *Payload) bool { return p.Amount > a.Limit && a.Tier != "gold" }

// Covers is the guard from Approved to Paid.
func (p *Payload) Covers(a *Account) bool { return p.Amount >= a.Total && p.Currency == a.Currency }

// Send returns the state after an event.
//
//go:noinline
func (s Guarded) Send(event Event, p *Payload, a *Account, out *Step[Guarded, Charge]) Guarded {
	out.reset()
	switch s {
	case Cart:
		if event == Submit && a.NeedsReview(p) {
			return out.move(0, s, Review)
		}
		if event == Submit && p.Amount > 0 {
			return out.move(1, s, Approved)
		}
	case Review:
		if event == Approve && p.Role == "manager" {
			return out.move(2, s, Approved)
		}
	case Approved:
		if event == Pay && p.Covers(a) {
			out.Effects = append(out.Effects, Charge{Order: a.ID, Amount: p.Amount})
			return out.move(3, s, Paid)
		}
	case Paid:
		if event == Ship && a.Stock > 0 {
			return out.move(4, s, Shipped)
		}
	case Shipped:
		if event == Reset {
			return out.move(5, s, Cart)
		}
	}
	return s
}
