package actioncli

import (
	"maps"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/cli"
	"github.com/ascend-opdev/opdev/internal/device/outcome"
	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/run/pipeline"
	"github.com/ascend-opdev/opdev/internal/run/tuning"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/internal/text/textfile"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
	"github.com/ascend-opdev/opdev/reporters"
	"github.com/ascend-opdev/opdev/result"
)

// tuneReport prints what tune has found.
type tuneReport struct {
	pipeline.Tuning
	app     *cli.App
	op      *project.Operator
	device  string
	choices int
	// before has the bytes of the files that have choices.
	before map[string][]byte
}

type tuneJSON struct {
	Version    int               `json:"version"`
	Operator   string            `json:"operator"`
	Device     string            `json:"device"`
	Status     result.Status     `json:"status"`
	Reason     string            `json:"reason,omitempty"`
	Findings   []checks.Finding  `json:"findings"`
	Work       []result.CaseWork `json:"work,omitempty"`
	Bound      string            `json:"bound,omitempty"`
	Times      []result.Timing   `json:"times,omitempty"`
	Candidates []candidateJSON   `json:"candidates,omitempty"`
	Edit       []editedLine      `json:"edit,omitempty"`
}

type candidateJSON struct {
	Label  string      `json:"label"`
	Fate   tuning.Fate `json:"fate"`
	Reason string      `json:"reason,omitempty"`
	Ratio  float64     `json:"ratio,omitempty"`
}

type editedLine struct {
	Path string `json:"path"`
	Line int    `json:"line"`
	Old  string `json:"old"`
	New  string `json:"new"`
}

func (r tuneReport) advice() []inspect.Finding {
	if r.Work == nil {
		return nil
	}
	return r.Work.Advice
}

func (r tuneReport) winner() *tuning.Candidate {
	return xslices.Find(r.Candidates, func(c *tuning.Candidate) bool { return c.Fate == tuning.Winner })
}

func sortedPaths(c *tuning.Candidate) []string { return slices.Sorted(maps.Keys(c.Files)) }

// edit returns the lines that the winner changes. It changes only numbers, so no line moves.
func (r tuneReport) edit() (edited []editedLine) {
	winner := r.winner()
	if winner == nil {
		return nil
	}
	for _, path := range sortedPaths(winner) {
		old := strings.Split(string(r.before[path]), "\n")
		for i, line := range strings.Split(winner.Files[path], "\n") {
			if line != old[i] {
				edited = append(edited, editedLine{path, i + 1, strings.TrimSuffix(old[i], "\r"), strings.TrimSuffix(line, "\r")})
			}
		}
	}
	return edited
}

func (r tuneReport) print(format string) error {
	language := r.app.LanguageFor(format)
	res := (&outcome.Result{Language: string(language), Operators: []outcome.Operator{{Name: r.op.Name, Work: r.Work}}}).Worded()
	for _, warning := range r.Warnings {
		r.app.Say("warning: %s", warning)
	}
	if format != "json" {
		return r.printText(res)
	}
	out := tuneJSON{
		Version: result.Version, Operator: r.op.Name, Device: r.device, Status: r.Status, Reason: r.Reason.In(language),
		Findings: append([]checks.Finding{}, inspect.Worded(r.advice(), language)...), Bound: r.Bound.Kind, Times: r.Performance.Cases, Edit: r.edit(),
		Candidates: xslices.Map(r.Candidates, func(c *tuning.Candidate) candidateJSON {
			return candidateJSON{c.Label, c.Fate, c.Why.In(language), c.Ratio}
		}),
	}
	if work := res.Operators[0].Work; work != nil {
		out.Work = work.Cases
	}
	return textfile.WriteJSON(r.app.Stdout, out)
}

func (r tuneReport) printText(res *result.Result) error {
	if r.Status != result.Pass {
		return nil
	}
	if r.device == result.NPU {
		r.app.Print("%s\n%s\n", r.Bound.Said, xslices.At(r.Performance.Conclusions, 0))
	}
	if err := reporters.Work(r.app.Stdout, res, r.app.Colour(r.app.Stdout)); err != nil {
		return err
	}
	switch {
	case r.Work == nil:
		r.app.Print("No case has counts, so there is no advice.")
	case len(r.Work.Advice) == 0:
		r.app.Print("\nNo advice: these counts show nothing that would make it much faster. They say little unless the cases are as large as real use.")
	}
	if r.device == result.NPU {
		r.printSearch()
	}
	return nil
}

func (r tuneReport) printSearch() {
	r.app.Print("")
	if r.choices == 0 {
		r.app.Print("It has no block size or tile shape to search. To name a number, put a comment such as %s 512, 1024 on its line.", tuning.Marker)
	}
	for _, c := range r.Candidates {
		time := message.New("%.2f times the present code's time", c.Ratio)
		r.app.Print("  %s: %s", c.Label, map[tuning.Fate]message.Message{
			tuning.DoesNotFit: message.New("does not fit: %s", c.Why),
			tuning.FailsOnCPU: message.New("fails on the CPU: %s", c.Why),
			tuning.FailsOnNPU: message.New("fails on the NPU: %s", c.Why),
			tuning.Timed:      time,
			tuning.NotFaster:  message.Join("; ", time, c.Why),
			tuning.Winner:     message.New("%s, and passes every case", time),
		}[c.Fate])
	}
	if r.winner() == nil && len(r.Candidates) > 0 {
		r.app.Print("No candidate is both right and faster than the present code.")
	}
	for _, line := range r.edit() {
		r.app.Print("\n%s:%d\n- %s\n+ %s", line.Path, line.Line, line.Old, line.New)
	}
}

// stopped ends the command for an operator that did not get as far as its tuning.
func (r tuneReport) stopped() error {
	r.app.Say("%s cannot be tuned: %s", r.op.Name, r.Reason)
	showDiagnosis(r.app.Say, r.Diagnosis)
	if r.Status == result.Fail {
		return cli.Exit(cli.ExitFail)
	}
	return cli.Exit(cli.ExitCouldNotCheck)
}
