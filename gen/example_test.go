package gen_test

import (
	"context"
	"fmt"
	"log"

	"github.com/jarengen/jarengen/gen"
)

func ExampleGenerate() {
	result, err := gen.Generate(context.Background(), gen.Document{Path: "door.yaml", Text: []byte(`
initial: shut
states: [shut, open]
transitions:
  - { from: shut, event: push, to: open }
  - { from: open, event: pull, to: shut }
`)})
	if err != nil {
		log.Fatal(err)
	}
	for _, diagnostic := range result.Diagnostics {
		fmt.Println(diagnostic)
	}
	for _, file := range result.Files {
		fmt.Println(file.Path) // the caller writes file.Content there
	}
	// Output: door.gen.go
}
