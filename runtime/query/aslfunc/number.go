package aslfunc

import (
	"context"
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/jarengen/jarengen/runtime/query/chance"
	"github.com/jarengen/jarengen/runtime/value"
)

// ParseNumber returns the number that a setting spells as JSON does, or an absent value.
func ParseNumber(text string) value.Value {
	if number, err := value.Parse(text); err == nil && number.Kind() == value.KindNumber {
		return number
	}
	return value.Value{}
}

// MathAdd adds two numbers, each rounded first.
func MathAdd(a, b value.Value) (float64, error) {
	args := Arguments{Of: "MathAdd"}
	operand := func(position int, v value.Value) int64 {
		n := args.integer(position, v)
		args.Want(math.MinInt32 <= n && n <= math.MaxInt32, position, "within 32 bits", v)
		return n
	}
	sum := operand(1, a) + operand(2, b)
	return float64(sum), args.Err
}

// MathRandom draws an integer from first up to, but not including, end.
func MathRandom(ctx context.Context, first, end value.Value, seed ...value.Value) (float64, error) {
	const exact = 1 << 53
	args := Arguments{Of: "MathRandom"}
	from, to := args.integer(1, first), args.integer(2, end)
	args.Want(from >= -exact, 1, "within 53 bits", first)
	args.Want(to <= exact, 2, "within 53 bits", end)
	args.Want(from < to, 2, "greater than argument 1", end)
	var source rand.Source = chance.From(ctx)
	if len(seed) > 0 {
		source = rand.NewPCG(uint64(args.integer(3, seed[0])), 0)
	}
	if args.Err != nil {
		return 0, args.Err
	}
	return float64(from + rand.New(source).Int64N(to-from)), nil
}

// UUID draws one of version 4.
func UUID(ctx context.Context) string {
	var id [16]byte
	source := chance.From(ctx)
	binary.BigEndian.PutUint64(id[:8], source.Uint64())
	binary.BigEndian.PutUint64(id[8:], source.Uint64())
	id[6], id[8] = id[6]&0x0f|0x40, id[8]&0x3f|0x80
	return fmt.Sprintf("%x-%x-%x-%x-%x", id[:4], id[4:6], id[6:8], id[8:10], id[10:])
}
