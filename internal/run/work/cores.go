package work

import (
	"github.com/ascend-opdev/opdev/internal/device/worker"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

// aboutGrid starts a hint on how a launch is dealt out to the cores.
func (l launch) aboutGrid(said, remedy message.Message) *hint {
	if len(l.Lines) == 0 {
		return nil
	}
	h := &hint{line: heaviestOf(l.Lines), said: said, remedy: remedy, mended: l, isAboutGrid: true}
	if l.Triton != nil {
		h.line = worker.WorkLine{Place: l.Triton.Place}
	}
	return h
}

func (c crew) leavesIdle() bool { return 4*c.working <= 3*c.onChip }

// outweighsLaunch reports whether the work is worth more cores, which take longer to start.
func (c crew) outweighsLaunch() bool { return c.busiest >= 2*ofLaunch }

func idleCores(l launch) *hint {
	c := l.crew()
	if !c.leavesIdle() || !c.outweighsLaunch() {
		return nil
	}
	said := message.New("the work is on %d of the %d vector cores", c.working, c.onChip)
	remedy := l.remedy(message.New("launch on every core that the platform reports; where the rows are few, split each row too"),
		message.New("launch a program for each core; where the rows are few, split each row too"))
	if c.isCube {
		said, remedy = message.New("the work is on %d of the %d Cube cores", c.working, c.onChip), message.New("divide M and N into at least one tile for each core, or split K")
	} else if int64(len(l.Cores)) == 2*l.Blocks && l.Cores[0].IsCube {
		remedy = message.New("give each Cube core both of its vector cores, with the task type KERNEL_TYPE_MIX_AIC_1_2")
	}
	l.spread = true
	return l.aboutGrid(said, remedy)
}

func unevenCores(l launch) *hint {
	c := l.crew()
	if c.leavesIdle() || c.balance() > 0.75 || !c.outweighsLaunch() {
		return nil
	}
	l.spread = true
	return l.aboutGrid(message.New("the busiest core has %.1f times the mean work", 1/c.balance()),
		message.New("deal the work out in smaller units, and give the remainder to several cores"))
}

func manyBlocks(l launch) *hint {
	c := l.crew()
	if l.Blocks <= 4*int64(c.onChip) || l.looped {
		return nil
	}
	l.looped = true
	return l.aboutGrid(message.New("%d blocks take turns on %d cores", l.Blocks, c.onChip), message.New("launch one for each core, and let each loop over its share"))
}
