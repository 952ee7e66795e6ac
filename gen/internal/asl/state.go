package asl

import (
	"strings"

	"github.com/jarengen/jarengen/gen/internal/doc"
	"github.com/jarengen/jarengen/gen/internal/expr"
	"github.com/jarengen/jarengen/gen/internal/model"
)

// stateChecker lowers one state.
type stateChecker struct {
	*checker
	scope    *scope
	state    *model.MachineState
	written  doc.Node // the state as the document has it
	fields   doc.Node // without what is refused
	language language
}

func (c *checker) lowerState(in *scope, state *model.MachineState, node doc.Node) {
	state.Index, c.machine.States = len(c.machine.States), append(c.machine.States, state)
	fields := c.accepted(node)
	state.Type = model.StateType(text(fields.Member("Type")))
	if state.Type == "" {
		in.looseEnd = true
		return
	}
	s := &stateChecker{checker: c, scope: in, state: state, written: node}
	s.chooseLanguage(fields)
	switch state.Type {
	case model.PassState:
		s.lowerArguments()
		s.lowerExit()
	case model.TaskState:
		s.lowerTask()
	case model.ChoiceState:
		s.lowerChoice()
	case model.WaitState:
		s.lowerWait()
	case model.SucceedState:
		in.ends = true
		state.Exit = s.exit(s.fields, nil)
	case model.FailState:
		in.ends = true
		state.Error, state.Cause = s.field(s.fields, "Error", textField), s.field(s.fields, "Cause", textField)
	case model.ParallelState:
		s.lowerParallel()
	case model.MapState:
		s.lowerMap()
	}
}

func (s *stateChecker) lowerArguments() {
	s.state.Arguments = s.query(s.fields, s.language.arguments())
}

// field lowers a field that may be computed, which in JSONPath its twin does. It is nil for neither.
func (s *stateChecker) field(object doc.Node, name string, kind fieldKind) *expr.Query {
	n := s.atMostOne(object, name, name+"Path")
	if !n.Exists() {
		return nil
	}
	if strings.HasSuffix(n.Pointer, "Path") {
		return s.query(n, s.language.computed(n, kind))
	}
	return s.query(n, s.language.given(n, kind))
}

// spelt lowers such a field where the document spells it out.
func (s *stateChecker) spelt(n doc.Node, kind fieldKind) expr.Expr {
	if kind == numberField {
		return s.lower.Number(n)
	}
	if kind == timestampField && !s.lower.HasPlaceholder(n) {
		s.checkTimestamp(n)
	}
	return s.lower.Data(n)
}

// lowerExit lowers the way on from a state that has Next or End.
func (s *stateChecker) lowerExit() {
	var target *model.MachineState
	next, end := s.written.Member("Next"), s.fields.Member("End")
	ends, _ := end.Value.Bool()
	switch {
	case next.Exists():
		target = s.target(s.scope, s.state, s.fields.Member("Next"))
		if ends {
			s.failName(end, codeNextOrEnd, `the state %q cannot have both "Next" and "End": true`, s.state.Name)
		}
	case !ends:
		s.scope.looseEnd = true
		if end.Exists() == s.written.Member("End").Exists() {
			s.failName(s.written, codeNextOrEnd, `the state %q needs "Next" or "End": true`, s.state.Name)
		}
	}
	s.scope.ends = s.scope.ends || ends
	s.state.Exit = s.exit(s.fields, target)
}

// exit lowers a way out after success, whose fields are those of the state or of a rule.
func (s *stateChecker) exit(way doc.Node, next *model.MachineState) *model.Exit {
	output, assign := s.language.exit(way)
	return s.completeExit(way, next, output, assign)
}

func (s *stateChecker) completeExit(way doc.Node, next *model.MachineState, output, assign expr.Expr) *model.Exit {
	s.noteVariables(s.scope, way.Member("Assign"), !s.state.JSONata)
	return &model.Exit{Pointer: way.Pointer, Next: next, Output: s.query(way, output), Assign: s.query(way.Member("Assign"), assign)}
}

func (s *stateChecker) lowerTask() {
	state, resource := s.state, s.fields.Member("Resource")
	s.checkResource(resource)
	s.calls = append(s.calls, call{name: state.Name, pointer: state.Pointer, task: &state.Task})
	s.lowerArguments()
	endsIn := func(suffix string) bool { return strings.HasSuffix(text(resource), suffix) }
	state.Callback = endsIn(".waitForTaskToken") || endsIn("}") && s.lower.HasPlaceholder(resource) && readsToken(state.Arguments)
	state.EarlyCallback = (endsIn(".sync") || endsIn(".sync:2")) && readsToken(state.Arguments)
	s.language.template(s.fields.Member("Credentials")) // checked, but no run needs them

	state.TimeoutSeconds = s.field(s.fields, "TimeoutSeconds", numberField)
	state.HeartbeatSeconds = s.field(s.fields, "HeartbeatSeconds", numberField)
	heartbeat := s.fields.Member("HeartbeatSeconds")
	if limit := number(s.fields.Member("TimeoutSeconds"), 0); limit > 0 && number(heartbeat, 0) >= limit {
		s.fail(heartbeat, codeHeartbeat, `"HeartbeatSeconds" must be less than "TimeoutSeconds", which is %.0f`, limit)
	}
	s.lowerExit()
	s.lowerRecovery()
}

// readsToken reports whether the arguments ask for the task's token, and not just for the whole context.
// It tells a callback when a placeholder hides the end of the Resource.
func readsToken(arguments *expr.Query) bool {
	return arguments != nil && arguments.Reads(model.RootContext, "Task") && !arguments.Reads(model.RootContext, "")
}

func (s *stateChecker) lowerChoice() {
	rules := s.fields.Member("Choices").Items()
	for _, rule := range rules {
		if _, refused := s.refused[rule.Pointer]; refused {
			s.scope.looseEnd = true
			continue
		}
		fields := s.ownFields(rule)
		test := s.query(rule, s.language.test(fields))
		exit := s.exit(fields, s.target(s.scope, s.state, fields.Member("Next")))
		s.state.Rules = append(s.state.Rules, model.ChoiceRule{Test: test, Exit: *exit})
	}
	s.scope.looseEnd = s.scope.looseEnd || len(rules) == 0
	if s.written.Member("Default").Exists() {
		s.state.Exit = s.exit(s.fields, s.target(s.scope, s.state, s.fields.Member("Default")))
	} else {
		s.language.exit(s.fields) // checked, but never taken
		s.noteVariables(s.scope, s.fields.Member("Assign"), !s.state.JSONata)
	}
}

func (s *stateChecker) lowerWait() {
	forms := []string{"Seconds", "SecondsPath", "Timestamp", "TimestampPath"}
	s.atLeastOne(s.written, "a Wait state", forms...)
	if seconds, instant := present(s.fields, forms[:2]...), present(s.fields, forms[2:]...); len(seconds) > 0 && len(instant) > 0 {
		s.atMostOne(s.fields, seconds[0], instant[0])
	}
	s.state.Seconds = s.field(s.fields, "Seconds", numberField)
	s.state.Timestamp = s.field(s.fields, "Timestamp", timestampField)
	s.lowerExit()
}

func (s *stateChecker) lowerParallel() {
	s.lowerArguments()
	for _, branch := range s.fields.Member("Branches").Items() {
		s.lowerBranch(branch)
	}
	s.lowerExit()
	s.lowerRecovery()
}

func (s *stateChecker) lowerBranch(machine doc.Node) {
	inner := &scope{parent: s.state, outer: s.scope}
	s.scope.inner = append(s.scope.inner, inner)
	s.state.Branches = append(s.state.Branches, s.lowerScope(inner, machine))
}
