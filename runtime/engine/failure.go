package engine

import (
	"encoding/json"
	"fmt"

	"github.com/jarengen/jarengen/runtime/internal/hosted"
	"github.com/jarengen/jarengen/runtime/store"
)

func encodeFailure(err error) string {
	text, _ := json.Marshal(hosted.Store(err)) // strings always can be
	return string(text)
}

func failed(run *store.Run) error { return hosted.Failed(run.Key, decodeFailure(run)) }

func decodeFailure(run *store.Run) error {
	var f hosted.StoredError
	if err := json.Unmarshal([]byte(run.Outcome), &f); err != nil {
		return corrupt(run, fmt.Errorf("its failure: %w", err))
	}
	return &f
}
