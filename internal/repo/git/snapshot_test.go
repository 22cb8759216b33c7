package git

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/ascend-opdev/opdev/internal/testing/testrig"
)

func TestAChainOfLinksIsFollowedToItsLimit(t *testing.T) {
	repo := testrig.NewRepo(t)
	repo.Write("0", "kernel")
	for i := range maxLinks + 1 {
		if err := os.Symlink(fmt.Sprint(i), filepath.Join(repo.Dir, fmt.Sprint(i+1))); err != nil {
			t.Fatal(err)
		}
	}
	commit := repo.Commit("links")
	opened, err := Open(repo.Dir, testrig.GitEnv)
	if err != nil {
		t.Fatal(err)
	}
	defer opened.Close()
	deltas, err := opened.Between(nil, commit)
	if err != nil {
		t.Fatal(err)
	}
	if data, err := deltas[0].Head.ReadFile(fmt.Sprint(maxLinks)); string(data) != "kernel" {
		t.Errorf("at the limit: %q, %v", data, err)
	}
	if data, err := deltas[0].Head.ReadFile(fmt.Sprint(maxLinks + 1)); err == nil {
		t.Errorf("past the limit: %q", data)
	}
}
