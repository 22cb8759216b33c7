package cpp

import (
	"strings"
	"testing"
)

func TestNamespaces(t *testing.T) {
	const text = `using namespace at; struct S { int a; }; namespace lib { b; namespace { c; } namespace ops::v1 { extern "C" { d; } } } e;`
	namespaces := NamespacesOf(text)
	for word, want := range map[string]string{" a;": "", " b;": "lib", " c;": "lib", " d;": "lib::ops::v1", " e;": ""} {
		if got := namespaces.At(strings.Index(text, word) + 1); got != want {
			t.Errorf("%s is in %q, not %q", word, got, want)
		}
	}
	if got := namespaces.Innermost().Name; got != "lib::ops::v1" {
		t.Errorf("the innermost is %q", got)
	}
}
