//go:build !unix

package pgtest

import "syscall"

type account = *syscall.SysProcAttr

// On Windows pg_ctl drops an administrator's rights by itself.
func accountOwning(...string) (account, error) { return nil, nil }

// Here nothing removes the cluster of a test that is killed.
func (*Cluster) guard() error { return nil }
