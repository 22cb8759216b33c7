package precision

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"time"

	"github.com/ascend-opdev/opdev/internal/device/worker"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
)

// The choice goes by an estimate and not by the clock, so that it is the same on every machine.
// Most public operators take less than this on one core.
const (
	costOfCase    = 30 * time.Millisecond
	costOfElement = 150 * time.Nanosecond
)

func cost(c worker.Case) time.Duration {
	return costOfCase + time.Duration(min(c.Elements, 1<<40))*costOfElement
}

// shuffled orders cases by the seed and their IDs, so that adding one does not reorder the others.
func shuffled(cases []worker.Case, seed int64) []worker.Case {
	rank := map[string]string{}
	for _, c := range cases {
		digest := sha256.Sum256(fmt.Append(nil, seed, " ", c.ID))
		rank[c.ID] = string(digest[:])
	}
	return slices.SortedFunc(slices.Values(cases), func(a, b worker.Case) int { return cmp.Compare(rank[a.ID], rank[b.ID]) })
}

// pool is the rows that could run and have not been chosen.
type pool struct {
	// rest is in the seeded order.
	rest          []prospect
	budget, spent time.Duration
}

// take chooses the rows that a test holds for.
func (p *pool) take(wanted func(prospect) bool) []prospect {
	var taken []prospect
	p.rest = slices.DeleteFunc(p.rest, func(one prospect) bool {
		isWanted := wanted(one)
		if isWanted {
			taken, p.spent = append(taken, one), p.spent+cost(one.Case)
		}
		return isWanted
	})
	return taken
}

func (p *pool) takeThese(these []prospect) []prospect {
	ids := xslices.Set(xslices.Map(these, func(one prospect) string { return one.ID }))
	p.take(func(one prospect) bool { return ids[one.ID] })
	return these
}

func (p *pool) groups() [][]prospect {
	return xslices.GroupBy(p.rest, func(one prospect) string { return one.group })
}

func byCost(a, b prospect) int { return cmp.Compare(cost(a.Case), cost(b.Case)) }

// cover chooses a row of each group that is not covered: one that can show a mistake and costs little, else the cheapest.
func (p *pool) cover(covered map[string]bool) []prospect {
	var chosen []prospect
	groups := p.groups()
	for _, group := range groups {
		at := slices.IndexFunc(group, func(one prospect) bool {
			return !one.Boundary && one.Elements >= fewNumbers && cost(one.Case) <= p.budget/time.Duration(2*len(groups))
		})
		best := slices.MinFunc(group, byCost)
		if at >= 0 {
			best = group[at]
		}
		if !covered[best.group] && cost(best.Case) <= max(p.budget, time.Second) {
			chosen = append(chosen, best)
		}
	}
	return p.takeThese(chosen)
}

// fill chooses from the groups in turn until the budget is spent. No row gets much of it.
func (p *pool) fill() []prospect {
	var chosen []prospect
	left := p.budget - p.spent
	for _, one := range xslices.InTurn(p.groups()) {
		if price := cost(one.Case); price <= min(left, max(p.budget/16, time.Second)) {
			chosen, left = append(chosen, one), left-price
		}
	}
	return p.takeThese(chosen)
}

// cheapest chooses up to so many rows, whatever is left of the budget, unless they are slow.
func (p *pool) cheapest(count int) []prospect {
	quick := xslices.Filter(p.rest, func(one prospect) bool { return cost(one.Case) <= max(p.budget/4, time.Second) })
	slices.SortStableFunc(quick, byCost)
	return p.takeThese(quick[:max(0, min(count, len(quick)))])
}
