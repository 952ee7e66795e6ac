package engine

import (
	"errors"
	"strconv"
	"sync"
	"time"

	"github.com/jarengen/jarengen/runtime/stepper"
	"github.com/jarengen/jarengen/runtime/store"
	"github.com/jarengen/jarengen/runtime/value"
)

// Edits and history are stored as JSON lists of tuples, since a commit costs by the byte. docs/engine.md has their form.

var buffers = sync.Pool{New: func() any { return new([]byte) }}

func encodeTuples[T any](items []T, appendFields func([]byte, T) []byte) string {
	const worthKeeping = 64 << 10
	buffer := buffers.Get().(*[]byte)
	defer buffers.Put(buffer)
	text := appendList((*buffer)[:0], items, func(text []byte, item T) []byte {
		return append(appendFields(append(text, '['), item), ']')
	})
	if cap(text) <= worthKeeping {
		*buffer = text
	}
	return string(text)
}

func appendList[T any](text []byte, items []T, appendItem func([]byte, T) []byte) []byte {
	text = append(text, '[')
	for i, item := range items {
		if i > 0 {
			text = append(text, ',')
		}
		text = appendItem(text, item)
	}
	return append(text, ']')
}

func appendString(text []byte, s string) []byte { return value.String(s).Append(text) }

var errMalformed = errors.New("it is not a list of the right tuples")

func decodeTuples[T any](items []T, text string, decode func(value.Value) (T, bool)) ([]T, error) {
	list, err := value.Parse(text)
	if err != nil {
		return nil, err
	}
	if list.Kind() != value.KindArray {
		return nil, errMalformed
	}
	for _, tuple := range list.Items() {
		item, ok := decode(tuple)
		if !ok {
			return nil, errMalformed
		}
		items = append(items, item)
	}
	return items, nil
}

func encodeEdits(edits []stepper.Edit) string {
	return encodeTuples(edits, func(text []byte, edit stepper.Edit) []byte {
		switch text = appendList(text, edit.Path, appendString); {
		case edit.Copy != nil:
			return appendList(append(text, `,"=",`...), edit.Copy, appendString)
		case edit.Value.Exists():
			return edit.Value.Append(append(text, ','))
		}
		return text
	})
}

// decodeEdits appends to edits.
func decodeEdits(edits []stepper.Edit, text string) ([]stepper.Edit, error) {
	if text == "" {
		return edits, nil
	}
	return decodeTuples(edits, text, func(tuple value.Value) (edit stepper.Edit, ok bool) {
		if edit.Path, ok = pathOf(tuple.Index(0)); ok && tuple.Len() > 2 {
			edit.Copy, ok = pathOf(tuple.Index(2))
		} else {
			edit.Value = tuple.Index(1)
		}
		return edit, ok
	})
}

func pathOf(names value.Value) ([]string, bool) {
	path, ok := make([]string, names.Len()), names.Kind() == value.KindArray
	for i := 0; ok && i < len(path); i++ {
		path[i], ok = names.Index(i).Text()
	}
	return path, ok
}

func encodeHistory(entries ...Entry) string {
	return encodeTuples(entries, func(text []byte, e Entry) []byte {
		text = strconv.AppendInt(text, e.Time.UnixMilli(), 10)
		text = appendString(append(text, ','), string(e.Type))
		text = appendString(append(text, ','), e.State)
		text = strconv.AppendInt(append(text, ','), e.Visit, 10)
		if e.Node == "" && e.Duration == 0 && e.Detail == "" {
			return text
		}
		text = appendString(append(text, ','), e.Node)
		text = strconv.AppendInt(append(text, ','), int64(e.Duration), 10)
		return appendString(append(text, ','), e.Detail)
	})
}

// decodeHistory appends to entries.
func decodeHistory(entries []Entry, commit store.Entry) ([]Entry, error) {
	return decodeTuples(entries, commit.History, func(tuple value.Value) (Entry, bool) {
		ok := true
		number := func(i int) int64 {
			n, is := tuple.Index(i).Int()
			ok = ok && is
			return n
		}
		text := func(i int) string {
			s, is := tuple.Index(i).Text()
			ok = ok && is
			return s
		}
		e := Entry{Time: time.UnixMilli(number(0)), Write: commit.Generation, Type: EntryType(text(1)), State: text(2), Visit: number(3)}
		if tuple.Len() > 4 {
			e.Node, e.Duration, e.Detail = text(4), time.Duration(number(5)), text(6)
		}
		return e, ok
	})
}
