package stubs

import (
	"fmt"
	"go/types"

	"github.com/jarengen/jarengen/gen/internal/emit/gochart"
	"github.com/jarengen/jarengen/gen/internal/model"
	"github.com/jarengen/jarengen/gen/internal/shape"
)

// Effects adds the methods that owner lacks for the effects of the chart that is generated under name.
func (s *Sheet) Effects(owner *types.Named, name string, chart *model.Chart, bindings shape.Bindings) error {
	handlers, err := gochart.Handlers(name, chart, bindings)
	for _, handler := range handlers {
		if !s.claim(owner, handler.Method) {
			continue
		}
		params := s.contextParameter()
		if handler.With != nil {
			params += ", with " + types.TypeString(handler.With, s.qualifier)
		}
		s.method(owner, handler.Method, "("+params+") error", fmt.Sprintf("%s runs the effect %q.", handler.Method, handler.Effect))
	}
	return err
}
