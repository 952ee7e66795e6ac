package doc

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/jarengen/jarengen/runtime/value"
)

// tagKinds are the kinds that the tags of scalars ask for.
var tagKinds = map[string]value.Kind{
	"!!str": value.KindString, "!!timestamp": value.KindString, "!!merge": value.KindString, "!": value.KindString,
	"!!int": value.KindNumber, "!!float": value.KindNumber, "!!bool": value.KindBool, "!!null": value.KindNull,
}

func knownTag(n *yaml.Node) bool {
	if n.Kind == yaml.ScalarNode {
		return tagKinds[n.Tag] != value.KindAbsent
	}
	return n.Tag == "!" || n.Kind == yaml.MappingNode && n.Tag == "!!map" || n.Kind == yaml.SequenceNode && n.Tag == "!!seq"
}

func tagHint(tag string) string {
	switch {
	case slices.Contains([]string{"!Sub", "!Ref", "!GetAtt", "!Join", "!If", "!ImportValue", "!FindInMap", "!Select"}, tag):
		return "; only CloudFormation resolves it, so write the value, or a ${Name} placeholder in a States Language document"
	case strings.HasPrefix(tag, "!!"):
		return ""
	}
	return `; quote text that begins with "!"`
}

// scalar does not take the library's word for a plain scalar's type, for that keeps
// YAML 1.1's octal numbers and timestamps.
func (c *converter) scalar(n *yaml.Node, p *place) value.Value {
	tagged, want := n.Style&yaml.TaggedStyle != 0 || n.Tag == "!", tagKinds[n.Tag]
	if want == value.KindString && (tagged || n.Style != 0) {
		return value.String(n.Value)
	}
	v, err := plain(n.Value)
	switch kind := v.Kind(); {
	case err != nil:
		c.refuse(p.value, codeNotJSON, "%v; write %q if it is text", err, n.Value)
	case tagged && kind != want:
		c.refuse(p.value, codeNotJSON, "%q does not fit the tag %s", n.Value, n.Tag)
	case !tagged && (kind == value.KindNumber || kind == value.KindBool):
		p.unquoted = n.Value
	}
	return v
}

var (
	decimal   = regexp.MustCompile(`^(?:\+|(-))?(?:(0|[1-9][0-9]*)\.?|(0|[1-9][0-9]*)?(\.[0-9]+))([eE][-+]?[0-9]+)?$`)
	prefixed  = regexp.MustCompile(`^0(x[0-9a-fA-F]+|o[0-7]+)$`)
	grouped   = regexp.MustCompile(`^[-+]?[1-9][0-9]{0,2}(_[0-9]{3})+(\.[0-9]+)?$`)
	notFinite = regexp.MustCompile(`^([-+]?\.(inf|Inf|INF)|\.(nan|NaN|NAN))$`)

	errTooLarge = errors.New("the number is too large")
)

// plain reads unquoted text by YAML 1.2's core schema, but that digits after a leading zero stay text.
func plain(text string) (value.Value, error) {
	switch text {
	case "", "~", "null", "Null", "NULL":
		return value.Null(), nil
	case "true", "True", "TRUE":
		return value.Bool(true), nil
	case "false", "False", "FALSE":
		return value.Bool(false), nil
	}
	if parts := decimal.FindStringSubmatch(text); parts != nil {
		sign, whole, fraction, exponent := parts[1], parts[2]+parts[3], parts[4], parts[5]
		number, err := value.Parse(sign + cmp.Or(whole, "0") + fraction + exponent)
		if err != nil {
			return value.Value{}, errTooLarge
		}
		return number, nil
	}
	switch {
	case prefixed.MatchString(text):
		number, err := strconv.ParseUint(text, 0, 64)
		if err != nil {
			return value.Value{}, errTooLarge
		}
		return value.Uint(number), nil
	case grouped.MatchString(text):
		return value.Value{}, fmt.Errorf("%s is a number only in YAML 1.1: leave out the underscores", text)
	case notFinite.MatchString(text):
		return value.Value{}, fmt.Errorf("a document cannot hold %s, for its numbers are finite", text)
	}
	return value.String(text), nil
}
