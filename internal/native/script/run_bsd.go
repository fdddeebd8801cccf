//go:build unix && !linux

package script

import "syscall"

func diesWithParent() *syscall.SysProcAttr { return nil }
