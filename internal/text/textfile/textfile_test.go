package textfile

import (
	"errors"
	"fmt"
	"io"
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

func TestAnLFSPointerIsNamed(t *testing.T) {
	const pointer = "version https://git-lfs.github.com/spec/v1\r\noid sha256:00ff\r\nsize 12\r\n"
	for text, want := range map[string]error{pointer: ErrLFSPointer, "A pointer starts with " + pointer: nil, "version": nil} {
		_, whole := Decode([]byte(text))
		read, streamed := io.ReadAll(NewReader(strings.NewReader(text)))
		if !errors.Is(whole, want) || !errors.Is(streamed, want) || want == nil && string(read) != text {
			t.Errorf("%q: %v; as a stream %q, %v", text, whole, read, streamed)
		}
	}
}

func TestConflictMarkersAreNamed(t *testing.T) {
	for text, line := range map[string]int{
		"a\n<<<<<<< HEAD\nb\n=======\nc\n>>>>>>> topic\n":                              2,
		"<<<<<<< ours\r\nb\r\n||||||| base\r\n=======\r\n>>>>>>> theirs":               1,
		"a\nb\n<<<<<<< Updated upstream\nb\n":                                          3,
		"b\n=======\nc\n>>>>>>> 1a2b3c4 (Fix the tail)\n":                              2,
		"a\n<<<<<<<<<<<< HEAD\n============\n>>>>>>>>>>>> topic\n":                     2,
		"Summary\n=======\n\nkernel<<<8, nullptr, stream>>>(x);\n// <<<<<<< HEAD\n":    0,
		">>>>>>> case 1 begins\n":                                                      0,
		"Summary\n=======\n<<<<<<< results >>>>>>>\n>>>>>>> end <<<<<<<\n<<<<<<<<<<\n": 0,
	} {
		_, err := Decode([]byte(text))
		if (err != nil) != (line > 0) || err != nil && !strings.HasPrefix(err.Error(), fmt.Sprintf("line %d is a merge conflict marker", line)) {
			t.Errorf("%q: got %v, want line %d", text, err, line)
		}
	}
}
