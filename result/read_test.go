package result

import (
	"bytes"
	"encoding/json"
	"io"
	"strings"
	"testing"
)

const valid = `{"version": 1, "verdict": "pass", "device": "cpu+npu", "head": "abc123", "from_a_later_release": "[[[\"",
	"operators": [{"name": "add", "device": "cpu", "build": {"status": "pass"}, "precision": {"total": 2, "passed": 2}}]}`

func edited(old, replacement string) string { return strings.Replace(valid, old, replacement, 1) }

var refused = map[string]string{
	"":                              "not a whole result",
	valid[:len(valid)/2]:            "not a whole result",
	valid + valid:                   "not a whole result",
	"null":                          "version 0",
	`{"version": 2, "verdict": {}}`: "version 2",
	edited(`"pass"`, `"PASS"`):      "unknown verdict",
	edited(`"cpu+npu"`, `"gpu"`):    "unknown device",
	edited(`"abc123"`, `"--all"`):   "no commit ID",
	edited(`"add"`, `""`):           "no name",
	edited(`{"status": "pass"}`, `{"status": "fine"}`):           "unknown status",
	edited(`"passed": 2`, `"passed": 3`):                         "3 of 2",
	edited(`"build"`, `"performance": {"cases": [{}]}, "build"`): "never measures",
	strings.Repeat("[", 100):                                     "nested",
}

func TestRead(t *testing.T) {
	for _, text := range []string{valid, "\ufeff" + strings.ReplaceAll(valid, "\n", "\r\n")} {
		if res, err := Read(strings.NewReader(text)); err != nil || res.Operators[0].Precision.Passed != 2 {
			t.Errorf("got %+v, %v", res, err)
		}
	}
	for text, want := range refused {
		if _, err := Read(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.200s: got %v, want %q", text, err, want)
		}
	}
}

type endless struct{}

func (endless) Read(p []byte) (int, error) { return len(p), nil }

func TestReadRefusesWhatIsTooLarge(t *testing.T) {
	for want, r := range map[string]io.Reader{
		"128 MiB":      endless{},
		"list entries": strings.NewReader(edited("[{", "["+strings.Repeat("{},", maxEntries+1)+"{")),
	} {
		if _, err := Read(r); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(valid)
	for text := range refused {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		res, err := Read(strings.NewReader(text))
		if err != nil {
			return
		}
		written, err := json.Marshal(res)
		if err == nil {
			_, err = Read(bytes.NewReader(written))
		}
		if err != nil {
			t.Errorf("what was read cannot be written and read again: %v", err)
		}
	})
}
