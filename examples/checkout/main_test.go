package main

import (
	"context"
	"log"
	"os"
	"path/filepath"
)

func Example() {
	dir, err := os.MkdirTemp("", "checkout")
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(dir) }()
	for range 2 {
		if err := run(context.Background(), filepath.Join(dir, "checkout.db")); err != nil {
			log.Print(err)
		}
	}
	// Output:
	// order-1 charged 1800 cents for order 1
	// order-2 waits for approval; run this program again to give it
	// order-2 approved
	// order-2 charged 60000 cents for order 2
}
