// Package heap paces the garbage collector for a process that ends soon.
package heap

import (
	"runtime"
	"runtime/debug"
)

// Room is how far the heap may grow before the first collection, as a value of GOGC.
type Room int

// A search needs less room than a command that holds something of every note.
const (
	ForSearch   Room = 400
	ForAllNotes Room = 1000
)

// PostponeCollection puts off the first garbage collection until ordinary work has ended.
func PostponeCollection(room Room) {
	usual := debug.SetGCPercent(int(room))
	runtime.AddCleanup(new([32]byte), func(usual int) {
		if now := debug.SetGCPercent(usual); now != int(room) { // the command has chosen its own pace
			debug.SetGCPercent(now)
		}
	}, usual)
}
