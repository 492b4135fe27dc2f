// Package heap paces the garbage collector for a process that ends soon.
package heap

import (
	"runtime"
	"runtime/debug"
	"sync/atomic"
)

// Room is how far the heap may grow before the first collection, as a value of GOGC.
type Room int

// A search needs less room than a command that holds something of every note.
const (
	ForSearch   Room = 400
	ForAllNotes Room = 1000
)

var postponed atomic.Bool

// PostponeCollection puts off the first garbage collection until ordinary work has ended.
// Only the first call counts: a second would take the first one's room for the usual pace.
func PostponeCollection(room Room) {
	if postponed.Swap(true) {
		return
	}
	usual := debug.SetGCPercent(int(room))
	runtime.AddCleanup(new([32]byte), func(usual int) {
		if now := debug.SetGCPercent(usual); now != int(room) { // the command has chosen its own pace
			debug.SetGCPercent(now)
		}
	}, usual)
}
