package picture

import (
	"slices"
	"strings"
)

// letters counts as a spreadsheet's columns do.
func letters(n int64) string {
	if n <= 0 {
		return ""
	}
	return letters((n-1)/26) + string(rune('A'+(n-1)%26))
}

func readLetters(text string) (n int64) {
	for _, c := range text {
		n = min(n*26+int64(c-'A'+1), maxWhole+1)
	}
	return n
}

const maxRoman = 1_000_000

type numeral struct {
	text  string
	worth int64
}

var romanNumerals = [...]numeral{
	{"M", 1000}, {"CM", 900}, {"D", 500}, {"CD", 400}, {"C", 100}, {"XC", 90}, {"L", 50},
	{"XL", 40}, {"X", 10}, {"IX", 9}, {"V", 5}, {"IV", 4}, {"I", 1},
}

func roman(n int64) string {
	var text strings.Builder
	for _, numeral := range romanNumerals {
		for ; n >= numeral.worth; n -= numeral.worth {
			text.WriteString(numeral.text)
		}
	}
	return text.String()
}

func readRoman(text string) (n int64) {
	for _, numeral := range romanNumerals {
		for ; strings.HasPrefix(text, numeral.text); text = text[len(numeral.text):] {
			n += numeral.worth
		}
	}
	return n
}

// numberWords are in descending order.
var numberWords = [...]struct {
	cardinal, ordinal string
	worth             int64
}{
	{"Trillion", "Trillionth", 1e12}, {"Billion", "Billionth", 1e9}, {"Million", "Millionth", 1e6},
	{"Thousand", "Thousandth", 1000}, {"Hundred", "Hundredth", 100},
	{"Ninety", "Ninetieth", 90}, {"Eighty", "Eightieth", 80}, {"Seventy", "Seventieth", 70}, {"Sixty", "Sixtieth", 60},
	{"Fifty", "Fiftieth", 50}, {"Forty", "Fortieth", 40}, {"Thirty", "Thirtieth", 30}, {"Twenty", "Twentieth", 20},
	{"Nineteen", "Nineteenth", 19}, {"Eighteen", "Eighteenth", 18}, {"Seventeen", "Seventeenth", 17},
	{"Sixteen", "Sixteenth", 16}, {"Fifteen", "Fifteenth", 15}, {"Fourteen", "Fourteenth", 14},
	{"Thirteen", "Thirteenth", 13}, {"Twelve", "Twelfth", 12}, {"Eleven", "Eleventh", 11}, {"Ten", "Tenth", 10},
	{"Nine", "Ninth", 9}, {"Eight", "Eighth", 8}, {"Seven", "Seventh", 7}, {"Six", "Sixth", 6}, {"Five", "Fifth", 5},
	{"Four", "Fourth", 4}, {"Three", "Third", 3}, {"Two", "Second", 2}, {"One", "First", 1}, {"Zero", "Zeroth", 0},
}

// words spells a number that is not negative, in title case.
func words(n int64, ordinal bool) string {
	i := 0
	for numberWords[i].worth > n {
		i++
	}
	word, count, rest := numberWords[i], "", n-numberWords[i].worth
	if word.worth >= 100 {
		count, rest = words(n/word.worth, false)+" ", n%word.worth
	}
	joint := ", "
	switch {
	case rest == 0 && ordinal:
		return count + word.ordinal
	case rest == 0:
		return count + word.cardinal
	case word.worth < 100:
		joint = "-"
	case rest < 100:
		joint = " and "
	}
	return count + word.cardinal + joint + words(rest, ordinal)
}

// readWords accepts what words writes below 1e15, in any case, and with or without its commas, hyphens and "and".
func readWords(text string) (int64, bool) {
	given := bareWords(text)
	var n int64
	for _, name := range given {
		if n >= 1e15 {
			return 0, false
		}
		for _, word := range numberWords {
			switch {
			case !strings.EqualFold(name, word.cardinal) && !strings.EqualFold(name, word.ordinal):
			case word.worth < 100:
				n += word.worth
			default:
				n += n % 1000 * (word.worth - 1)
			}
		}
	}
	return n, slices.Equal(given, bareWords(words(n, false))) || slices.Equal(given, bareWords(words(n, true)))
}

func bareWords(text string) []string {
	return strings.Split(strings.NewReplacer(", ", " ", " and ", " ", "-", " ").Replace(strings.ToLower(text)), " ")
}
