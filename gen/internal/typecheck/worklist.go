package typecheck

// worklist is a queue that holds each item at most once.
type worklist[T comparable] struct {
	queue  []T
	queued map[T]bool
}

func (w *worklist[T]) add(item T) {
	if w.queued == nil {
		w.queued = map[T]bool{}
	}
	if !w.queued[item] {
		w.queued[item], w.queue = true, append(w.queue, item)
	}
}

// all takes items until there are none, those that are added meanwhile included.
func (w *worklist[T]) all(yield func(T) bool) {
	for len(w.queue) > 0 {
		item := w.queue[0]
		w.queued[item], w.queue = false, w.queue[1:]
		if !yield(item) {
			return
		}
	}
}
