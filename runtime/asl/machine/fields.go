package machine

import (
	"context"
	"math"
	"strconv"
	"strings"

	"github.com/jarengen/jarengen/runtime/query/aslfunc"
	"github.com/jarengen/jarengen/runtime/value"
)

// evaluate runs a query in the scope that is open.
func (r *run) evaluate(ctx context.Context, t *thread, query Query) (value.Value, *failure) {
	result, err := query(ctx, &r.scope)
	if err == nil {
		result, err = value.Storable(result)
	}
	if err != nil {
		return result, r.queryFailure(ctx, t, err)
	}
	return result, nil
}

func (r *run) field(ctx context.Context, t *thread, name string, query Query) (value.Value, *failure) {
	return r.evaluate(r.scope.open(ctx, t, purpose(name), t.began), t, query)
}

func (r *run) unfit(t *thread, field, want string, got value.Value) *failure {
	const shown = 80
	if got.Size() > shown {
		return r.badData(t, "%s of state %q must be %s, not %s", field, r.States[t.state].Name, want, got.Kind())
	}
	return r.badData(t, "%s of state %q must be %s, not %s", field, r.States[t.state].Name, want, got)
}

// number evaluates a numeric field, which is 0 if the state has none. In JSONPath, digits in a string will do.
func (r *run) number(ctx context.Context, t *thread, field string, query Query, want string, fits func(float64) bool) (float64, *failure) {
	if query == nil {
		return 0, nil
	}
	v, failure := r.field(ctx, t, field, query)
	if failure != nil {
		return 0, failure
	}
	number, ok := v.Float()
	if digits, isText := v.Text(); isText && !r.States[t.state].JSONata && strings.Trim(digits, "0123456789.") == "" {
		var err error
		number, err = strconv.ParseFloat(digits, 64)
		ok = err == nil
	}
	if !ok || !fits(number) {
		return 0, r.unfit(t, field, want, v)
	}
	return number, nil
}

// count evaluates a field that is a whole number from 0 or 1.
func (r *run) count(ctx context.Context, t *thread, field string, query Query, least int) (float64, *failure) {
	most := 99_999_999.0
	if field == "MaxItems" {
		most++
	}
	want := [...]string{"an integer from 0 to 99999999", "an integer from 1 to 99999999"}[least]
	return r.number(ctx, t, field, query, want, func(n float64) bool { return n == math.Trunc(n) && n >= float64(least) && n <= most })
}

// text evaluates a field that is a string, or absent if the state has none.
func (r *run) text(ctx context.Context, t *thread, field string, query Query) (value.Value, *failure) {
	if query == nil {
		return value.Value{}, nil
	}
	v, failure := r.field(ctx, t, field, query)
	if failure == nil && v.Kind() != value.KindString {
		failure = r.unfit(t, field, "a string", v)
	}
	return v, failure
}

// instant evaluates a Wait's Timestamp to milliseconds.
func (r *run) instant(ctx context.Context, t *thread, query Query) (float64, *failure) {
	v, failure := r.field(ctx, t, "Timestamp", query)
	if failure != nil {
		return 0, failure
	}
	at, ok := aslfunc.ParseTimestamp(v)
	if !ok {
		return 0, r.unfit(t, "Timestamp", "an RFC 3339 timestamp", v)
	}
	return float64(at.Unix())*1000 + float64(at.Nanosecond())/1e6, nil
}
