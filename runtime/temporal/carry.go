package temporal

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"encoding/json"

	sdk "go.temporal.io/sdk/workflow"

	"github.com/jarengen/jarengen/runtime/fault"
	"github.com/jarengen/jarengen/runtime/value"
)

// maxCarried still fits maxBlob in base64, beside a failure's text.
const maxCarried = 1280 << 10

// carried is what passes from one execution of a run to the next.
type carried struct {
	State value.Value `json:"state"`
	Inbox inbox       `json:"inbox"`
}

// compress is what lets a large Map fit: its iterations are much alike.
func (c carried) compress() ([]byte, error) {
	var compressed bytes.Buffer
	writer := gzip.NewWriter(&compressed)
	if err := cmp.Or(json.NewEncoder(writer).Encode(c), writer.Close()); err != nil {
		return nil, fault.Wrap(err, fault.TooLarge, "", "the run's state cannot pass to a new Temporal execution")
	}
	if compressed.Len() > maxCarried {
		return nil, fault.New(fault.TooLarge, "", "the run's state and pending events compress to %d bytes, and only %d can pass to a new Temporal execution",
			compressed.Len(), maxCarried)
	}
	return compressed.Bytes(), nil
}

func decompress(compressed []byte) (c carried, err error) {
	reader, err := gzip.NewReader(bytes.NewReader(compressed))
	if err == nil {
		err = json.NewDecoder(reader).Decode(&c)
	}
	if err != nil {
		return carried{}, fault.Wrap(err, fault.BadRun, "", "the state from the run's last execution is malformed")
	}
	return c, nil
}

// extent is the length of a history.
type extent struct{ events, bytes int }

var (
	// stride is where Temporal suggests continuing as new, unless it is set otherwise.
	stride = extent{4 << 10, 4 << 20}
	// brim is short of the 51,200 events and 50 MiB at which Temporal terminates an execution.
	brim = extent{40 << 10, 40 << 20}
)

func historyOf(ctx sdk.Context) extent {
	info := sdk.GetInfo(ctx)
	return extent{info.GetCurrentHistoryLength(), info.GetCurrentHistorySize()}
}

func (e extent) reaches(limit extent) bool { return e.events >= limit.events || e.bytes >= limit.bytes }

func (e extent) plus(more extent) extent { return extent{e.events + more.events, e.bytes + more.bytes} }
