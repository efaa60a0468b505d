//go:build !linux

package budget

// systemLimits returns nothing: only Linux is asked for its limits.
func systemLimits() []uint64 { return nil }
