//go:build unix

package pgtest

import (
	"errors"
	"os"
	"os/user"
	"strconv"
	"syscall"
)

type account = *syscall.SysProcAttr

// accountOwning returns whom to run Postgres as, which refuses to be root, and gives them the files.
func accountOwning(paths ...string) (account, error) {
	attributes := &syscall.SysProcAttr{Setpgid: true} // out of reach of the terminal's interrupt
	if os.Geteuid() != 0 {
		return attributes, nil
	}
	nobody, err := user.Lookup("nobody")
	if err != nil {
		return nil, err
	}
	uid, uidErr := strconv.Atoi(nobody.Uid)
	gid, gidErr := strconv.Atoi(nobody.Gid)
	err = errors.Join(uidErr, gidErr)
	for _, path := range paths {
		err = errors.Join(err, os.Chown(path, uid, gid))
	}
	attributes.Credential = &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}
	return attributes, err
}

// guard starts a process that removes the cluster if the test dies, which closes its input.
func (c *Cluster) guard() error {
	const script = `read -r _; "$1" stop --pgdata=data --mode=immediate; rm -rf "$2"`
	cmd := c.command("sh", "-c", script, "sh", Program("pg_ctl"), c.dir)
	input, err := cmd.StdinPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	c.release = func() error { return errors.Join(input.Close(), cmd.Wait()) }
	return nil
}
