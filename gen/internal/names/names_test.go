package names

import (
	"go/token"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/jarengen/jarengen/gen/internal/model"
)

func TestAnyTextsGetDistinctNamesInAnyOrder(t *testing.T) {
	texts := []string{"in-review", "in_review", "inReview", "InReview", "", " ", "*/", "1st", "状态", "func", "a\nb", "a1-2", "a12"}
	names := Assign(texts)
	seen := map[string]bool{}
	for _, name := range names {
		assert.True(t, token.IsIdentifier(name) && token.IsExported(name), name)
		seen[name] = true
	}
	assert.Len(t, seen, len(texts))
	assert.Equal(t, "InReview", names["inReview"])

	slices.Reverse(texts)
	assert.Equal(t, names, Assign(texts))
}

func TestEachVersionHasItsOwnMethod(t *testing.T) {
	method := func(version string) string {
		task := &model.Task{Name: "charge", Version: version}
		Methods([]*model.Task{task})
		return task.Method
	}
	assert.Equal(t, "Charge", method(""))
	assert.Equal(t, "ChargeV3", method("3"))
	assert.Equal(t, "ChargeV1_10", method("1.10"))

	versions := []string{"1.10", "1-10", "1_10", "1/10", "110", "a", "A", "1.", "1", " 1"}
	seen := map[string]bool{}
	for _, version := range versions {
		assert.True(t, token.IsIdentifier(method(version)))
		seen[method(version)] = true
	}
	assert.Len(t, seen, len(versions))
}
