// Player drives the statechart in player.json: two parallel regions, a guard on typed data,
// a timer, and a history that survives both the power button and a trip through JSON.
package main

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
)

func main() {
	ctx := context.Background()
	settings := &Settings{Listener: "kitchen", Brightness: 80}
	var out PlayerResult

	// A step is pure: it returns the next snapshot, and lists in out what the host should do.
	show := func(s PlayerSnapshot, err error) PlayerSnapshot {
		check(err)
		fmt.Printf("%v\n", s.Active())
		check(out.Dispatch(ctx, device{}))
		return s
	}

	s := show(StartPlayer(settings, 0, &out))
	s = show(s.SendPower(settings, 0, &out))
	s = show(s.SendSelect(Track{Title: "Nocturne", Premium: true}, settings, 1000, &out)) // the guard refuses
	s = show(s.SendSelect(Track{Title: "Prelude"}, settings, 2000, &out))
	s = show(s.SendPause(settings, 3000, &out))

	// The chart reads no clock. A real host would sleep until the deadline.
	now, _ := s.Deadline()
	s = show(s.Advance(settings, now, &out))
	s = show(s.SendPower(settings, now, &out))

	saved, err := json.Marshal(s)
	check(err)
	fmt.Println(string(saved))
	var restored PlayerSnapshot
	check(json.Unmarshal(saved, &restored))

	s = show(restored.SendPower(settings, now, &out))
	show(s.SendPlay(settings, now, &out)) // both regions move
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
