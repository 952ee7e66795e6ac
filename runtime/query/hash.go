package query

import (
	"hash/maphash"

	"github.com/jarengen/jarengen/runtime/value"
)

// Numbering numbers distinct keys from 0, in the order that they come.
type Numbering[K comparable] struct{ numbers map[K]int }

// Add returns the number of a key, and whether the key is new.
func (t *Numbering[K]) Add(key K) (n int, fresh bool) {
	if n, ok := t.numbers[key]; ok {
		return n, false
	}
	if t.numbers == nil {
		t.numbers = map[K]int{}
	}
	n = len(t.numbers)
	t.numbers[key] = n
	return n, true
}

// Find returns the number of a key, or -1.
func (t *Numbering[K]) Find(key K) int {
	if n, ok := t.numbers[key]; ok {
		return n
	}
	return -1
}

// Keys is a [Numbering] of values, which are one key when they are value.Same. Absent is a key too.
type Keys struct {
	hashes Numbering[uint64] // a key whose hash is taken has the next that is free
	keys   []value.Value
}

var seed = maphash.MakeSeed()

// Add returns the number of a key, and whether the key is new.
func (t *Keys) Add(key value.Value) (n int, fresh bool) {
	for hash := key.Hash(seed); ; hash++ {
		if n, fresh = t.hashes.Add(hash); fresh {
			t.keys = append(t.keys, key)
		}
		if fresh || value.Same(t.keys[n], key) {
			return n, fresh
		}
	}
}

// Find returns the number of the key that is `$eq` to this one, or -1.
func (t *Keys) Find(key value.Value) int {
	for hash := key.Hash(seed); ; hash++ {
		if n := t.hashes.Find(hash); n < 0 || Equal(t.keys[n], key) {
			return n
		}
	}
}

// Index holds the inner side of a join by the numbers of its keys. Positions begin at 1.
type Index[T any] struct {
	entries []entry[T]
	chains  []chain
}

type entry[T any] struct {
	item T
	next int
}

type chain struct{ first, last int }

// Add files an item under a key's number, which is at most one more than any before.
func (x *Index[T]) Add(key int, item T) {
	x.entries = append(x.entries, entry[T]{item: item})
	at := len(x.entries)
	if key == len(x.chains) {
		x.chains = append(x.chains, chain{at, at})
		return
	}
	x.entries[x.chains[key].last-1].next = at
	x.chains[key].last = at
}

// First returns the position of a key's first item, or 0 for the key -1.
func (x *Index[T]) First(key int) int {
	if key < 0 {
		return 0
	}
	return x.chains[key].first
}

// Next returns the position of the next item with the same key, or 0.
func (x *Index[T]) Next(at int) int { return x.entries[at-1].next }

// Item returns the item at a position.
func (x *Index[T]) Item(at int) T { return x.entries[at-1].item }

// Unique returns an array without its repeats. It keeps the first of equal items.
func Unique(array value.Value) (value.Value, error) {
	if err := Check(array); err != nil {
		return value.Value{}, err
	}
	var (
		seen   Keys
		unique value.ArrayBuilder
	)
	for _, item := range array.Items() {
		if _, fresh := seen.Add(item); fresh {
			unique.Add(item)
		}
	}
	return unique.Value(), nil
}
