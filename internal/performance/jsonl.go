package performance

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/documents/dtype"
	"github.com/ascend-opdev/opdev/internal/project"
)

// listed is a line of the operator's JSONL file.
type listed struct {
	// place is the file and line.
	place  string
	id     string
	shape  []int64
	dtype  string
	params map[string]any
	// tensors has the shape of every tensor argument, where the line gives them all.
	tensors [][]int64
}

// labels are keys that describe a case and are not its parameters.
var labels = []string{"id", "case", "case_id", "name", "desc", "description", "category", "note", "shape", "dtype", "inputs"}

// listedCases reads the operator's JSONL files. A line that cannot be used is reported, and the document makes up for it.
func listedCases(op *project.Operator, warn func(format string, args ...any)) []listed {
	var cases []listed
	for _, path := range op.PerformanceCases() {
		text, ok := op.Project.Text(path)
		if !ok {
			warn("%s cannot be read, so the cases come from the test-case document", path)
		}
		for i, line := range strings.Split(text, "\n") {
			if line = strings.TrimRight(strings.TrimSpace(line), ","); line == "" || strings.HasPrefix(line, "#") || strings.HasPrefix(line, "//") {
				continue
			}
			c, err := parseListed(line)
			if c.place = fmt.Sprintf("%s:%d", path, i+1); err != nil {
				warn("%s is not timed: %v", c.place, err)
				continue
			}
			if len(cases) == mostCases {
				warn("only the first %d cases of %s are timed", mostCases, path)
				return cases
			}
			cases = append(cases, c)
		}
	}
	return cases
}

// parseListed reads either of the workflows' forms: a shape and a dtype with parameters beside them, or a list of inputs.
func parseListed(line string) (listed, error) {
	var row struct {
		ID     any
		Shape  []int64
		DType  string
		Inputs []struct {
			Name, Type, DType string
			Shape             []int64
			Value             any
		}
	}
	c := listed{}
	for _, target := range []any{&row, &c.params} {
		decoder := json.NewDecoder(strings.NewReader(line))
		decoder.UseNumber()
		if err := decoder.Decode(target); err != nil {
			return listed{}, fmt.Errorf(`write it as {"shape": [8, 128], "dtype": "float16"} (%w)`, err)
		}
	}
	maps.DeleteFunc(c.params, func(key string, _ any) bool { return slices.Contains(labels, strings.ToLower(key)) })
	c.id, _ = row.ID.(string)
	for _, input := range row.Inputs {
		switch {
		case input.Type != "attr" && input.Shape != nil:
			if c.tensors = append(c.tensors, input.Shape); row.Shape == nil {
				row.Shape, row.DType = input.Shape, input.DType
			}
		case input.Value != nil:
			c.params[input.Name] = input.Value
		}
	}
	c.shape, c.dtype = row.Shape, dtype.Name(row.DType)
	switch {
	case c.shape == nil || slices.ContainsFunc(c.shape, func(size int64) bool { return size <= 0 }):
		return listed{}, errors.New(`it needs a "shape" of positive sizes`)
	case c.dtype == "":
		return listed{}, fmt.Errorf(`its "dtype" %q is not one of PyTorch's`, row.DType)
	}
	return c, nil
}
