package series

// Aggregate says how the readings of a bucket or window become one.
type Aggregate string

// The aggregates. All but Count skip gaps.
const (
	Sum   Aggregate = "sum"
	Mean  Aggregate = "mean"
	Min   Aggregate = "min"
	Max   Aggregate = "max"
	First Aggregate = "first"
	Last  Aggregate = "last"
	Count Aggregate = "count"
)

// window aggregates a run of samples, which join at its end and leave at its start in constant time.
type window struct {
	aggregate      Aggregate
	rows, measured int
	total          float64
	// candidates are those that may yet be the answer of Min, Max, First or Last. The first is it now.
	candidates []*sample
}

func (w *window) clear() { *w = window{aggregate: w.aggregate, candidates: w.candidates[:0]} }

func (w *window) add(s *sample) {
	if w.rows++; !s.measured {
		return
	}
	w.measured++
	switch w.aggregate {
	case Sum, Mean, Count:
		w.total += s.number
	default:
		kept := len(w.candidates)
		for kept > 0 && w.outdoes(s.number, w.candidates[kept-1].number) {
			kept--
		}
		w.candidates = append(w.candidates[:kept], s)
	}
}

func (w *window) outdoes(later, earlier float64) bool {
	return w.aggregate == Min && later <= earlier || w.aggregate == Max && later >= earlier || w.aggregate == Last
}

func (w *window) drop(s *sample) {
	if w.rows--; !s.measured {
		return
	}
	w.measured--
	w.total -= s.number
	if len(w.candidates) > 0 && w.candidates[0] == s {
		w.candidates = w.candidates[1:]
	}
}

func (w *window) result() reading {
	switch {
	case w.aggregate == Count:
		return reading{float64(w.rows), true}
	case w.measured == 0:
		return reading{}
	case w.aggregate == Sum:
		return reading{w.total, true}
	case w.aggregate == Mean:
		return reading{w.total / float64(w.measured), true}
	}
	return w.candidates[0].reading
}
