package typecheck

import (
	"fmt"

	"github.com/jarengen/jarengen/gen/internal/expr"
	"github.com/jarengen/jarengen/gen/internal/shape"
)

// hostCall checks the arguments of a `$call` against its method's parameters.
func (in *inference) hostCall(e *expr.HostCall) sequence {
	for i, arg := range e.Args {
		s, want := in.expr(arg), e.Func.Params[i]
		got := s.value()
		if e.Gathers(i) {
			got = shape.ArrayOf(s.item)
		} else if !s.none() {
			s.empty = false // a slice would take the null, and so pass for any argument that may be empty
			got = s.value()
		}
		if fit, why := got.Fit(want); fit == shape.CannotFit {
			in.refuse(codeMisfit, arg.About().Pointer, fmt.Sprintf("%s takes %s as argument %d but is given %s%s",
				e.Func.Method, want.String(), i+1, got.Describe(), explain(why)))
		}
	}
	return sequence{item: e.Func.Result.JSON, empty: e.Func.Result.Kind == shape.GoValue}
}
