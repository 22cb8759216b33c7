package result

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/internal/text/textfile"
)

// The limits of a result that is read. It may come from a job that ran a stranger's code.
const (
	maxBytes = 128 << 20
	// maxValues bounds all that is built, since "0," takes far more memory than its two bytes.
	maxValues = 5_000_000
	// maxObjects is lower, since "{}," may become a whole Operator.
	maxObjects = 250_000
	maxDepth   = 32
	// maxText is the size of the largest document that a text can come from.
	maxText = 8 << 20
	// maxName is the longest path on Linux. Reports repeat a name for each case.
	maxName = 4096
)

// These end the messages for which running the job again is no remedy.
var (
	errTooLarge     = message.Errorf("spread the operators over more jobs")
	errOtherVersion = message.Errorf("use the same opdev in every job")
)

// Read decodes and validates a result.json, in UTF-8, or in UTF-16 with a byte order mark. It skips the keys that
// it does not know. It refuses another format version, a value that it does not know for a verdict, a device,
// a severity or a status, and a file too large to be a run's. It cannot tell whether the result is true.
func Read(r io.Reader) (*Result, error) {
	data, err := io.ReadAll(io.LimitReader(textfile.NewReader(r), maxBytes+1))
	if err != nil {
		return nil, err
	}
	if len(data) > maxBytes {
		return nil, message.Errorf("larger than the limit of %d MiB; %w", maxBytes>>20, errTooLarge)
	}
	res, err := decode(data)
	if err != nil && !errors.Is(err, errTooLarge) && !errors.Is(err, errOtherVersion) {
		err = message.Errorf("not a whole result of opdev-action (%w); run its job again, and pass the file on as it is", err)
	}
	return res, err
}

func decode(data []byte) (*Result, error) {
	if len(bytes.TrimSpace(data)) == 0 {
		return nil, message.Errorf("it is empty")
	}
	// The version comes first: another format may give the same keys other types.
	var header struct {
		Version *int `json:"version"`
	}
	switch err := json.Unmarshal(data, &header); {
	case err != nil:
		return nil, describe(err, data)
	case header.Version == nil:
		return nil, message.Errorf("it has no version")
	case *header.Version != Version:
		return nil, message.Errorf("has format version %d, not %d; %w", *header.Version, Version, errOtherVersion)
	}
	if err := newSurvey(data).value(0); err != nil {
		return nil, err
	}
	var res Result
	if err := json.Unmarshal(data, &res); err != nil {
		return nil, describe(err, data)
	}
	if slices.ContainsFunc(res.Operators, func(op Operator) bool { return max(len(op.Name), len(op.Path), len(op.Chip)) > maxName }) {
		return nil, message.Errorf("an operator's name or path is longer than the limit of %d bytes", maxName)
	}
	if err := res.validate(); err != nil {
		return nil, err
	}
	return &res, nil
}

// describe words an error of the decoder by the file's lines and keys, not by Go's types.
func describe(err error, data []byte) error {
	line := func(offset int64) int { return 1 + bytes.Count(data[:offset], []byte("\n")) }
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return message.Errorf("line %d is not valid JSON: %w", line(syntax.Offset), err)
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		key := mismatch.Field[strings.LastIndex(mismatch.Field, ".")+1:]
		return message.Errorf("line %d: %s cannot be the %.40s", line(mismatch.Offset), message.First(message.Verbatim(key), message.New("a result")), mismatch.Value)
	}
	return err
}

// survey walks valid JSON without building anything, to find what the decoder would take in silence.
type survey struct {
	*json.Decoder
	values, objects int
}

func newSurvey(data []byte) *survey {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	return &survey{Decoder: decoder}
}

func (s *survey) value(depth int) error {
	token, err := s.Token()
	if err != nil {
		return err
	}
	isObject := token == json.Delim('{')
	text, _ := token.(string)
	s.values++
	if isObject {
		s.objects++
	}
	switch {
	case len(text) > maxText:
		return message.Errorf("a text is longer than the limit of %d MiB", maxText>>20)
	case s.values > maxValues:
		return message.Errorf("has more than the limit of %d values; %w", maxValues, errTooLarge)
	case s.objects > maxObjects:
		return message.Errorf("has more than the limit of %d objects; %w", maxObjects, errTooLarge)
	case !isObject && token != json.Delim('['):
		return nil
	case depth == maxDepth:
		return message.Errorf("it is nested more than %d deep", maxDepth)
	}
	keys := map[string]bool{}
	for s.More() {
		if isObject {
			if err := s.key(keys); err != nil {
				return err
			}
		}
		if err := s.value(depth + 1); err != nil {
			return err
		}
	}
	_, err = s.Token()
	return err
}

// key refuses a key that its object already has. The decoder would keep the last, in any letter case.
func (s *survey) key(seen map[string]bool) error {
	token, err := s.Token()
	if err != nil {
		return err
	}
	key, _ := token.(string)
	if key = strings.ToLower(key); seen[key] {
		return message.Errorf("the key %.40q is given twice", key)
	}
	seen[key] = true
	return nil
}
