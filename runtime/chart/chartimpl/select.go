package chartimpl

// None stands for no transition.
const None = -1

// Select returns the transitions that fire together, in tree order. Each active leaf searches
// itself and then its ancestors. Try gives a state's first enabled transition or [None], and is
// asked about each state at most once. The buffer has room for one transition a leaf.
func (t *Tables[S]) Select(active []S, try func(S) int, buffer []int) []int {
	search := selection[S]{Tables: t, active: active, try: try, kept: buffer}
	search.visit(0, 0)
	return buffer[:search.count]
}

// selection counts its transitions, because appending would move the caller's step to the heap.
type selection[S ID] struct {
	*Tables[S]
	active []S
	try    func(S) int
	kept   []int
	count  int
	reach  S // no kept transition touches a later state
}

// visit lets the leaves of state search up to asked, the nearest ancestor that an earlier leaf
// has tried. It returns the highest state that they tried.
func (s *selection[S]) visit(state, asked S) (highest S) {
	for s.States[state].Kind == Compound {
		state = s.active[s.States[state].Slot]
	}
	if s.States[state].Kind != Parallel {
		return s.climb(state, asked)
	}
	highest = s.last(state)
	for region := range s.children(state) {
		if highest = min(highest, s.visit(region, asked)); highest <= state {
			asked = state
		}
	}
	return highest
}

func (s *selection[S]) climb(leaf, asked S) (highest S) {
	for state := leaf; state != asked; state = s.States[state].Parent {
		highest = state
		if choice := s.try(state); choice != None {
			s.offer(choice)
			break
		}
	}
	return highest
}

// offer keeps a choice if its source lies below those of all that it clashes with, which then go.
func (s *selection[S]) offer(choice int) {
	offered := &s.Transitions[choice]
	apart := offered.Domain > s.reach
	s.reach = max(s.reach, s.last(offered.Domain))
	if apart { // which spares independent regions a comparison of each with each
		s.kept[s.count] = choice
		s.count++
		return
	}
	for _, kept := range s.kept[:s.count] {
		if rival := &s.Transitions[kept]; s.clash(offered, rival) && !s.contains(rival.From, offered.From) {
			return
		}
	}
	count := 0
	for _, kept := range s.kept[:s.count] {
		if !s.contains(s.Transitions[kept].From, offered.From) {
			s.kept[count] = kept
			count++
		}
	}
	s.kept[count] = choice
	s.count = count + 1
}

// clash reports whether one source contains the other, or the two exit a common state.
func (t *Tables[S]) clash(a, b *Transition[S]) bool {
	return t.nested(a.From, b.From) || t.nested(a.Domain, b.Domain) && !t.isLeaf(a.Domain) && !t.isLeaf(b.Domain)
}

func (t *Tables[S]) nested(a, b S) bool { return t.contains(min(a, b), max(a, b)) }

// Record appends the chosen transitions to fired in document order, leaving out [None].
func Record(fired, chosen []int) []int {
	start := len(fired)
	for _, transition := range chosen {
		if transition == None {
			continue
		}
		// Regions are mostly declared in tree order, so this insertion seldom moves anything.
		at := len(fired)
		fired = append(fired, transition)
		for ; at > start && fired[at-1] > transition; at-- {
			fired[at-1], fired[at] = transition, fired[at-1]
		}
	}
	return fired
}
