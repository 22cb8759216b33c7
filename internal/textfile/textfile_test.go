package textfile

import (
	"errors"
	"strings"
	"testing"
)

func TestDecode(t *testing.T) {
	for name, c := range map[string]struct {
		data, want string
		err        error
	}{
		"plain":                {"a\n设", "a\n设", nil},
		"CRLF and CR":          {"a\r\nb\rc", "a\nb\nc", nil},
		"BOM":                  {"\xef\xbb\xbfa\n", "a\n", nil},
		"UTF-16LE":             {"\xff\xfea\x00\r\x00\n\x00\xbe\x8b", "a\n设", nil},
		"UTF-16BE":             {"\xfe\xff\x00a\x8b\xbe", "a设", nil},
		"GBK":                  {"\xc9\xe8\xbc\xc6", "", ErrEncoding},
		"UTF-16 without a BOM": {"a\x00b\x00", "", ErrEncoding},
		"too large":            {strings.Repeat("a", MaxSize+1), "", ErrTooLarge},
	} {
		if got, err := Decode([]byte(c.data)); got != c.want || !errors.Is(err, c.err) {
			t.Errorf("%s: got %q, %v; want %q, %v", name, got, err, c.want, c.err)
		}
	}
}
