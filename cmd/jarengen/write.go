package main

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/jarengen/jarengen/gen"
)

// writeFiles replaces the files that differ. Each is replaced atomically, and none is until
// all have been written in full beside their places.
func writeFiles(files []gen.File) error {
	type move struct{ from, to string }
	var moves []move
	defer func() {
		for _, m := range moves {
			_ = os.Remove(m.from) // it is gone already if all went well
		}
	}()
	for _, file := range files {
		if existing, err := os.ReadFile(file.Path); err == nil && bytes.Equal(existing, file.Content) {
			continue
		}
		if target, err := filepath.EvalSymlinks(file.Path); err == nil {
			file.Path = target
		}
		// The go command ignores a name that begins with a dot.
		temporary := filepath.Join(filepath.Dir(file.Path), ".jarengen-"+rand.Text())
		moves = append(moves, move{temporary, file.Path})
		if err := stage(temporary, file); err != nil {
			return fmt.Errorf("writing %s: %w", file.Path, err)
		}
	}
	for _, m := range moves {
		if err := os.Rename(m.from, m.to); err != nil {
			return err
		}
	}
	return nil
}

// stage writes a file under a temporary name, with the permissions of the one that it will replace.
func stage(temporary string, file gen.File) error {
	if err := os.MkdirAll(filepath.Dir(temporary), 0o777); err != nil {
		return err
	}
	err := os.WriteFile(temporary, file.Content, 0o666)
	if info, missing := os.Stat(file.Path); missing == nil {
		err = errors.Join(err, os.Chmod(temporary, info.Mode().Perm()))
	}
	return err
}
