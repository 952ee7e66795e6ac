package expr

// Children returns the expressions directly inside e, in the order that they are evaluated.
func Children(e Expr) []Expr {
	var children []Expr
	switch e := e.(type) {
	case *Seq:
		return e.Parts
	case *Array:
		return e.Parts
	case *Logic:
		return e.Operands
	case *Coalesce:
		return e.Operands
	case *Call:
		return e.Args
	case *HostCall:
		return e.Args
	case *If:
		return []Expr{e.Cond, e.Then, e.Else}
	case *Compare:
		return []Expr{e.Left, e.Right}
	case *Block:
		return e.Steps
	case *Assign:
		return []Expr{e.Value}
	case *Lambda:
		return []Expr{e.Body}
	case *Loop:
		return e.children()
	case *Apply:
		return []Expr{e.Select}
	case *Quantifier:
		return append(sources(e.For), e.Test)
	case *FLWOR:
		return e.children()
	case *Path:
		return e.children()
	case *Stylesheet:
		return e.children()
	case *Object:
		for _, member := range e.Members {
			children = append(children, member.Value)
		}
	case *Map:
		for _, pair := range e.Pairs {
			children = append(children, pair.Key, pair.Value)
		}
	}
	return children
}

func sources(loops []For) []Expr {
	var children []Expr
	for _, loop := range loops {
		children = append(children, loop.Source)
	}
	return children
}

func (e *FLWOR) children() []Expr {
	var children []Expr
	add := func(bindings ...Binding) {
		for _, binding := range bindings {
			children = append(children, binding.Value)
		}
	}
	if e.Fold != nil {
		add(*e.Fold)
	}
	children = append(children, sources(e.For)...)
	add(e.Let...)
	if e.Where != nil {
		children = append(children, e.Where)
	}
	add(e.GroupBy...)
	add(e.Grouped...)
	for _, key := range e.OrderBy {
		children = append(children, key.Key)
	}
	return append(children, e.Return)
}

func (e *Path) children() []Expr {
	children := []Expr{e.Base}
	for _, segment := range e.Segments {
		for _, selector := range segment.Selectors {
			if filter, ok := selector.(Filter); ok {
				children = append(children, filter.Test)
			}
		}
	}
	return children
}

func (e *Stylesheet) children() []Expr {
	var children []Expr
	for _, mode := range e.Modes {
		for _, rule := range mode.Rules {
			if rule.Match != nil {
				children = append(children, rule.Match)
			}
			children = append(children, rule.Body)
		}
	}
	return children
}

// Contains reports whether found holds for e or for any expression inside it.
func Contains(e Expr, found func(Expr) bool) bool {
	if found(e) {
		return true
	}
	for _, child := range Children(e) {
		if Contains(child, found) {
			return true
		}
	}
	return false
}

// Find returns the nodes of type T in e, outermost first.
func Find[T Expr](e Expr) []T {
	var found []T
	Contains(e, func(e Expr) bool {
		if node, ok := e.(T); ok {
			found = append(found, node)
		}
		return false
	})
	return found
}

// Uses reports whether e reads the variable.
func Uses(e Expr, v *Var) bool {
	return Contains(e, func(e Expr) bool {
		ref, ok := e.(*Ref)
		return ok && ref.Var == v
	})
}
