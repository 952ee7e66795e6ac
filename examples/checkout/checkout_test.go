package main

import (
	"errors"
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jarengen/jarengen/gen/cover"
	"github.com/jarengen/jarengen/runtime/engine"
	"github.com/jarengen/jarengen/runtime/store/sqlite"
	"github.com/jarengen/jarengen/runtime/workflow"
	"github.com/jarengen/jarengen/runtime/workflowtest"
)

var coverage = cover.New("checkout.json")

func TestMain(m *testing.M) { cover.Main(m, coverage) }

func newCheckout(options ...workflow.Option) *CheckoutWorkflow {
	checkout := NewCheckout(&Services{Prices: map[string]int{"tea": 900}, CardLimit: 1000}, options...)
	coverage.Watch(checkout)
	return checkout
}

var (
	trustedOrder   = Order{ID: 7, Customer: "shop@example.com", Items: []Item{{"tea", 1}}}
	strangersOrder = Order{ID: 7, Customer: "shop@example.org", Items: []Item{{"tea", 1}}}
)

func TestAnUnansweredReviewIsDeclined(t *testing.T) {
	checkout := newCheckout()
	host := workflowtest.NewHost(t, checkout)
	run, err := checkout.Start(t.Context(), host, "order-7", strangersOrder)
	require.NoError(t, err)

	host.Advance(23 * time.Hour)
	info, err := run.Get(t.Context())
	require.NoError(t, err)
	assert.Equal(t, CheckoutStateReview, info.State)

	receipt, err := run.Wait(t.Context()) // the last hour passes here
	require.NoError(t, err)
	assert.False(t, receipt.Paid)
}

func TestAChargeIsRetried(t *testing.T) {
	checkout := newCheckout(workflow.WithRetry(workflow.Retry{Attempts: 3, Delay: time.Hour}))
	charge := workflowtest.Script(t, checkout).On("charge")
	charge.Fail(errors.New("the bank is down")).Return(Receipt{Paid: true})

	run, err := checkout.Start(t.Context(), workflowtest.NewHost(t, checkout), "order-7", trustedOrder)
	require.NoError(t, err)
	receipt, err := run.Wait(t.Context())
	require.NoError(t, err)
	assert.True(t, receipt.Paid)
	assert.Equal(t, []Charge{{7, 900}, {7, 900}}, workflowtest.Inputs[Charge](charge))
}

func TestAnApprovalSurvivesCrashes(t *testing.T) {
	workflowtest.CrashAtEveryWrite(t, func(t *testing.T, host *workflowtest.Host) {
		checkout := newCheckout()
		host.Register(checkout)
		run, err := checkout.Start(t.Context(), host, "order-7", strangersOrder)
		require.NoError(t, err)
		require.NoError(t, run.SendApprove(t.Context(), Approval{Accept: true}))
	})
}

func TestRefusals(t *testing.T) {
	for note, accept := range map[string]bool{"not approved": false, "over the card's limit": true} {
		synctest.Test(t, func(t *testing.T) {
			checkout, order := newCheckout(), strangersOrder
			order.Items = []Item{{"tea", 2}}
			run, err := checkout.Start(t.Context(), workflowtest.NewHost(t, checkout), "order-7", order)
			require.NoError(t, err)
			require.NoError(t, run.SendApprove(t.Context(), Approval{Accept: accept}))
			receipt, err := run.Wait(t.Context())
			require.NoError(t, err)
			assert.Contains(t, receipt.Note, note)
		})
	}
}

func TestADayOnTheEngine(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store, err := sqlite.Open(filepath.Join(t.TempDir(), "runs.db"))
		require.NoError(t, err)
		checkout := newCheckout()
		eng, err := engine.Config{Poll: time.Hour, Lease: time.Hour}.New(store, checkout)
		require.NoError(t, err)
		defer func() { assert.NoError(t, errors.Join(eng.Shutdown(t.Context()), store.Close())) }()

		began := time.Now()
		run, err := checkout.Start(t.Context(), eng, "order-7", strangersOrder)
		require.NoError(t, err)
		receipt, err := run.Wait(t.Context())
		require.NoError(t, err)
		assert.False(t, receipt.Paid)
		assert.Equal(t, 24*time.Hour, time.Since(began).Round(time.Second))
	})
}
