package testrig

import (
	"os"
	"testing"
)

// Generated checks that a committed file is what the code would generate. With OPDEV_UPDATE set, it writes the file.
func Generated(t testing.TB, name, want string) {
	t.Helper()
	if os.Getenv("OPDEV_UPDATE") != "" {
		if err := os.WriteFile(Source(name), []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if got, _ := os.ReadFile(Source(name)); string(got) != want {
		t.Errorf("%s is out of date; run make docs", name)
	}
}

// Checkout returns this project's own checkout, for reading.
func Checkout(t testing.TB) *Repo { return &Repo{t: t, Dir: Source()} }
