package asl

import (
	"github.com/jarengen/jarengen/gen/internal/doc"
	"github.com/jarengen/jarengen/gen/internal/model"
)

const anyError = "States.ALL"

// lowerRecovery lowers Retry and Catch.
func (s *stateChecker) lowerRecovery() {
	retriers := s.fields.Member("Retry").Items()
	for i, retrier := range retriers {
		fields := s.accepted(retrier)
		field := func(name string, otherwise float64) float64 {
			return s.tableNumber(fields, model.NumberSetting{Field: name, State: s.state, Retrier: i}, otherwise)
		}
		s.state.Retry = append(s.state.Retry, model.Retrier{
			ErrorEquals:     s.errorNames(fields, "retrier", i == len(retriers)-1),
			MaxAttempts:     int64(field("MaxAttempts", 3)),
			IntervalSeconds: field("IntervalSeconds", 1),
			BackoffRate:     field("BackoffRate", 2),
			MaxDelaySeconds: field("MaxDelaySeconds", 0),
			Jitter:          text(fields.Member("JitterStrategy")) == "FULL",
		})
	}
	catchers := s.fields.Member("Catch").Items()
	for i, catcher := range catchers {
		fields := s.ownFields(catcher)
		output, assign := s.language.catch(fields)
		s.state.Catch = append(s.state.Catch, model.Catcher{
			ErrorEquals: s.errorNames(fields, "catcher", i == len(catchers)-1),
			Exit:        *s.completeExit(fields, s.target(s.scope, s.state, fields.Member("Next")), output, assign),
		})
	}
	if s.written.Member("Catch").Exists() && !s.fields.Member("Catch").Exists() {
		s.scope.looseEnd = true
	}
}

func (s *stateChecker) errorNames(handler doc.Node, kind string, last bool) []string {
	items := handler.Member("ErrorEquals").Items()
	names := make([]string, len(items))
	for i, item := range items {
		switch names[i] = text(item); {
		case names[i] != anyError:
			s.fixed(item, "an error's name")
		case len(items) > 1:
			s.fail(item, codeCatchAll, `%s must stand alone in "ErrorEquals"`, anyError)
		case !last:
			s.fail(item, codeCatchAll, "%s must be in the last %s, for none after it could match", anyError, kind)
		}
	}
	return names
}
