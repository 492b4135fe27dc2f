package canvas

import "encoding/json"

// keptAttempt is an Attempt on its way from the hook before a command to the hook after it.
type keptAttempt struct {
	Box, Check, Root, Proof string
	Writes                  int
}

// MarshalJSON lets another process finish the attempt.
func (a Attempt) MarshalJSON() ([]byte, error) {
	return json.Marshal(keptAttempt{a.Box, a.Check, a.root, a.proof, a.writes})
}

// UnmarshalJSON reads what MarshalJSON wrote.
func (a *Attempt) UnmarshalJSON(data []byte) error {
	var kept keptAttempt
	err := json.Unmarshal(data, &kept)
	*a = Attempt{kept.Box, kept.Check, kept.Root, kept.Proof, kept.Writes}
	return err
}
