package machine

import (
	"cmp"
	"context"
	"encoding/base64"
	"strings"
	"time"

	"github.com/jarengen/jarengen/runtime/fault"
	"github.com/jarengen/jarengen/runtime/stepper"
	"github.com/jarengen/jarengen/runtime/value"
)

// A token is the workflow's name, the run's id and a secret, each in base64, with dots between.
var encoding = base64.RawURLEncoding

func (r *run) tokenFor(t *thread) string {
	secret := r.secret(t, "token")
	return encoding.EncodeToString([]byte(r.Name)) + "." + encoding.EncodeToString([]byte(r.id)) + "." + encoding.EncodeToString(secret[:encoding.DecodedLen(secretLength)])
}

// ParseToken returns the run that a token belongs to.
func ParseToken(token string) (workflow, runID string, err error) {
	if parts := strings.SplitN(token, ".", 4); len(parts) == 3 {
		name, nameErr := encoding.DecodeString(parts[0])
		id, idErr := encoding.DecodeString(parts[1])
		if nameErr == nil && idErr == nil {
			return string(name), string(id), nil
		}
	}
	return "", "", fault.New(fault.BadEvent, "", "this is not a task token")
}

type tokenKey struct{}

// TokenOf returns the token of the task with this context, if it has one.
func TokenOf(ctx context.Context) string {
	token, _ := ctx.Value(tokenKey{}).(string)
	return token
}

// issueToken makes a thread's token valid, before the call that hands it out.
func (r *run) issueToken(t *thread, limit time.Duration) {
	t.phase = handing
	if limit > 0 {
		t.expiry = r.time + float64(limit.Milliseconds())
	}
	r.listen(t)
	r.awaitCallback(t)
}

func (r *run) listen(t *thread) {
	if r.tokens == nil {
		r.tokens = map[string]*thread{}
	}
	t.token = r.tokenFor(t)
	r.tokens[t.token] = t
}

func (r *run) awaitCallback(t *thread) {
	wake := t.expiry
	if t.heartbeat > 0 && (wake == 0 || r.time+t.heartbeat < wake) {
		wake = r.time + t.heartbeat
	}
	if wake != 0 {
		r.setTimer(t, wake)
	}
	r.touch(t)
}

const (
	successEvent   = "TaskSuccess"
	failureEvent   = "TaskFailure"
	heartbeatEvent = "TaskHeartbeat"
)

var (
	successShape   = value.NewShape("output", "token")
	failureShape   = value.NewShape("cause", "error", "token")
	heartbeatShape = value.NewShape("token")
)

// Success returns the event that gives a task its result.
func Success(token string, output value.Value) stepper.Event {
	return stepper.Event{Type: successEvent, Payload: successShape.Of(output.OrNull(), value.String(token))}
}

// Failure returns the event that fails a task.
func Failure(token, name, cause string) stepper.Event {
	return stepper.Event{Type: failureEvent, Payload: failureShape.Of(value.String(cause), value.String(name), value.String(token))}
}

// Heartbeat returns the event that tells that a task is alive.
func Heartbeat(token string) stepper.Event {
	return stepper.Event{Type: heartbeatEvent, Payload: heartbeatShape.Of(value.String(token))}
}

func (p *program) Admit(event stepper.Event) error {
	if _, ok := event.Payload.Member("token").Text(); !ok || event.Type != successEvent && event.Type != failureEvent && event.Type != heartbeatEvent {
		return fault.New(fault.BadEvent, "", "a state machine takes only the events of a task token, not %q", event.Type)
	}
	if _, err := value.Storable(event.Payload); err != nil {
		return fault.Wrap(err, fault.NotJSON, "", "the task's output cannot be stored")
	}
	return nil
}

func (r *run) Deliver(_ context.Context, event stepper.Event) (bool, error) {
	token, _ := event.Payload.Member("token").Text()
	t := r.tokens[token]
	if t == nil {
		return false, nil
	}
	switch event.Type {
	case successEvent:
		output, _ := value.Storable(event.Payload.Member("output")) // Admit has checked it
		r.resolve(t, output, nil)
	case failureEvent:
		name, _ := event.Payload.Member("error").Text()
		cause, _ := event.Payload.Member("cause").Text()
		r.resolve(t, value.Value{}, taskFailure(&fault.Named{Name: cmp.Or(name, taskFailed), Cause: cause}))
	default:
		r.awaitCallback(t)
	}
	return true, nil
}
