package typecheck

// worklist holds each item at most once, and gives them out in sweeps, in the order of their first
// arrival. In a plain queue every way back to the top of a loop would send a wave of its own through it.
type worklist[T comparable] struct {
	items   []T
	places  map[T]int
	waiting []bool // by place
	count   int    // of those that wait
}

func (w *worklist[T]) add(item T) {
	if w.places == nil {
		w.places = map[T]int{}
	}
	place, known := w.places[item]
	if !known {
		place = len(w.items)
		w.places[item], w.items, w.waiting = place, append(w.items, item), append(w.waiting, false)
	}
	if !w.waiting[place] {
		w.waiting[place] = true
		w.count++
	}
}

// all takes items until there are none, those that are added meanwhile included.
func (w *worklist[T]) all(yield func(T) bool) {
	for place := 0; w.count > 0; place = (place + 1) % len(w.items) {
		if !w.waiting[place] {
			continue
		}
		w.waiting[place] = false
		w.count--
		if !yield(w.items[place]) {
			return
		}
	}
}
