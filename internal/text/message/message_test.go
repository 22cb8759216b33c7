package message

import (
	"encoding/json"
	"errors"
	"io/fs"
	"testing"
)

func TestArgumentsAreWordedInTheSameLanguage(t *testing.T) {
	chinese()["test %d"] = "测试 %d"
	defer delete(chinese(), "test %d")
	m := Join("; ", New("%q at 100%%", New("test %d", 1)), None, Of(Errorf("%w", Errorf("test %d", 2))), Verbatim("test %d"), Fixed("5%"))
	if en, zh := m.In(English), m.In(Chinese); en != `"test 1" at 100%; test 2; test %d; 5%` || zh != `"测试 1" at 100%；测试 2；test %d；5%` {
		t.Errorf("got %s and %s", en, zh)
	}
}

func TestAnErrorKeepsItsCause(t *testing.T) {
	if err := Errorf("no design: %w", fs.ErrNotExist); !errors.Is(err, fs.ErrNotExist) || err.Error() != "no design: file does not exist" {
		t.Error(err)
	}
	if err := Errorf("%w: %w", fs.ErrInvalid, fs.ErrClosed); !errors.Is(err, fs.ErrInvalid) || !errors.Is(err, fs.ErrClosed) {
		t.Errorf("%v has lost one of its two causes", err)
	}
}

func TestAMessageFromAnotherProcess(t *testing.T) {
	var m Message
	if err := json.Unmarshal([]byte(`{"id": "%s: %s", "args": ["5%", {"id": "core %s", "args": ["3"]}]}`), &m); err != nil || m.String() != "5%: core 3" {
		t.Error(m, err)
	}
}
