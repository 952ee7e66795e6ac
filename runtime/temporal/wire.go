package temporal

import (
	"bytes"
	"encoding/json"
	"errors"
	"time"

	commonpb "go.temporal.io/api/common/v1"
	"go.temporal.io/sdk/converter"
	sdkerrors "go.temporal.io/sdk/temporal"

	"github.com/jarengen/jarengen/runtime/asl/machine"
	"github.com/jarengen/jarengen/runtime/fault"
	"github.com/jarengen/jarengen/runtime/internal/hosted"
	"github.com/jarengen/jarengen/runtime/value"
	"github.com/jarengen/jarengen/runtime/workflow"
)

// Histories hold these names and forms, so runs in flight depend on them.
const (
	eventSignal = "event"
	statusQuery = "status"
	eventQuery  = "event"
	inputMemo   = "inputHash"
	runFailure  = "RunFailed"
	taskFailure = "TaskFailed"
)

const (
	maxPayload = 1 << 20
	// maxBlob is Temporal's limit.blobSize.error, less room for metadata and a codec.
	maxBlob = 2<<20 - 64<<10
)

// beginning is the argument of an execution. It holds all that is left to chance or to settings,
// so that a replay finds it in the history.
type beginning struct {
	RunID       string        `json:"runId"`
	Incarnation string        `json:"incarnation"`
	InputHash   string        `json:"inputHash"`
	Concurrency int           `json:"concurrency"`
	Lease       time.Duration `json:"lease"`

	// Of a run's first execution.
	Input value.Value  `json:"input,omitzero"`
	Seed  machine.Seed `json:"seed,omitzero"`

	// Of the others.
	Created int64  `json:"created,omitempty"`
	Carried []byte `json:"carried,omitempty"`
}

// standing answers the status query. That of a run which has stopped is its execution's result,
// or the detail of its error.
type standing struct {
	Status   workflow.Status `json:"status"`
	State    string          `json:"state"`
	Visit    int64           `json:"visit"`
	Deadline int64           `json:"deadline,omitempty"`
	Pending  int             `json:"pendingEvents,omitempty"`
	Created  int64           `json:"created"`
	Updated  int64           `json:"updated"`

	Result  value.Value         `json:"result,omitzero"`
	Failure *hosted.StoredError `json:"failure,omitempty"`
	Retry   *beginning          `json:"retry,omitempty"` // nil unless it has failed and can go on
}

func (s *standing) active() bool { return s.Status == workflow.Running || s.Status == workflow.Waiting }

// pack writes JSON itself, because Temporal's converter escapes HTML, which can make a payload six times
// as large. The application's payload codecs still apply.
func pack[T any](message T) (converter.RawValue, error) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(message); err != nil {
		return converter.RawValue{}, fault.Wrap(err, fault.TypeMismatch, "", "Temporal can carry only JSON")
	}
	if text.Len() > maxBlob {
		return converter.RawValue{}, fault.New(fault.TooLarge, "", "a message to Temporal has more than %d bytes of JSON", maxBlob)
	}
	metadata := map[string][]byte{converter.MetadataEncoding: []byte(converter.MetadataEncodingJSON)}
	return converter.NewRawValue(&commonpb.Payload{Metadata: metadata, Data: text.Bytes()}), nil
}

func unpack[T any](packed converter.RawValue) (message T, err error) {
	if err := json.Unmarshal(packed.Payload().GetData(), &message); err != nil {
		return message, fault.Wrap(err, fault.BadRun, "", "a message from Temporal is malformed")
	}
	return message, nil
}

// finalError is an error that Temporal does not retry.
func finalError[T any](kind, text string, detail T) error {
	packed, err := pack(detail)
	if err != nil {
		return sdkerrors.NewNonRetryableApplicationError(text, "", err)
	}
	return sdkerrors.NewNonRetryableApplicationError(text, kind, nil, packed)
}

// detailOf reads a [finalError] of this kind.
func detailOf[T any](kind string, err error) (detail T, ok bool) {
	var packed converter.RawValue
	failure, ok := errors.AsType[*sdkerrors.ApplicationError](err)
	if !ok || failure.Type() != kind || failure.Details(&packed) != nil {
		return detail, false
	}
	detail, err = unpack[T](packed)
	return detail, err == nil
}
