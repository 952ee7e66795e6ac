package main

import (
	"encoding/json"
	"fmt"

	"github.com/jarengen/jarengen/runtime/value"
)

var checked int

func summarize() { fmt.Println(checked, "values") }

// agree prints each way in which the conversions of T differ from what encoding/json does with its twin.
func agree[T, Twin any](
	values []T, twins []Twin,
	encode func(*T) (value.Value, error), decode func(value.Value, *T) error, encodeSorted func(*T) (value.Value, error),
) {
	var decoded T // reused, since decoding has to replace all of it
	for i := range values {
		checked++
		differ := func(what string, got, want any) {
			if fmt.Sprint(got) != fmt.Sprint(want) {
				fmt.Printf("%T %d: %s:\n got %v\nwant %v\n", decoded, i, what, got, want)
			}
		}
		text, refusal := json.Marshal(&twins[i])
		got, err := encode(&values[i])
		canonical, unstorable := value.Canonical(got)
		differ("fails", err != nil || unstorable != nil, refusal != nil)
		if refusal != nil {
			continue
		}
		differ("encoded", got, value.MustParse(string(text)))
		sorted, _ := encodeSorted(&values[i])
		differ("sorted", sorted, canonical)

		differ("decoding the canonical form", decode(canonical, new(T)), nil)
		differ("decoding", decode(got, &decoded), nil)
		var twin Twin
		differ("json.Unmarshal", json.Unmarshal(text, &twin), nil)
		text, _ = json.Marshal(&twin)
		again, _ := encode(&decoded)
		differ("round trip", again, value.MustParse(string(text)))
	}
}
