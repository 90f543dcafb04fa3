package cli

import (
	"context"
	"os/exec"
	"path/filepath"

	"github.com/pith/pith/harness/internal/compare"
	"github.com/pith/pith/harness/internal/result"
	"github.com/pith/pith/harness/internal/run"
)

// compareWithCommitted says how a finished experiment differs from the project's
// results in the working folder. It asks git for them, since an earlier run may
// have replaced the files; without git it must come before this run saves its own.
func compareWithCommitted(ctx context.Context, done run.Finished) (d compare.Difference, found bool) {
	dir := run.Folder(".").Results(done.Name)
	committed, err := result.LoadWith(func(path string) ([]byte, error) {
		return exec.CommandContext(ctx, "git", "cat-file", "blob", "HEAD:./"+filepath.ToSlash(path)).Output()
	}, dir)
	if err != nil && exec.CommandContext(ctx, "git", "cat-file", "-e", "HEAD:./results").Run() != nil {
		committed, err = result.Load(dir)
	}
	if err != nil || len(committed.Table.Gaps()) > 0 {
		return compare.Difference{}, false
	}
	return compare.Runs(committed.Result, done.Result), true
}
