package sqlstore

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// gate holds each commit of a group with two lanes until it is given its outcome.
type gate struct {
	Database
	*testing.T
	group   *Group
	commits chan heldCommit
	answers chan error
	alone   chan string
}

type heldCommit struct {
	sql     string
	outcome chan error
}

func withGate(t *testing.T, test func(*gate)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		g := &gate{T: t, commits: make(chan heldCommit, 8), answers: make(chan error, 8), alone: make(chan string, 8)}
		g.group = NewGroup(g, 2, func(ctx context.Context, statements []Statement) error {
			held := heldCommit{outcome: make(chan error)}
			for _, statement := range statements {
				held.sql += statement.SQL
			}
			g.commits <- held
			select {
			case err := <-held.outcome:
				return err
			case <-ctx.Done():
				return ctx.Err()
			}
		})
		defer g.group.Close()
		test(g)
	})
}

func (g *gate) Write(_ context.Context, statements []Statement) error {
	g.alone <- statements[0].SQL
	return nil
}

// write starts one write for each letter. A small letter changes one run.
func (g *gate) write(letters string) {
	for _, letter := range letters {
		statement := exec(string(letter))
		if letter >= 'a' {
			statement = mergeable(new(int64), "", statement)
		}
		go func() { g.answers <- g.group.Write(g.Context(), []Statement{statement}) }()
		synctest.Wait()
	}
}

// begun checks which commits have begun since the last call, and returns them.
func (g *gate) begun(want ...string) (commits []heldCommit) {
	g.Helper()
	synctest.Wait()
	var got []string
	for len(g.commits) > 0 {
		commit := <-g.commits
		commits, got = append(commits, commit), append(got, commit.sql)
	}
	require.Equal(g, want, got)
	return commits
}

func TestOnlyRunsOwnWritesOverlap(t *testing.T) {
	withGate(t, func(g *gate) {
		g.write("abcD")
		first := g.begun("a", "b")
		first[0].outcome <- nil
		g.begun()
		first[1].outcome <- nil
		g.begun("cD")
		g.write("efg")
		g.begun()
		assert.Len(g, g.answers, 2, "no write is answered before its commit")
	})
}

func TestACommitBesideAnotherIsAsLarge(t *testing.T) {
	withGate(t, func(g *gate) {
		g.write("Abc")
		g.begun("A")[0].outcome <- nil
		g.begun("bc")
		g.write("d")
		g.begun()
		g.write("e")
		g.begun("de")
	})
}

func TestTheWritesOfAFailedCommitAreRepeatedAlone(t *testing.T) {
	withGate(t, func(g *gate) {
		g.write("Abc")
		g.begun("A")[0].outcome <- nil
		g.begun("bc")[0].outcome <- errors.New("a row is locked")
		assert.ElementsMatch(g, []string{"b", "c"}, []string{<-g.alone, <-g.alone})
		require.NoError(g, errors.Join(<-g.answers, <-g.answers, <-g.answers))
	})
}

func TestClosingAnswersEveryWrite(t *testing.T) {
	withGate(t, func(g *gate) {
		g.write("ABc")
		g.group.Close()
		g.write("d")
		g.begun("A")
		for range 4 {
			require.ErrorIs(g, <-g.answers, ErrClosed)
		}
	})
}
