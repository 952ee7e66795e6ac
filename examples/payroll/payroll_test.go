package main

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jarengen/jarengen/gen/cover"
	"github.com/jarengen/jarengen/runtime/asl"
	"github.com/jarengen/jarengen/runtime/value"
	"github.com/jarengen/jarengen/runtime/workflowtest"
)

func TestPayrollAcrossCrashes(t *testing.T) {
	coverage := cover.New("payroll.asl.yaml")
	coverage.Require(t)
	month := Month{Month: "May", Salaries: []Salary{{"A-1", 100}, {"A-2", 200}}}

	workflowtest.CrashAtEveryWrite(t, func(t *testing.T, host *workflowtest.Host) {
		payroll := NewPayroll(nil, PayrollSettings{Approver: "finance"})
		coverage.Watch(payroll)
		tasks := workflowtest.Script(t, payroll)
		tasks.On("Request approval").Return(nil)
		tasks.On("Transfer").Fail(&asl.Error{Name: "BankBusy"}).Fail(&asl.Error{Name: "AccountClosed"}).Return("sent")
		tasks.On("Send cheque").Return("posted")
		host.Register(payroll)

		began := host.Now()
		run, err := payroll.Start(t.Context(), host, "may", month)
		require.NoError(t, err)
		token := tasks.On("Request approval").Calls()[0].Token
		require.NoError(t, token.SendSuccess(t.Context(), host, value.Null()))
		paid, err := run.Wait(t.Context())
		require.NoError(t, err)
		assert.JSONEq(t, `["sent", "posted"]`, paid.String())
		assert.Equal(t, time.Second, host.Now().Sub(began))
	})
}
