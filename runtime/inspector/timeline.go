package inspector

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	"github.com/jarengen/jarengen/runtime/engine"
	"github.com/jarengen/jarengen/runtime/graph"
)

const (
	entriesPerPage = 100
	writesPerRead  = 16
	writesPerPage  = 1024 // a write need not have any entry
)

// position is that of an entry in a run's history: a write, and an entry of that. Both count from 1.
type position struct{ write, entry int64 }

type timelineEntry struct {
	engine.Entry
	Tone   string // a status, for its color
	Remark *excerpt
}

// addTimeline adds entries from this one back. Zero stands for the last write, or the last entry.
func (p *runPage) addTimeline(ctx context.Context, newest position) error {
	timeline := &p.Timeline
	if newest != (position{}) {
		timeline.First = p.Self
	}
	last := min(cmp.Or(newest.write, p.Writes), p.Writes)
	for to := last; to > 0; to -= writesPerRead {
		if last-to >= writesPerPage {
			timeline.Next = p.Self.withNumber("write", to)
			return nil
		}
		entries, err := p.History(ctx, max(to-writesPerRead+1, 1), to)
		if err != nil {
			return err
		}
		for i, at := range slices.Backward(positions(entries)) {
			switch {
			case at.write == newest.write && newest.entry != 0 && at.entry > newest.entry:
			case len(timeline.Items) == entriesPerPage:
				timeline.Next = p.Self.withNumber("write", at.write).withNumber("entry", at.entry)
				return nil
			default:
				remark := p.text(entries[i].Detail, "detail", strconv.FormatInt(at.write, 10), strconv.FormatInt(at.entry, 10))
				timeline.Items = append(timeline.Items, timelineEntry{entries[i], toneOf(entries[i]), remark})
			}
		}
	}
	return nil
}

func positions(entries []engine.Entry) []position {
	all := make([]position, len(entries))
	for i, entry := range entries {
		if all[i] = (position{entry.Write, 1}); i > 0 && all[i-1].write == entry.Write {
			all[i].entry += all[i-1].entry
		}
	}
	return all
}

func toneOf(entry engine.Entry) string {
	switch settled := entry.Type == engine.NodeSettled; {
	case entry.Type == engine.Failed, entry.Type == engine.AttemptFailed, settled && entry.Detail == string(graph.Failed):
		return "failed"
	case entry.Type == engine.Done, settled && entry.Detail == string(graph.OK):
		return "done"
	case entry.Type == engine.EventHandled, entry.Type == engine.TimerFired:
		return "waiting"
	case entry.Type == engine.Started, entry.Type == engine.Imported, entry.Type == engine.Retried:
		return "running"
	}
	return "canceled"
}
