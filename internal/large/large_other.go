//go:build !linux

package large

import "math"

// Room returns how many bytes may still be allocated; here that is not known.
func Room() int64 { return math.MaxInt64 }

func advise([]byte) {}
