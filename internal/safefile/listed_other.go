//go:build !unix

package safefile

// ReadListed is Read for a file that a listing has just shown to be regular.
func ReadListed(path string) ([]byte, error) { return Read(path) }
