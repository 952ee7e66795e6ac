package chart_test

import (
	"fmt"
	"log"

	"github.com/jarengen/jarengen/runtime/chart"
	"github.com/jarengen/jarengen/runtime/internal/fixture/charts"
	"github.com/jarengen/jarengen/runtime/value"
)

// A session keeps the snapshot between steps. The gate's guard asks for a coin of at least 2.
func Example() {
	var out charts.GateResult
	session, err := chart.OpenSession(charts.GateMachine{}, nil, value.Null(), 0, &out)
	if err != nil {
		log.Fatal(err)
	}
	for _, coin := range []value.Value{value.Int(1), value.Int(2)} {
		if err := session.Send("coin", coin, 0, &out); err != nil {
			log.Fatal(err)
		}
		fmt.Println(coin, session.Snapshot().State())
	}
	// Output:
	// 1 locked
	// 2 unlocked
}
