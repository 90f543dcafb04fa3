package large

import (
	"testing"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

func TestRoomHeedsTheControlGroup(t *testing.T) {
	const limit = 256 << 20
	if left := room(memlimit.Limit(limit)); left >= limit || left < limit/2 {
		t.Errorf("a limit of %d leaves %d", limit, left)
	}
	if left := room(func() (uint64, error) { return 0, memlimit.ErrNoLimit }); left <= limit {
		t.Errorf("no limit leaves only %d", left)
	}
}
