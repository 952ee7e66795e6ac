package main

import (
	"context"
	"log"
	"os"
	"path/filepath"
)

func Example() {
	dir, err := os.MkdirTemp("", "payroll")
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(dir) }()
	if err := run(context.Background(), filepath.Join(dir, "payroll.db")); err != nil {
		log.Print(err)
	}
	// Output:
	// finance@example.com approves 3 salaries for May
	// transferred 310000 cents to A-1
	// sent a cheque for 280000 cents to the holder of A-2
	// transferred 295000 cents to A-3
}
