package chart

import (
	"math"
	"time"
)

// Millis returns t as a chart's time: whole milliseconds since 1970.
func Millis(t time.Time) float64 { return float64(t.UnixMilli()) }

// Time returns the first instant whose [Millis] is not before ms, so that a timer is due by then.
// Times more than 285,000 years from 1970 are brought into that range.
func Time(ms float64) time.Time {
	const limit = 1 << 53
	return time.UnixMilli(int64(max(-limit, min(limit, math.Ceil(ms)))))
}
