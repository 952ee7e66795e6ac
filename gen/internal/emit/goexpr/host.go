package goexpr

import "github.com/jarengen/jarengen/gen/internal/expr"

func (b *builder) hostCall(e *expr.HostCall) item {
	b.failIf(yes, queryCall("Raise", queryName("CallFailed"), quote(e.Pointer), quote("no function is bound to "+e.Name)))
	return nothing
}
