package result

import (
	_ "embed"
	"encoding/json"
	"io"
	"reflect"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"golang.org/x/text/encoding/unicode"
)

// stored has every key of format version 1. Every later release must open it, so keys are only ever added to it.
//
//go:embed testdata/v1.json
var stored string

func edited(old, replacement string) string { return strings.Replace(stored, old, replacement, 1) }

func read(t *testing.T, text string) *Result {
	t.Helper()
	res, err := Read(strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	return res
}

func marshal(t *testing.T, document any) string {
	t.Helper()
	data, err := json.Marshal(document)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func untyped(t *testing.T, text string) (document any) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &document); err != nil {
		t.Fatal(err)
	}
	return document
}

func TestStoredResultOpensWhole(t *testing.T) {
	if diff := cmp.Diff(untyped(t, stored), untyped(t, marshal(t, read(t, stored)))); diff != "" {
		t.Errorf("reading and writing changes it:\n%s", diff)
	}
}

func TestStoredResultHasEveryKey(t *testing.T) {
	isSet := map[string]bool{}
	var walk func(reflect.Value)
	walk = func(value reflect.Value) {
		switch value.Kind() {
		case reflect.Pointer:
			walk(value.Elem())
		case reflect.Slice:
			for _, element := range value.Seq2() {
				walk(element)
			}
		case reflect.Struct:
			for field, content := range value.Fields() {
				name := value.Type().Name() + "." + field.Name
				isSet[name] = isSet[name] || !content.IsZero()
				walk(content)
			}
		}
	}
	walk(reflect.ValueOf(read(t, stored)))
	for name, set := range isSet {
		if !set {
			t.Errorf("testdata/v1.json has no value for %s; add its key", name)
		}
	}
}

func TestFormsThatReadTheSame(t *testing.T) {
	crlf := strings.ReplaceAll(stored, "\n", "\r\n")
	powerShell, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf)
	for name, text := range map[string]string{
		"a byte order mark and CRLF":  "\ufeff" + crlf,
		"UTF-16":                      powerShell,
		"sorted keys on one line":     marshal(t, untyped(t, stored)),
		"escaped characters":          edited("大形状", `\u5927\u5f62\u72b6`),
		"a time with a decimal point": edited(`"operator_us": 40`, `"operator_us": 40.0`),
		"a key of a later release":    edited(`"seed"`, `"later": [{"status": "[[[\"", "n": 1e999}], "seed"`),
	} {
		t.Run(name, func(t *testing.T) {
			if diff := cmp.Diff(read(t, stored), read(t, text)); diff != "" {
				t.Error(diff)
			}
		})
	}
}

var refused = []struct{ text, want string }{
	{" \r\n", "it is empty"},
	{strings.Join(strings.Split(stored, "\n")[:11], "\n"), "line 11 is not valid JSON: unexpected end"},
	{stored + stored, "after top-level value"},
	{"PK\x03\x04", "line 1 is not valid JSON"},
	{"[" + stored + "]", "a result cannot be the array"},
	{"null", "it has no version"},
	{`{"version": 2, "verdict": {}}`, "version 2, not 1; use the same opdev"},
	{edited(`"version": 1`, `"version": 1.0`), "line 2: version cannot be the number 1.0"},
	{edited(`"total": 2`, `"total": 2.0`), "total cannot be the number 2.0"},
	{edited(`{"name": "design", "state": "done"}`, `"@{name=design; state=done}"`), "phases cannot be the string"},
	{edited(`"status": "fail",`, `"status": "fail", "Status": "pass",`), `"status" is given twice`},
	{edited(`"fail"`, `"PASS"`), "unknown verdict"},
	{edited(`"npu"`, `"cpu+gpu"`), `unknown device "gpu"`},
	{edited(`"aaaa`, `"--`), "no commit ID"},
	{edited(`"gelu",`, `"",`), "no name"},
	{edited(`"waived"`, `"fine"`), "precision: unknown status"},
	{edited(`"unsupported"`, `"fine"`), `the build of "csrc": unknown status`},
	{edited(`"fail",`+"\n"+`            "reason"`, `"fine", "reason"`), `case "32x128-float16": unknown status`},
	{edited(`"severity": "error"`, `"severity": "fatal"`), "unknown severity"},
	{edited(`"passed": 1`, `"passed": 3`), "3 of 2"},
	{edited(`"npu",`+"\n"+`      "chip"`, `"cpu", "chip"`), "never measures"},
	{edited(`"seed"`, `"deep": `+strings.Repeat("[", maxDepth)+strings.Repeat("]", maxDepth)+`, "seed"`), "nested"},
}

func TestFormsThatAreRefused(t *testing.T) {
	for _, test := range refused {
		if _, err := Read(strings.NewReader(test.text)); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("got %v, want %q", err, test.want)
		}
	}
}

type endless struct{}

func (endless) Read(p []byte) (int, error) { return len(p), nil }

func TestReadRefusesWhatIsTooLarge(t *testing.T) {
	for want, r := range map[string]io.Reader{
		"128 MiB; spread":     endless{},
		"limit of 8 MiB":      strings.NewReader(edited("大形状", strings.Repeat("x", maxText+1))),
		"limit of 4096 bytes": strings.NewReader(edited(`"name": "`, `"name": "`+strings.Repeat("x", maxName))),
		"objects; spread":     strings.NewReader(edited(`"operators": [`, `"operators": [`+strings.Repeat("{},", maxObjects))),
		"values; spread":      strings.NewReader(edited(`"problems": [`, `"problems": [`+strings.Repeat("[],", maxValues))),
	} {
		if _, err := Read(r); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(stored)
	for _, test := range refused {
		f.Add(test.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		res, err := Read(strings.NewReader(text))
		if err != nil {
			return
		}
		if diff := cmp.Diff(res, read(t, marshal(t, res)), cmpopts.EquateEmpty()); diff != "" {
			t.Errorf("writing and reading changes it:\n%s", diff)
		}
	})
}
