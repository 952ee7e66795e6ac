package temporal

import (
	"math"
	"time"

	sdk "go.temporal.io/sdk/workflow"
)

// alarm is the one Temporal timer of an execution.
type alarm struct {
	timer  sdk.Future // nil if none is set
	cancel sdk.CancelFunc
	at     float64
}

func (a *alarm) rang() bool { return a.timer != nil && a.timer.IsReady() }

// set wakes the execution at this time or sooner, or never if it is infinite.
// A timer that is too early stays, which spares the history two events for each token's heartbeat.
func (a *alarm) set(ctx sdk.Context, at float64, now int64) {
	never := math.IsInf(at, 1)
	if a.timer != nil && (a.rang() || at < a.at || never) {
		a.cancel()
		a.timer = nil
	}
	if a.timer == nil && !never {
		delay := min(max(math.Ceil(at-float64(now)), 1), float64(forever.Milliseconds()))
		ctx, a.cancel = sdk.WithCancel(ctx)
		a.timer, a.at = sdk.NewTimer(ctx, time.Duration(delay)*time.Millisecond), at
	}
}
