package promises

import (
	"encoding/json"
	"fmt"
	"go/types"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
	"golang.org/x/tools/go/packages"

	"github.com/ascend-opdev/opdev/internal/testing/testrig"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
)

const surfaceFile = "testdata/surface.txt"

func TestAllThatTheFirstReleaseOfferedIsStillThere(t *testing.T) {
	today := xslices.Set(current(t).surface())
	promised := strings.Split(strings.TrimSpace(read(t, surfaceFile)), "\n")
	for _, line := range promised {
		if !today[line] {
			t.Errorf("gone: %s", line)
		}
	}
	for _, kind := range []string{"command", "flag", "rule", "input", "config", "json", "exit", "go"} {
		if !slices.ContainsFunc(promised, func(line string) bool { return strings.HasPrefix(line, kind+" ") }) {
			t.Errorf("%s promises no %s", surfaceFile, kind)
		}
	}
}

// surface lists all that a user's program can depend on, one thing on a line.
func (r release) surface() []string {
	repo := storedLibrary(r.t)
	return xslices.SortedSet(slices.Concat(r.commands(repo, "opdev-hook"), r.commands(repo, "opdev-action"), r.rules(repo), r.inputs(), r.outputs(repo), r.goAPI()))
}

var (
	commandLine = regexp.MustCompile(`(?m)^  ([a-z]+)  +[A-Z]`)
	flagLine    = regexp.MustCompile(`(?m)^  (?:(-\w), |    )(--[\w-]+)(?: (\S+))?  .*?(\(default [^:]\S*\))?$`)
)

func (r release) commands(repo *testrig.Repo, words ...string) []string {
	name, help := strings.Join(words, " "), r.run(repo, append(slices.Clone(words), "--help")...).Stdout
	lines := []string{"command " + name}
	for _, match := range flagLine.FindAllStringSubmatch(help, -1) {
		flag := "flag " + name + " " + match[2]
		lines = append(lines, flag, strings.TrimSpace(flag+" "+match[1]), strings.TrimSpace(flag+" "+match[4]))
		if choices := strings.Split(match[3], "|"); len(choices) > 1 {
			lines = append(lines, xslices.Map(choices, func(choice string) string { return flag + "=" + choice })...)
		}
	}
	for _, match := range commandLine.FindAllStringSubmatch(help, -1) {
		if match[1] != "help" && match[1] != "completion" {
			lines = append(lines, r.commands(repo, append(slices.Clone(words), match[1])...)...)
		}
	}
	return lines
}

func (r release) rules(repo *testrig.Repo) []string {
	ids := regexp.MustCompile(`(?m)^[a-z]+/[a-z0-9-]+`).FindAllString(r.run(repo, "opdev-hook", "explain").Stdout, -1)
	return xslices.Map(ids, func(id string) string { return "rule " + id })
}

func (r release) inputs() (lines []string) {
	var action struct{ Inputs, Outputs map[string]any }
	var component struct {
		Spec struct{ Inputs map[string]any }
	}
	var hooks []struct{ ID string }
	var schema any
	for name, into := range map[string]any{"action.yml": &action, "templates/opdev.yml": &component, ".pre-commit-hooks.yaml": &hooks, "docs/opdev.schema.json": &schema} {
		must(r.t, yaml.Unmarshal([]byte(read(r.t, filepath.Join(r.source, name))), into))
	}
	for kind, names := range map[string]map[string]any{"input action ": action.Inputs, "output action ": action.Outputs, "input component ": component.Spec.Inputs} {
		lines = append(lines, xslices.Map(slices.Collect(maps.Keys(names)), func(name string) string { return kind + name })...)
	}
	for _, hook := range hooks {
		lines = append(lines, "hook "+hook.ID)
	}
	return append(lines, settings("config ", schema)...)
}

// settings lists the keys in a JSON Schema, and the words that they take.
func settings(prefix string, schema any) (lines []string) {
	node, _ := schema.(map[string]any)
	properties, _ := node["properties"].(map[string]any)
	for name, property := range properties {
		lines = append(append(lines, prefix+"."+name), settings(prefix+"."+name, property)...)
	}
	words, _ := node["enum"].([]any)
	for _, word := range words {
		lines = append(lines, fmt.Sprint(prefix, "=", word))
	}
	alternatives, _ := node["anyOf"].([]any)
	for _, inner := range append(alternatives, node["items"], node["additionalProperties"]) {
		if inner != nil {
			lines = append(lines, settings(prefix, inner)...)
		}
	}
	return lines
}

// outputs lists the keys that the commands print, and their exit codes, for a change with a mistake.
func (r release) outputs(repo *testrig.Repo) (lines []string) {
	breakKernel(repo)
	for _, command := range []string{
		"opdev-hook check --format json", "opdev-hook check --format sarif", "opdev-hook check --format codequality", "opdev-hook status --format json",
		"opdev-action plan --base HEAD --format json", "opdev-hook check --base HEAD", "opdev-hook check --unknown", "opdev-action report missing",
	} {
		outcome := r.run(repo, strings.Fields(command)...)
		var printed any
		if strings.Contains(command, "--format") {
			must(r.t, json.Unmarshal([]byte(outcome.Stdout), &printed))
		}
		lines = append(append(lines, fmt.Sprint("exit ", command, " ", outcome.Code)), keys("json "+command+" ", printed)...)
	}
	return lines
}

func keys(prefix string, value any) (lines []string) {
	switch v := value.(type) {
	case map[string]any:
		for key, inner := range v {
			lines = append(append(lines, fmt.Sprintf("%s.%s %T", prefix, key, inner)), keys(prefix+"."+key, inner)...)
		}
	case []any:
		for _, inner := range v {
			lines = append(lines, keys(prefix+"[]", inner)...)
		}
	}
	return lines
}

func (r release) goAPI() (lines []string) {
	patterns := []string{"./checks/...", "./phases/...", "./reporters/...", "./result/..."}
	loaded, err := packages.Load(&packages.Config{Dir: r.source, Mode: packages.NeedName | packages.NeedTypes, Env: append(os.Environ(), "GOWORK=off")}, patterns...)
	must(r.t, err)
	for _, pkg := range loaded {
		if strings.Contains(pkg.PkgPath, "/internal/") {
			continue
		}
		for _, name := range pkg.Types.Scope().Names() {
			if object := pkg.Types.Scope().Lookup(name); object.Exported() {
				lines = append(lines, declared("go "+strings.TrimPrefix(pkg.PkgPath, "github.com/ascend-opdev/opdev/")+"."+name, object)...)
			}
		}
	}
	return lines
}

func declared(name string, object types.Object) []string {
	if constant, ok := object.(*types.Const); ok {
		return []string{name + " " + spelt(object.Type()) + " = " + constant.Val().ExactString()}
	}
	if _, isType := object.(*types.TypeName); !isType {
		return []string{name + " " + spelt(object.Type())}
	}
	var lines []string
	if fields, ok := object.Type().Underlying().(*types.Struct); ok {
		for i := range fields.NumFields() {
			if field := fields.Field(i); field.Exported() {
				lines = append(lines, strings.TrimSpace(name+"."+field.Name()+" "+spelt(field.Type())+" "+fields.Tag(i)))
			}
		}
	} else {
		lines = append(lines, name+" "+spelt(object.Type().Underlying()))
	}
	if types.Comparable(object.Type()) {
		lines = append(lines, name+" is comparable")
	}
	for method := range types.NewMethodSet(types.NewPointer(object.Type())).Methods() {
		if method.Obj().Exported() {
			lines = append(lines, name+"."+method.Obj().Name()+" "+spelt(method.Type()))
		}
	}
	return lines
}

// spelt leaves out the names of parameters, which no caller sees.
func spelt(of types.Type) string {
	signature, ok := of.(*types.Signature)
	if !ok {
		return types.TypeString(of, (*types.Package).Name)
	}
	list := func(tuple *types.Tuple) string {
		return strings.Join(xslices.Map(slices.Collect(tuple.Variables()), func(v *types.Var) string { return spelt(v.Type()) }), ", ")
	}
	return fmt.Sprintf("func(%s%s) (%s)", list(signature.Params()), map[bool]string{true: "..."}[signature.Variadic()], list(signature.Results()))
}
