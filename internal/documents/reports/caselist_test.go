package reports

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
)

var listedLines = map[string]string{
	`{"id": 1, "Shape": [2, 8], "dtype": "FP16", "eps": 1e-6, "n": 3, "desc": "x"}`:                                                 "[2 8] float16 map[eps:1e-6 n:3] []",
	`{"inputs": [{"shape": [6], "dtype": "int32"}, {"shape": [1, 6], "dtype": "bool"}, {"name": "k", "type": "attr", "value": 2}]}`: "[6] int32 map[k:2] [[6] [1 6]]",
	`{"shape": [2, -1], "dtype": "float16"}`:                          "positive sizes",
	`{"shape": [2], "dtype": "real"}`:                                 `"real"`,
	`{"shape": [2]，"dtype": "float16"}`:                               "it is not JSON",
	`{"shape": [2], "dtype": "half"} {"shape": [3], "dtype": "half"}`: "more follows",
	`{"shape": [2], "dtype": "torch.bfloat16"} // large`:              "[2] bfloat16 map[] []",
	`{"shape": "[2, 8]", "dtype": "half"}`:                            "shape cannot be a JSON string",
	`{"shape": [1e3], "dtype": "half"}`:                               "shape cannot be a JSON number 1e3",
	`{"shape": [2]}`:                                                  `needs a "dtype"`,
	`[{"shape": [2], "dtype": "half"}]`:                               "a case cannot be a JSON array",
	`{"shape": [2, ], "dtype": "half", "mode": "a,]",}`:               "[2] float16 map[mode:a,]] []",
	`null`: "shape",
}

func TestParseListed(t *testing.T) {
	for line, want := range listedLines {
		c, err := parseListed(line)
		if got := fmt.Sprint(c.Shape, " ", c.Dtype, " ", c.Params, c.Tensors, err); !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", line, got, want)
		}
	}
}

// A case that is read is read the same when it is written again in the plain form.
func FuzzParseListed(f *testing.F) {
	for line := range listedLines {
		f.Add(line)
	}
	f.Fuzz(func(t *testing.T, line string) {
		c, err := parseListed(line)
		if err != nil {
			return
		}
		plain, _ := json.Marshal(map[string]any{"shape": c.Shape, "dtype": c.Dtype})
		again, err := parseListed(string(plain))
		if _, paramsErr := json.Marshal(c.Params); err != nil || paramsErr != nil || again.Dtype != c.Dtype || !slices.Equal(again.Shape, c.Shape) {
			t.Errorf("%+v became %+v, %v", c, again, err)
		}
	})
}
