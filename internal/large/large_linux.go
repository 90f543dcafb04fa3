package large

import (
	"fmt"
	"math"
	"os"

	"github.com/KimMachineGun/automemlimit/memlimit"
	"golang.org/x/sys/unix"
)

// Room returns how many bytes may still be allocated: the machine's memory, or what
// is left by ulimit -v, ulimit -d and the control groups of a container or a Slurm job.
// The Go runtime alone takes over a gigabyte of address space.
func Room() int64 { return room(memlimit.FromCgroup) }

func room(cgroupLimit func() (uint64, error)) int64 {
	var mapped, resident, data, other int64 // pages
	if statm, err := os.ReadFile("/proc/self/statm"); err == nil {
		_, _ = fmt.Sscan(string(statm), &mapped, &resident, &other, &other, &other, &data) // zero if unknown
	}
	// The runtime maps memory in steps of 64 MiB, and needs some for itself.
	const reserve = 128 << 20
	bytes := int64(math.MaxInt64)
	var system unix.Sysinfo_t
	if unix.Sysinfo(&system) == nil {
		bytes = int64(system.Totalram) * int64(system.Unit)
	}
	// The group's own count of its use is no guide, as it includes cached files, which give way.
	if limit, err := cgroupLimit(); err == nil && limit < math.MaxInt64 {
		bytes = min(bytes, int64(limit)-resident*int64(os.Getpagesize()))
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
