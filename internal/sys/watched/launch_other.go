//go:build unix && !linux && !darwin

package watched

import "errors"

func launchOf(int) (launch, error) { return launch{}, errors.ErrUnsupported }
