package large

import (
	"fmt"
	"math"
	"os"

	"golang.org/x/sys/unix"
)

// Room returns how many bytes may still be allocated: the machine's memory, or
// what ulimit -v and ulimit -d leave. The Go runtime alone takes over a gigabyte
// of address space.
func Room() int64 {
	var mapped, data, other int64 // pages
	if statm, err := os.ReadFile("/proc/self/statm"); err == nil {
		_, _ = fmt.Sscan(string(statm), &mapped, &other, &other, &other, &other, &data) // zero if unknown
	}
	// The runtime maps memory in steps of 64 MiB, and needs some for itself.
	const reserve = 128 << 20
	bytes := int64(math.MaxInt64)
	var system unix.Sysinfo_t
	if unix.Sysinfo(&system) == nil {
		bytes = int64(system.Totalram) * int64(system.Unit)
	}
	for resource, pages := range map[int]int64{unix.RLIMIT_AS: mapped, unix.RLIMIT_DATA: data} {
		var limit unix.Rlimit
		if unix.Getrlimit(resource, &limit) == nil && limit.Cur < math.MaxInt64 {
			bytes = min(bytes, int64(limit.Cur)-pages*int64(os.Getpagesize())-reserve)
		}
	}
	return bytes
}

func advise(memory []byte) {
	_ = unix.Madvise(memory, unix.MADV_HUGEPAGE) // only a hint
}
