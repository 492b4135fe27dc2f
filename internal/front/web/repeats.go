package web

import (
	"net/http"
	"slices"
	"sync"
)

// repeats remembers the latest writes that came with an Idempotency-Key, so that a write whose answer was lost can
// be sent again without being made twice.
type repeats struct {
	mu   sync.Mutex
	done []doneWrite
}

type doneWrite struct {
	key    string
	result any
}

// once makes a write that has a key, or gives the result that it had before. A write that failed may be tried again.
func once(write view) view {
	const remembered = 256
	return func(s *site, r *http.Request) (any, error) {
		key := r.Header.Get("Idempotency-Key")
		if key == "" {
			return write(s, r)
		}
		key = r.URL.RequestURI() + " " + key
		// The second try may come while the first is still under way.
		s.repeats.mu.Lock()
		defer s.repeats.mu.Unlock()
		done := s.repeats.done
		if at := slices.IndexFunc(done, func(w doneWrite) bool { return w.key == key }); at >= 0 {
			return done[at].result, nil
		}
		result, err := write(s, r)
		if err == nil {
			done = append(done, doneWrite{key, result})
			s.repeats.done = done[max(0, len(done)-remembered):]
		}
		return result, err
	}
}
