package launch

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestIn(t *testing.T) {
	const text = `#define RUN(k) k<<<8, nullptr, s>>>(x)
#define OTHER(k) k(x)
// commented<<<1>>>(x);
void f() {
  if (a < b) plain<half, Pair<int, int>><<<8, nullptr, s>>>(x);
  OTHER(add); RUN(add);
#ifdef __CCE_AICORE__
  EXEC_KERNEL_CMD(add, 8, x);
#else
  ACLRT_LAUNCH_KERNEL(add)(8, s, x);
#endif
}`
	var got []string
	for _, found := range In(text) {
		got = append(got, fmt.Sprint(found.Line, " ", found.Kernel, " ", found.Guard.Line))
	}
	if diff := cmp.Diff([]string{"5 plain 0", "6 RUN 0", "8 EXEC_KERNEL_CMD 7", "10 ACLRT_LAUNCH_KERNEL 0"}, got); diff != "" {
		t.Error(diff)
	}
}
