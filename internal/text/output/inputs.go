package output

import "math/bits"

// A line's inputs to the model are numbers below InputCount: its own traits, those of the lines
// around it, and where it stands in the output.
const (
	ownTraits = iota * int(traitCount)
	traitsAbove
	traitsBelow
	traitsFurtherAbove
	traitsFurtherBelow
	firstMeasure
)

// Each measure is a count, told to the model by its number of binary digits.
const (
	linesToEnd = firstMeasure + iota*measureSteps
	linesFromStart
	sameShape
	sameOpening
	placeInRun
	alarmsBefore
	alarmsAfter
	linesSinceAlarm
	linesToAlarm
	badExitsBefore
	linesToBadExit
	linesToGoodExit

	// InputCount is the number of the model's inputs.
	InputCount
)

const (
	measureSteps = 11
	// reach is how many lines count as further above or below.
	reach = 4
	// telling are the traits of farther lines that matter.
	telling = alarms | 1<<saysExpected | 1<<saysWarning | 1<<saysPassed | 1<<saysProgress | 1<<saysSkipped |
		1<<alarmLabel | 1<<countsAlarms | 1<<place | 1<<frame | 1<<excerpt | 1<<numbered | 1<<prompt |
		1<<banner | 1<<red
)

// ahead is what follows a line.
type ahead struct{ alarms, toAlarm, toBadExit, toGoodExit int }

func (t traits) alarming() bool {
	return t&(alarms|1<<saysCannot) != 0 && t&(scenery|1<<saysWarning|1<<saysPassed|1<<exitsBadly) == 0
}

// EachInput calls use with the inputs of every line in turn. use must not keep the slice.
func EachInput(lines []Line, use func(line int, inputs []uint16)) {
	const never = 1 << 30
	shapes, openings := make(map[uint64]int, len(lines)), make(map[uint64]int, len(lines))
	aheads := make([]ahead, len(lines))
	next := ahead{toAlarm: never, toBadExit: never, toGoodExit: never}
	for i := len(lines) - 1; i >= 0; i-- {
		shapes[lines[i].shape]++
		openings[lines[i].opening]++
		aheads[i] = next
		next.toAlarm, next.toBadExit, next.toGoodExit = next.toAlarm+1, next.toBadExit+1, next.toGoodExit+1
		switch t := lines[i].traits; {
		case t.has(exitsBadly):
			next.toBadExit, next.toGoodExit = 0, never
		case t.has(exitsWell):
			next.toBadExit, next.toGoodExit = never, 0
		case t.alarming():
			next.alarms, next.toAlarm = next.alarms+1, 0
		}
	}
	var inputs []uint16
	addTraits := func(first, from, to int, mask traits) {
		var union traits
		for _, line := range lines[min(max(from, 0), len(lines)):min(max(to, 0), len(lines))] {
			union |= line.traits & mask
		}
		for ; union != 0; union &= union - 1 {
			inputs = append(inputs, uint16(first+bits.TrailingZeros64(uint64(union))))
		}
	}
	measure := func(first, count int) {
		if count < never {
			inputs = append(inputs, uint16(first+min(bits.Len(uint(count)), measureSteps-1)))
		}
	}
	alarmsSeen, badExits, run, sinceAlarm := 0, 0, 0, never
	for i, line := range lines {
		inputs = inputs[:0]
		addTraits(ownTraits, i, i+1, ^traits(0))
		addTraits(traitsAbove, i-1, i, ^traits(0))
		addTraits(traitsBelow, i+1, i+2, ^traits(0))
		addTraits(traitsFurtherAbove, i-1-reach, i-1, telling)
		addTraits(traitsFurtherBelow, i+2, i+2+reach, telling)
		measure(linesToEnd, len(lines)-1-i)
		measure(linesFromStart, min(i, 4))
		measure(sameShape, shapes[line.shape]-1)
		measure(sameOpening, openings[line.opening]-1)
		run++
		if i == 0 || line.opening != lines[i-1].opening {
			run = 0
		}
		measure(placeInRun, run)
		measure(alarmsBefore, alarmsSeen)
		measure(alarmsAfter, aheads[i].alarms)
		measure(linesSinceAlarm, sinceAlarm)
		measure(linesToAlarm, aheads[i].toAlarm)
		measure(badExitsBefore, min(badExits, 2))
		measure(linesToBadExit, aheads[i].toBadExit)
		measure(linesToGoodExit, aheads[i].toGoodExit)
		use(i, inputs)
		sinceAlarm++
		if line.has(exitsBadly) {
			badExits++
		} else if line.alarming() {
			alarmsSeen, sinceAlarm = alarmsSeen+1, 0
		}
	}
}
