//go:build !linux

package main

import "os"

// peakMemory is only measured on Linux.
func peakMemory(*os.ProcessState) int64 { return 0 }
