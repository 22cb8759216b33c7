package textfile

import (
	"strings"

	"github.com/ascend-opdev/opdev/internal/text/message"
)

// lfsHeader is how the text starts that Git LFS commits in place of a file.
const lfsHeader = "version https://git-lfs.github.com/spec/v1"

// ErrLFSPointer is the error for a file of which only Git LFS has the content.
var ErrLFSPointer = message.Errorf("a Git LFS pointer, not the file itself; run git lfs pull, " +
	"and since a commit holds only the pointer, take sources and documents out of LFS in .gitattributes")

// ErrConflict is the error for a file that a merge has left unresolved.
var ErrConflict = message.Errorf("a merge conflict marker; resolve the conflict, and delete git's <<<<<<<, ======= and >>>>>>> lines")

// markerSize is the length of git's conflict markers, unless an attribute asks for more.
const markerSize = 7

// checkLeftovers names what git has left in a text in place of its content.
func checkLeftovers(text string) error {
	if strings.HasPrefix(text, lfsHeader) {
		return ErrLFSPointer
	}
	if line := conflictLine(text); line > 0 {
		return message.Errorf("line %d is %w", line, ErrConflict)
	}
	return nil
}

// conflictLine returns the line of the first marker, or zero. A row of "=" alone may underline a heading, and
// a line that starts with ">" may be from a log, so those count only together.
func conflictLine(text string) int {
	if !strings.Contains(text, "<<<<<<<") && !strings.Contains(text, ">>>>>>>") {
		return 0
	}
	number, divider, longOpener := 0, 0, 0
	for line := range strings.Lines(text) {
		number++
		switch opener, closer := markerLength(line, "<"), markerLength(line, ">"); {
		case opener == markerSize:
			return number
		case opener > markerSize:
			longOpener = number
		case closer == markerSize && divider > 0:
			return divider
		case closer > markerSize && longOpener > 0:
			return longOpener
		case strings.TrimSpace(line) == "=======":
			divider = number
		}
	}
	return 0
}

// markerLength counts the marks before a label. A banner, which has marks after its label too, has none.
func markerLength(line, mark string) int {
	label := strings.TrimLeft(line, mark)
	if !strings.HasPrefix(label, " ") || strings.Contains(label, "<<") || strings.Contains(label, ">>") {
		return 0
	}
	return len(line) - len(label)
}
