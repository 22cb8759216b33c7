// Package tuning searches the block sizes and tile shapes of an operator for faster ones.
package tuning

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/width"

	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/source/syntax"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/internal/text/textfile"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
)

// Marker starts a comment that lists the values to try for its line.
const Marker = "opdev:tune"

// Choice is something in a source that can take other values.
type Choice struct {
	Path    string
	Line    int
	Options []Option
	// isMarked means that the author has listed the options.
	isMarked bool
}

// Option is another value for a choice.
type Option struct {
	Label string
	path  string
	edits []textfile.Edit
}

// Choices returns those of an operator. If its author has marked any, only those count.
func Choices(op *project.Operator) (all []Choice, err error) {
	for _, path := range op.Sources() {
		file := op.Project.Syntax(path)
		if file == nil {
			continue
		}
		marks := marksIn(file)
		found := slices.Concat(numbersIn(path, file, marks), tilesIn(path, file, marks))
		for _, line := range xslices.SortedSet(xslices.Map(marks, func(m mark) int { return m.line })) {
			if !slices.ContainsFunc(found, func(c Choice) bool { return c.isMarked && c.Line == line }) {
				return nil, message.Errorf("%s:%d: %s must stand on the line of a number or a tile shape, and list values like it, such as 512, 1024 or 128x256x256", path, line, Marker)
			}
		}
		all = append(all, found...)
	}
	if marked := xslices.Filter(all, func(c Choice) bool { return c.isMarked }); len(marked) > 0 {
		return marked, nil
	}
	return all, nil
}

// mark is a comment with the Marker. Each of its values is a number, or the sides of a tile.
type mark struct {
	line   int
	values [][]int64
}

var (
	listedValue = regexp.MustCompile(`\d{1,9}(\s*[xX×*]\s*\d{1,9})*`)
	digits      = regexp.MustCompile(`\d+`)
)

func marksIn(file *syntax.File) (marks []mark) {
	for comment := range file.Root.All("comment") {
		if _, list, found := strings.Cut(width.Fold.String(comment.Text()), Marker); found {
			marks = append(marks, mark{comment.Line, xslices.Map(listedValue.FindAllString(list, -1), func(value string) []int64 {
				return xslices.Map(digits.FindAllString(value, -1), number)
			})})
		}
	}
	return marks
}

// listed returns the values of so many sides that are marked on a line.
func listed(marks []mark, line, sides int) [][]int64 {
	m := xslices.Find(marks, func(m mark) bool { return m.line == line })
	return xslices.Filter(m.values, func(value []int64) bool { return len(value) == sides })
}

// number returns 0 for what is no plain decimal.
func number(text string) int64 {
	n, _ := strconv.ParseInt(text, 10, 32)
	return n
}

var blockSize = regexp.MustCompile(`(?i:block|tile)|^B[A-Z]$`)

// numbersIn finds the numbers that are marked and, in Python, those that are named as a block's size.
func numbersIn(path string, file *syntax.File, marks []mark) (choices []Choice) {
	for node := range file.Root.All("assignment", "keyword_argument", "default_parameter", "typed_default_parameter", "init_declarator") {
		name := node.Field("left").Text() + node.Field("name").Text() + node.Field("declarator").Text()
		literal := xslices.Find([]*syntax.Node{node.Field("right"), node.Field("value")}, func(n *syntax.Node) bool { return n.Is("integer", "number_literal") })
		now := number(literal.Text())
		if now <= 0 {
			continue
		}
		values := slices.Concat(listed(marks, literal.Line, 1)...)
		c := Choice{Path: path, Line: literal.Line, isMarked: len(values) > 0}
		if !c.isMarked && project.IsPython(path) && blockSize.MatchString(name) {
			values = []int64{2 * now, now / 2, 4 * now, now / 4}
		}
		for _, value := range xslices.Distinct(values) {
			if value > 0 && value != now {
				c.Options = append(c.Options, Option{fmt.Sprint(name, "=", value), path, []textfile.Edit{textfile.Replace(literal.Start, literal.End, fmt.Sprint(value))}})
			}
		}
		if len(c.Options) > 0 {
			choices = append(choices, c)
		}
	}
	return choices
}
