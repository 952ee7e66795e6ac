package convert

import (
	"encoding/json"

	"github.com/jarengen/jarengen/runtime/value"
)

// Any encodes whatever an interface holds. Only the types that are not usual in one need reflection.
func (e *Encoder) Any(x any) value.Value {
	switch x := x.(type) {
	case nil:
		return value.Null()
	case bool:
		return Bool(x)
	case string:
		return String(x)
	case float64:
		return Float64(x)
	case float32:
		return Float32(x)
	case int:
		return Int(x)
	case int64:
		return Int(x)
	case uint64:
		return Uint(x)
	case value.Value:
		return e.Value(x)
	case []any:
		return e.anySlice(x)
	case map[string]any:
		return e.anyMap(x)
	default:
		return e.JSON(json.Marshal(x))
	}
}

func (e *Encoder) anySlice(x []any) value.Value {
	if x == nil {
		return value.Null()
	}
	if !e.Enter() {
		return e.TooDeep()
	}
	defer e.Leave()
	items := value.NewArrayBuilder(len(x))
	for _, item := range x {
		items.Add(e.Any(item))
	}
	return e.Array(&items)
}

func (e *Encoder) anyMap(x map[string]any) value.Value {
	if x == nil {
		return value.Null()
	}
	if !e.Enter() {
		return e.TooDeep()
	}
	defer e.Leave()
	members := make([]value.Member, 0, len(x))
	for name, item := range x {
		members = append(members, value.Member{Name: name, Value: e.Any(item)})
	}
	return e.Map(members)
}

// ToAny decodes into an empty interface as encoding/json does, except that an integer beyond
// 2^53 is an int64, or failing that a uint64, so that it keeps its digits.
func ToAny[T any](v value.Value, x *T) error {
	if !v.Exists() {
		return errMissing
	}
	*x, _ = native(v).(T) // nil is no T, and leaves the nil T
	return nil
}

func native(v value.Value) any {
	switch v.Kind() {
	case value.KindBool:
		b, _ := v.Bool()
		return b
	case value.KindNumber:
		return nativeNumber(v)
	case value.KindString:
		s, _ := v.Text()
		return s
	case value.KindArray:
		items := make([]any, v.Len())
		for i, item := range v.Items() {
			items[i] = native(item)
		}
		return items
	case value.KindObject:
		members := make(map[string]any, v.Len())
		for name, member := range v.Members() {
			members[name] = native(member)
		}
		return members
	default:
		return nil
	}
}

func nativeNumber(v value.Value) any {
	const maxExact = 1 << 53
	if i, ok := v.Int(); ok {
		if i < -maxExact || i > maxExact {
			return i
		}
	} else if u, ok := v.Uint(); ok {
		return u
	}
	f, _ := v.Float()
	return f
}
