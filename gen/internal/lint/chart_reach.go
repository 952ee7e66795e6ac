package lint

import "github.com/jarengen/jarengen/gen/internal/model"

// explorer finds the states that can be active, one by one and not in their combinations.
type explorer struct {
	live  [][]*model.Transition
	marks []marks
	queue []*model.Transition
}

type marks struct {
	reached, completes bool
	defaulted          bool         // it can be entered with no target inside it
	climbed            bool         // it, or a state inside it, can be a target
	shallow            bool         // its shallow history can be a target
	firstRegion        *model.State // of a parallel state: the first region that was found to hold a target
	completeRegions    int
}

// explore tells, by index, which states can be entered and which can complete.
func explore(chart *model.Chart, live [][]*model.Transition) (reached, completes []bool) {
	e := &explorer{live: live, marks: make([]marks, len(chart.States))}
	for _, root := range chart.Roots {
		if chart.Initial == nil || root == chart.Initial {
			e.enterDefaults(root)
		}
	}
	for ; len(e.queue) > 0; e.queue = e.queue[1:] {
		e.take(e.queue[0])
	}
	for _, m := range e.marks {
		reached, completes = append(reached, m.reached), append(completes, m.completes)
	}
	return reached, completes
}

func (e *explorer) take(t *model.Transition) {
	e.reach(t.To)
	s := t.Destination()
	e.enterDefaults(s)
	// Deep history restores only what was active, but shallow history enters a child's defaults.
	if m := &e.marks[s.Index]; t.To.Kind == model.ShallowHistory && !m.shallow {
		m.shallow = true
		for _, child := range s.Children {
			if e.marks[child.Index].reached {
				e.enterDefaults(child)
			}
		}
	}
	for ; s.Parent != nil && !e.marks[s.Index].climbed; s = s.Parent {
		e.marks[s.Index].climbed = true
		if e.reach(s.Parent); s.Parent.Kind == model.Parallel {
			e.enterBeside(s)
		}
	}
}

// enterBeside enters the other regions by their defaults.
func (e *explorer) enterBeside(region *model.State) {
	parallel := &e.marks[region.Parent.Index]
	if parallel.firstRegion != nil {
		e.enterDefaults(parallel.firstRegion)
		return
	}
	parallel.firstRegion = region
	for _, other := range region.Parent.Children {
		if other != region {
			e.enterDefaults(other)
		}
	}
}

func (e *explorer) enterDefaults(s *model.State) {
	if e.marks[s.Index].defaulted {
		return
	}
	e.marks[s.Index].defaulted = true
	e.reach(s)
	for _, child := range s.Children {
		if s.Kind == model.Parallel || child == s.Initial {
			e.enterDefaults(child)
		}
	}
}

func (e *explorer) reach(s *model.State) {
	if e.marks[s.Index].reached {
		return
	}
	e.marks[s.Index].reached = true
	e.enable(s, false)
	if s.Parent == nil {
		return
	}
	if e.marks[s.Parent.Index].shallow {
		e.enterDefaults(s)
	}
	if s.Kind == model.Final {
		if e.complete(s); s.Parent.Kind == model.Compound {
			e.complete(s.Parent)
		}
	}
}

func (e *explorer) complete(s *model.State) {
	if e.marks[s.Index].completes {
		return
	}
	e.marks[s.Index].completes = true
	e.enable(s, true)
	if s.Parent != nil && s.Parent.Kind == model.Parallel {
		parallel := &e.marks[s.Parent.Index]
		if parallel.completeRegions++; parallel.completeRegions == len(s.Parent.Children) {
			e.complete(s.Parent)
		}
	}
}

// enable queues a state's done transitions, or else all its others.
func (e *explorer) enable(s *model.State, done bool) {
	for _, t := range e.live[s.Index] {
		if (t.Trigger == model.Done) == done {
			e.queue = append(e.queue, t)
		}
	}
}
