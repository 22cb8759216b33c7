package precision

import (
	"time"

	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/result"
)

// quietFor is how long a run may go without showing that it is alive.
const quietFor = 5 * time.Second

// pace shows the progress through an operator's cases, without a line for each.
type pace struct {
	show               func(format string, args ...any)
	name               string
	total, done, wrong int
	shown              time.Time
}

func newPace(show func(string, ...any), name string, total int) *pace {
	if show == nil {
		show = func(string, ...any) {}
	}
	show("%s: running %s", name, message.Count(total, "precision case"))
	return &pace{show: show, name: name, total: total, shown: time.Now()}
}

func (p *pace) step(out graded) {
	p.done++
	if out.Status != result.Pass && out.Status != result.Skipped {
		p.wrong++
	}
	if time.Since(p.shown) >= quietFor && p.done < p.total {
		p.show("%s: %d of %d cases are done, and %d did not pass", p.name, p.done, p.total, p.wrong)
		p.shown = time.Now()
	}
}
