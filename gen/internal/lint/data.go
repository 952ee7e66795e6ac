package lint

import (
	"iter"
	"slices"
)

// datum is a result or a variable.
type datum struct {
	setInto []int // the states that can be entered just as it is set
	readers []reader
}

type reader struct {
	read
	state int
}

// data holds what a document sets and reads.
type data struct {
	all    []*datum // in the order of first mention
	byName map[string]*datum
}

func newData() *data { return &data{byName: map[string]*datum{}} }

func (d *data) named(name string) *datum {
	if d.byName[name] == nil {
		d.byName[name] = &datum{}
		d.all = append(d.all, d.byName[name])
	}
	return d.byName[name]
}

func (d *data) noteReads(state int, reads []read) {
	for _, r := range reads {
		found := d.named(r.name)
		found.readers = append(found.readers, reader{r, state})
	}
}

// tooEarly yields the reads that never come after their datum is set. One sweep follows 64 data, a bit for each.
func (d *data) tooEarly(w ways) iter.Seq[read] {
	return func(yield func(read) bool) {
		groups := w.components()
		for batch := range slices.Chunk(d.all, 64) {
			set := whereSet(batch, w, groups)
			for bit, datum := range batch {
				for _, r := range datum.readers {
					if set[r.state]&(1<<bit) == 0 && !yield(r.read) {
						return
					}
				}
			}
		}
	}
}

// whereSet returns, for each state, the data of the batch that may be set as it is entered.
func whereSet(batch []*datum, w ways, groups [][]int) []uint64 {
	set := make([]uint64, len(w))
	for bit, datum := range batch {
		for _, state := range datum.setInto {
			set[state] |= 1 << bit
		}
	}
	for _, group := range groups {
		var shared uint64
		for _, state := range group {
			shared |= set[state]
		}
		for _, state := range group {
			for _, next := range w[state] {
				set[next] |= shared
			}
		}
	}
	return set
}
