// Package shop shows generated conversions, and lets tests and benchmarks call them directly.
package shop

import (
	"encoding/json"
	"net/netip"
	"strings"
	"time"
)

// Order is the input of the ten-step benchmark.
type Order struct {
	ID    string `json:"id"`
	Items []Item `json:"items"`
}

// Item is a line of an [Order].
type Item struct {
	SKU   string  `json:"sku"`
	Name  string  `json:"name"`
	Qty   int     `json:"qty"`
	Price float64 `json:"price"`
}

// Account has a field for each rule of decoding.
type Account struct {
	*Audit
	ID      int64          `json:"id"`
	Age     uint8          `json:"age,omitempty"`
	Rate    float32        `json:"rate,omitempty"`
	Serial  int            `json:"serial,omitempty,string"`
	Email   Email          `json:"email,omitempty"`
	Manager *Account       `json:"manager"`
	Since   time.Time      `json:"since,omitzero"`
	Address netip.Addr     `json:"address,omitzero"`
	Place   [2]int         `json:"place,omitzero"`
	Limits  map[int8]bool  `json:"limits,omitempty"`
	Key     []byte         `json:"key,omitempty"`
	Balance json.Number    `json:"balance,omitempty"`
	Extra   map[string]any `json:"extra,omitempty"`
}

// Audit is embedded by pointer.
type Audit struct {
	By  string `json:"by"`
	Why string `json:"why"`
}

// Email only reads itself.
type Email string

// UnmarshalText ignores case.
func (e *Email) UnmarshalText(text []byte) error {
	*e = Email(strings.ToLower(string(text)))
	return nil
}
