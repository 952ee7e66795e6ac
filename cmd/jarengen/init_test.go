package main

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestInitNeverOverwrites(t *testing.T) {
	inProject(t, map[string]string{"cart_test.go": "package shop\n\ntype BillInput int\n"})
	assert.Contains(t, expectExit(t, 0, "init"), "wrote order.json\nwrote order.go\nwrote order_test.go\n")
	assert.Contains(t, expectExit(t, 0, "init", "-format=statechart", "ui/door"), "wrote ui/door.json")
	putFile(t, "order.json", "mine")

	for want, args := range map[string][]string{
		"order.json exists already":          {"init"},
		"cart_test.go exists already":        {"init", "cart"},
		"package shop declares BillInput":    {"init", "bill"},
		`"my order" cannot name a document`:  {"init", "my order"},
		`"" cannot name a document`:          {"init", "ui/"},
		"only for the system or processor":   {"init", "order_linux"},
		"Go would take it for a test":        {"init", "a_test"},
		"choose workflow, statechart or asl": {"init", "-format=dag", "other"},
	} {
		assert.Contains(t, expectExit(t, 1, args...), want)
	}
	assert.Equal(t, "mine", fileText(t, "order.json"))
	entries, err := os.ReadDir(".")
	require.NoError(t, err)
	assert.Len(t, entries, 6, "a refusal writes nothing")
}
