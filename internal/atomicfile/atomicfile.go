// Package atomicfile saves a file whole or not at all.
package atomicfile

import (
	"bufio"
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// Write makes the file at path hold what write produces. If write fails, panics
// or ends its goroutine, or the disk fills, an older file stays as it was.
//
// An older file keeps its permissions, and a new one gets perm less the umask.
// A symbolic link is followed. A pipe or a device is written directly.
func Write(path string, perm fs.FileMode, write func(io.Writer) error) error {
	err := replace(path, perm, write)
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return &fs.PathError{Op: failure.Op, Path: path, Err: failure.Err} // the draft's name would puzzle
	}
	return err
}

// WriteBytes is Write for content that is at hand.
func WriteBytes(path string, perm fs.FileMode, content []byte) error {
	return Write(path, perm, func(w io.Writer) error {
		_, err := w.Write(content)
		return err
	})
}

func replace(path string, perm fs.FileMode, write func(io.Writer) error) error {
	old, err := os.Stat(path)
	if err == nil {
		// A rename would get round the file's own permissions, so they are tried first.
		f, err := os.OpenFile(path, os.O_WRONLY, 0)
		switch {
		case err == nil && !old.Mode().IsRegular():
			return errors.Join(fill(f, write), f.Close())
		case err == nil:
			_ = f.Close() // nothing was written
		case errors.Is(err, fs.ErrPermission) || !old.Mode().IsRegular():
			return err
		}
	} else if !errors.Is(err, fs.ErrNotExist) {
		return err
	}

	path = followLinks(path)
	dir, _ := filepath.Split(path)
	draft, err := os.OpenFile(dir+".bezout-"+rand.Text(), os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
	if err != nil {
		return err
	}
	defer func() { _, _ = draft.Close(), os.Remove(draft.Name()) }() // both fail harmlessly after a success
	if old != nil {
		_ = draft.Chmod(old.Mode().Perm()) // some file systems have no permissions
	}
	if err := fill(draft, write); err != nil {
		return err
	}
	if err := errors.Join(draft.Sync(), draft.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), path)
}

func fill(f *os.File, write func(io.Writer) error) error {
	w := bufio.NewWriter(f)
	if err := write(w); err != nil {
		return err
	}
	return w.Flush()
}

// followLinks also follows a link to a file that does not exist yet, which
// filepath.EvalSymlinks does not. The caller's Stat has ruled out a loop.
func followLinks(path string) string {
	target, err := os.Readlink(path)
	if err != nil {
		return path
	}
	if dir, _ := filepath.Split(path); !filepath.IsAbs(target) {
		target = dir + target // Join would drop a ".." that follows a linked directory
	}
	return followLinks(target)
}
