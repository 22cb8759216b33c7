package reporters

import "time"

// UntakenJob is a CI job that ended before any runner took it.
type UntakenJob struct {
	// Name is the job's, as the forge shows it.
	Name string
	// Labels are those that a runner must have.
	Labels []string
	// Waited is the time from its creation to its end.
	Waited time.Duration
}
