//go:build !unix

package main

import (
	"errors"
	"runtime"
	"syscall"
)

func surviveClosedPipe() {}

func isClosedPipe(err error) bool {
	const errorBrokenPipe, errorNoData = syscall.Errno(109), syscall.Errno(232)
	return runtime.GOOS == "windows" && (errors.Is(err, errorBrokenPipe) || errors.Is(err, errorNoData))
}
