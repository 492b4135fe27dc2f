package exporter

// In returns Files whose names are relative to dir, under the same lock. It is for records that
// a setting keeps in a folder outside the store.
func (f *Files) In(dir string) *Files { return &Files{dir} }
