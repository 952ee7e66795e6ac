package picture_test

import (
	"context"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jarengen/jarengen/runtime/query/chance"
	"github.com/jarengen/jarengen/runtime/query/jsonata/picture"
	"github.com/jarengen/jarengen/runtime/value"
)

const undefined = ""

type clock struct{ rand.Source }

func (clock) Now() time.Time { return time.UnixMilli(1704423845067) }

// evaluate makes a call whose arguments are JSON, with null for undefined.
func evaluate(ctx context.Context, call string) (value.Value, error) {
	ctx = context.WithValue(ctx, chance.Key{}, clock{})
	name, list, _ := strings.Cut(strings.TrimSuffix(call, ")"), "(")
	var args [3]value.Value
	for i, arg := range value.MustParse("[" + list + "]").Items() {
		if !arg.IsNull() {
			args[i] = arg
		}
	}
	switch name {
	case "formatNumber":
		return picture.FormatNumber(ctx, args[0], args[1], args[2])
	case "formatBase":
		return picture.FormatBase(ctx, args[0], args[1])
	case "formatInteger":
		return picture.FormatInteger(ctx, args[0], args[1])
	case "parseInteger":
		return picture.ParseInteger(ctx, args[0], args[1])
	case "fromMillis":
		return picture.FromMillis(ctx, args[0], args[1], args[2])
	case "toMillis":
		return picture.ToMillis(ctx, args[0], args[1])
	case "now":
		return picture.Now(ctx, args[0], args[1])
	default:
		return picture.Millis(ctx)
	}
}

func TestCalls(t *testing.T) {
	for _, c := range []struct{ call, want, fails string }{
		{call: `formatNumber(1234.5678, "#,##0.00")`, want: `"1,234.57"`},
		{call: `formatNumber(-0.001, "#,##0.00")`, want: `"-0.00"`},
		{call: `formatNumber(2.675, "0.00")`, want: `"2.68"`},
		{call: `formatNumber(1.025, "0.00")`, want: `"1.02"`},
		{call: `formatNumber(562949953421312.125, "0.00")`, want: `"562949953421312.13"`},
		{call: `formatNumber(12, "#.##")`, want: `"12.0"`},
		{call: `formatNumber(0.5, "#")`, want: `"0"`},
		{call: `formatNumber(-5, "$0.00;(0)")`, want: `"(5)"`},
		{call: `formatNumber(0.07, "0.0%")`, want: `"7.0%"`},
		{call: `formatNumber(12345678, "#,##,##0")`, want: `"123,45,678"`},
		{call: `formatNumber(0.00234, "00.0e00 m")`, want: `"23.4e-04 m"`},
		{call: `formatNumber(10, "0.0e0")`, want: `"10.0e0"`},
		{call: `formatNumber(1234.5, "#.##0,00", {"decimal-separator": ",", "grouping-separator": "."})`, want: `"1.234,50"`},
		{call: `formatNumber(12.5, "٠٠٠.٠", {"zero-digit": "٠"})`, want: `"٠١٢.٥"`},
		{call: `formatNumber(null, "0.0.0")`, want: undefined},
		{call: `formatNumber(1, "0.0.0")`, fails: "D3081"},
		{call: `formatNumber(1, "0;0;0")`, fails: "D3080"},
		{call: `formatNumber(1, "0 0")`, fails: "D3086"},
		{call: `formatBase(-255.5, 16)`, want: `"-100"`},
		{call: `formatBase(1, 37)`, fails: "D3100"},
		{call: `formatInteger(-1234567.5, "#,##0")`, want: `"-1,234,568"`},
		{call: `formatInteger(112, "0000;o")`, want: `"0112th"`},
		{call: `formatInteger(22, "1;o")`, want: `"22nd"`},
		{call: `formatInteger(1234, "0-00-0")`, want: `"1-23-4"`},
		{call: `formatInteger(704, "a")`, want: `"aab"`},
		{call: `formatInteger(2949, "I")`, want: `"MMCMXLIX"`},
		{call: `formatInteger(3000412, "w")`, want: `"three million, four hundred and twelve"`},
		{call: `formatInteger(1040, "Ww;o")`, want: `"One Thousand and Fortieth"`},
		{call: `formatInteger(1, "#")`, fails: "D3130"},
		{call: `parseInteger("-12,345 kg", "#,##0")`, want: `-12345`},
		{call: `parseInteger("23rd", "0;o")`, want: `23`},
		{call: `parseInteger("mmcmxlix", "i")`, want: `2949`},
		{call: `parseInteger("AAB", "A")`, want: `704`},
		{call: `parseInteger("Three million, four hundred and twelfth", "w")`, want: `3000412`},
		{call: `fromMillis(-1)`, want: `"1969-12-31T23:59:59.999Z"`},
		{call: `fromMillis(1704423845067, null, "+0530")`, want: `"2024-01-05T08:34:05.067+05:30"`},
		{call: `fromMillis(1704423845067, "[FNn,*-3] [D1o] [MN] [Y01], [h]:[m] [PN] [z0]", "-0500")`, want: `"Thu 4th JANUARY 24, 10:04 PM GMT-5"`},
		{call: `fromMillis(1672531200000, "[[[X]-[W]-[F1]]] [xNn] [w] [d001] [YI]")`, want: `"[2022-52-7] December 5 001 MMXXIII"`},
		{call: `fromMillis(0, "[Y")`, fails: "D3135"},
		{call: `fromMillis(0, "[YN]")`, fails: "D3133"},
		{call: `toMillis("2031")`, want: `1924992000000`},
		{call: `toMillis("2031-02-30T24:00:00-0130")`, want: `1930267800000`},
		{call: `toMillis("2031-05-06T07:08:09.12345Z")`, want: `1935817689123`},
		{call: `toMillis("2031-05-06 07:08")`, fails: "D3110"},
		{call: `toMillis("20310506", "[Y0001][M01][D01]")`, want: `1935792000000`},
		{call: `toMillis("2031-5-6", "[Y0001]-[M01]-[D01]")`, want: undefined},
		{call: `toMillis("6th May 2031 12:05 am +02:00", "[D1o] [MNn] [Y] [h]:[m] [P] [Z]")`, want: `1935785100000`},
		{call: `toMillis("2031/126", "[Y]/[d]")`, want: `1935792000000`},
		{call: `toMillis("13:45", "[H]:[m]")`, want: `1704462300000`},
		{call: `toMillis("2031 6", "[Y] [D]")`, fails: "D3136"},
		{call: `millis()`, want: `1704423845067`},
		{call: `now()`, want: `"2024-01-05T03:04:05.067Z"`},
		{call: `now("[H01][m]", "+0100")`, want: `"0404"`},

		// JSONata 2.0.6 never returns from these.
		{call: `formatNumber(0, "0.0e0")`, want: `"0.0e0"`},
		{call: `formatNumber(-250, "0.0e0")`, want: `"-2.5e2"`},

		// It garbles these.
		{call: `formatNumber(1234, "#,##,##0")`, fails: "irregular grouping"},
		{call: `formatInteger(0, "#,##,##0;o")`, fails: "irregular grouping"},
		{call: `formatNumber(1e21, "0")`, fails: "not below 1e21"},
		{call: `formatNumber(1, "0.00,0")`, fails: "grouping in the fraction"},
		{call: `formatBase(1e19, 3)`, fails: "beyond 2^53"},
		{call: `parseInteger("tea", "0")`, fails: "not an integer"},
		{call: `parseInteger("1 234", "# ##0")`, fails: "not an integer"},
		{call: `fromMillis(0, null, "+05:30")`, fails: "±HHMM"},
		{call: `fromMillis(0, null, "-0330")`, fails: "west of UTC"},
		{call: `fromMillis(9e15)`, fails: "100 million days"},
		{call: `toMillis("2031-13-01")`, fails: "D3110"},
		{call: `toMillis("2031 Mai", "[Y] [MNn]")`, fails: `"Mai" as the component [M]`},
	} {
		got, err := evaluate(t.Context(), c.call)
		switch {
		case c.fails != "":
			require.ErrorContains(t, err, c.fails, c.call)
		case c.want == undefined:
			require.NoError(t, err, c.call)
			assert.False(t, got.Exists(), c.call)
		default:
			require.NoError(t, err, c.call)
			assert.Equal(t, c.want, got.String(), c.call)
		}
	}
}

func TestIntegersAreReadAsWritten(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for text, limit := range map[string]int64{"#,##0;o": 1e15, "w": 1e15, "Ww;o": 1e7, "A": 1e15, "i": 5000} {
		for range 200 {
			n := value.Int(random.Int64N(limit))
			written, err := picture.FormatInteger(t.Context(), n, value.String(text))
			require.NoError(t, err)
			read, err := picture.ParseInteger(t.Context(), written, value.String(text))
			require.NoError(t, err)
			require.Equal(t, n.String(), read.String(), written)
		}
	}
}
