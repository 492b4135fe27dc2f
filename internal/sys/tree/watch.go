package tree

// Watch holds the stamps of some files and folders, by path, to tell later whether any has changed.
type Watch map[string]uint64

// In place of a stamp, a path may have one of these.
const (
	stampOfNothing = 0
	stampUnknown   = 1 // it counts as changed whatever it is like
)

// Add notes what these paths are like now. They need not exist.
func (w Watch) Add(paths ...string) {
	for _, path := range paths {
		w[path] = stampOf(path)
	}
}

// Unsettle makes a path count as changed.
func (w Watch) Unsettle(path string) { w[path] = stampUnknown }

// HasChanged costs a stat for each path.
func (w Watch) HasChanged() bool {
	for path, was := range w {
		if was == stampUnknown || stampOf(path) != was {
			return true
		}
	}
	return false
}

func stampOf(path string) uint64 {
	file, err := Stat(path)
	switch {
	case err != nil:
		return stampOfNothing
	case file.Recent: // a further change might not show
		return stampUnknown
	}
	return file.Stamp
}
