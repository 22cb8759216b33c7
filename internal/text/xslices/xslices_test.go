package xslices

import (
	"reflect"
	"strings"
	"testing"
)

func TestResults(t *testing.T) {
	words, none := []string{"bb", "a", "cc", "a"}, []string{}
	length := func(word string) int { return len(word) }
	letters := func(word string) []string { return strings.Split(word, "") }
	isLong := func(word string) bool { return len(word) > 1 }
	for name, c := range map[string]struct{ got, want any }{
		"Map":               {Map(words, length), []int{2, 1, 2, 1}},
		"Map of none":       {Map(none, length), []int(nil)},
		"FlatMap":           {FlatMap(words[:2], letters), []string{"b", "b", "a"}},
		"FlatMap of none":   {FlatMap([]string{""}, letters), []string(nil)},
		"Filter":            {Filter(words, isLong), []string{"bb", "cc"}},
		"At":                {[]string{At(words, -1), At(words, 0), At(words, 4)}, []string{"", "bb", ""}},
		"Find":              {[]string{Find(words[1:], isLong), Find(words[3:], isLong)}, []string{"cc", ""}},
		"AppendNew":         {AppendNew(AppendNew([]int{1}, 2), 1), []int{1, 2}},
		"Set":               {Set(words), map[string]bool{"a": true, "bb": true, "cc": true}},
		"SortedSet":         {SortedSet(words), []string{"a", "bb", "cc"}},
		"SortedSet of none": {SortedSet(none), []string(nil)},
		"Distinct":          {Distinct(words), []string{"bb", "a", "cc"}},
		"Reach":             {Reach(words[:2], letters), []string{"bb", "a", "b"}},
		"GroupBy":           {GroupBy(words, length), [][]string{{"bb", "cc"}, {"a", "a"}}},
		"what was given":    {words, []string{"bb", "a", "cc", "a"}},
	} {
		if !reflect.DeepEqual(c.got, c.want) {
			t.Errorf("%s: got %#v, want %#v", name, c.got, c.want)
		}
	}
}
