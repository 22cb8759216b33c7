package environ

import (
	"fmt"
	"testing"
)

func TestEdits(t *testing.T) {
	env := []string{"P=old", "PATH=/bin", "P=a=b"}
	got := fmt.Sprint(Get(env, "P"), Without(env, "P"), Set(env, "P", "c"), Prepend(env, "PATH", "/x", "/y"), Prepend(nil, "PATH", "/x"), env)
	if want := "a=b[PATH=/bin] [PATH=/bin P=c] [P=old P=a=b PATH=/x:/y:/bin] [PATH=/x] [P=old PATH=/bin P=a=b]"; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}
