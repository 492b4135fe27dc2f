// Package seeded runs property tests on the same cases every time.
package seeded

import (
	"math/rand/v2"
	"strconv"
	"testing"

	"pgregory.net/rapid"
)

// Check runs a property on cases drawn from fixed seeds.
func Check(t *testing.T, cases int, property func(*rapid.T)) {
	for i := range cases {
		entropy := make([]byte, 1<<15)
		_, _ = rand.NewChaCha8([32]byte{byte(i), byte(i >> 8)}).Read(entropy) // it never fails
		if !t.Run(strconv.Itoa(i), func(t *testing.T) { rapid.MakeFuzz(property)(t, entropy) }) {
			return
		}
	}
}
