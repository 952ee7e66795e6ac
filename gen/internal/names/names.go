// Package names turns the texts of a document into Go identifiers.
package names

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/jarengen/jarengen/gen/internal/model"
)

// Part spells text as a piece of an identifier: "in-review" gives InReview. It may begin with a
// digit or a letter without case, so it needs a prefix. Different texts may give the same part.
func Part(text string) string {
	var part strings.Builder
	for word := range strings.FieldsFuncSeq(text, isSeparator) {
		first, size := utf8.DecodeRuneInString(word)
		last, _ := utf8.DecodeLastRuneInString(part.String())
		if unicode.IsDigit(last) && unicode.IsDigit(first) {
			part.WriteByte('_')
		}
		part.WriteRune(unicode.ToUpper(first))
		part.WriteString(word[size:])
	}
	if part.Len() == 0 {
		return "X" + hash(text)
	}
	return part.String()
}

func isSeparator(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }

// Exported spells text as an exported identifier.
func Exported(text string) string {
	part := Part(text)
	if first, _ := utf8.DecodeRuneInString(part); !unicode.IsUpper(first) {
		return "X" + part
	}
	return part
}

// Unexported returns an exported identifier with its first letter in lower case.
func Unexported(name string) string {
	first, size := utf8.DecodeRuneInString(name)
	if lower := unicode.ToLower(first); !unicode.IsUpper(lower) {
		return string(lower) + name[size:]
	}
	return "x" + name
}

// Assign gives each distinct text its own exported identifier, whatever the order of texts.
func Assign(texts []string) map[string]string { return Distinct(texts, Exported) }

// Distinct spells each text, and adds a hash of the text to those that would be spelt alike.
// Of these a plain lower-camel-case text keeps its spelling.
func Distinct(texts []string, spell func(string) string) map[string]string {
	names := make(map[string]string, len(texts))
	uses := make(map[string]int, len(texts))
	for _, text := range texts {
		if _, seen := names[text]; !seen {
			names[text] = spell(text)
			uses[names[text]]++
		}
	}
	for text, name := range names {
		if uses[name] > 1 && Unexported(name) != text {
			names[text] = name + "_x" + hash(text)
		}
	}
	return names
}

// Methods names the Go method of each task.
func Methods(tasks []*model.Task) {
	byName := make(map[string]*model.Task, len(tasks))
	texts := make([]string, len(tasks))
	for i, task := range tasks {
		byName[task.Name], texts[i] = task, task.Name
	}
	spell := func(name string) string { return Exported(name) + versionSuffix(byName[name].Version) }
	for name, method := range Distinct(texts, spell) {
		if reservedMethods[method] {
			method += "_x" + hash(name)
		}
		byName[name].Method = method
	}
}

// reservedMethods are the names whose signature go vet insists on.
var reservedMethods = map[string]bool{
	"GobDecode": true, "GobEncode": true, "MarshalJSON": true, "MarshalXML": true, "ReadByte": true,
	"ReadRune": true, "UnmarshalJSON": true, "UnmarshalXML": true, "UnreadByte": true, "UnreadRune": true,
	"WriteByte": true,
}

// versionSuffix differs for any two versions. Letters and digits stand for themselves and a dot
// is an underscore; a version with other characters also gains a hash.
func versionSuffix(version string) string {
	if version == "" {
		return ""
	}
	suffix := "V" + strings.Map(func(r rune) rune {
		if isSeparator(r) {
			return '_'
		}
		return r
	}, version)
	if strings.ContainsFunc(version, func(r rune) bool { return r != '.' && isSeparator(r) }) || strings.Contains(version, ".x") {
		return suffix + "_x" + hash(version)
	}
	return suffix
}

func hash(text string) string {
	sum := sha256.Sum256([]byte(text))
	return fmt.Sprintf("%x", sum[:4])
}
