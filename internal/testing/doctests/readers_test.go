package doctests

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/tools/txtar"

	"github.com/ascend-opdev/opdev/internal/testing/testrig"
	"github.com/ascend-opdev/opdev/internal/text/naming"
)

// readers gives the one package that may spell each word of the code that opdev reads.
var readers = map[string][]string{
	"internal/source/opdef":  {"OP_ADD", "AddConfig", "IMPL_OP"},
	"internal/source/launch": {"EXEC_KERNEL_CMD", "EXEC_NPU_CMD", "ACLRT_LAUNCH_KERNEL", "aclrtlaunch_"},
	"internal/source/cpp":    {"__global__"},
	"internal/source/cmake": {
		"elseif", "add_library", "add_subdirectory", "aux_source_directory", "target_compile_", "add_compile_",
		"ascendc_library", "ascendc_compile_", "REMOVE_ITEM", "GLOB_RECURSE",
	},
}

// Templates and the emulator's headers write these words and read none, so only Go and Python are searched.
func TestEachConstructIsKnownToOnePackage(t *testing.T) {
	root := os.DirFS(testrig.Source("."))
	files, err := doublestar.Glob(root, "{checks,cmd,internal,phases,reporters,result}/**/*.{go,py}")
	if err != nil {
		t.Fatal(err)
	}
	spelt := map[string]string{}
	for _, name := range files {
		if strings.HasSuffix(name, "_test.go") || strings.HasPrefix(name, "internal/testing/") || naming.Contains(name, "/testdata/", "/tests/") {
			continue
		}
		text, err := fs.ReadFile(root, name)
		if err != nil {
			t.Fatal(err)
		}
		logic := string(text)
		if path.Ext(name) == ".go" {
			logic = stringsOfLogic(t, name, text)
		}
		spelt[path.Dir(name)] += logic
		for reader, words := range readers {
			for _, word := range words {
				if path.Dir(name) != reader && strings.Contains(logic, word) {
					t.Errorf("%s spells %s; ask %s", name, word, reader)
				}
			}
		}
	}
	for _, reader := range slices.Sorted(maps.Keys(readers)) {
		if !strings.Contains(spelt[reader], readers[reader][0]) {
			t.Errorf("%s was not found in %s, so the search is broken", readers[reader][0], reader)
		}
	}
}

// stringsOfLogic returns the strings of a Go file, but for those that only people read:
// the format of a message, a rule's description, and the archive of files that is its example.
func stringsOfLogic(t *testing.T, name string, text []byte) string {
	file, err := parser.ParseFile(token.NewFileSet(), name, text, parser.SkipObjectResolution)
	if err != nil {
		t.Fatal(err)
	}
	var logic strings.Builder
	forPeople := map[ast.Node]bool{}
	ast.Inspect(file, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.CallExpr:
			if types.ExprString(node.Fun) == "message.New" {
				forPeople[node.Args[0]] = true
			}
		case *ast.KeyValueExpr:
			forPeople[node] = slices.Contains([]string{"Summary", "Why", "Bad", "Good"}, types.ExprString(node.Key))
		case *ast.BasicLit:
			if value, _ := strconv.Unquote(node.Value); !forPeople[node] && len(txtar.Parse([]byte(value)).Files) == 0 {
				logic.WriteString(value + "\n")
			}
		}
		return !forPeople[node]
	})
	return logic.String()
}
