package result

// Status is how a stage ended.
type Status string

// The ways in which a stage can end.
const (
	// Pass means that the stage was checked.
	Pass Status = "pass"
	// Fail means that the change is at fault.
	Fail Status = "fail"
	// Error means that the stage could not be checked.
	Error Status = "error"
	// Unsupported means that the CPU device cannot run the operator.
	Unsupported Status = "unsupported"
	// Unverified means that a legacy operator has nothing to be checked against.
	Unverified Status = "unverified"
	// Waived means that the stage did not pass and that policy lets it through.
	Waived Status = "waived"
	// Skipped means that the stage did not run. It passes the gate only with an Excuse.
	Skipped Status = "skipped"
)

// Excuse says why a stage that did not run is not owed.
type Excuse string

// The excuses for a skipped stage.
const (
	// ByPolicy is a skip that the configuration asks for.
	ByPolicy Excuse = "policy"
	// NotApplicable is a stage that this device does not measure, or that this operator does not owe.
	NotApplicable Excuse = "not-applicable"
)

// Stage is the outcome of one stage of one operator.
type Stage struct {
	// Status is empty for a stage that was never reached, which is no pass.
	Status Status `json:"status"`
	// Reason is one sentence; it is empty only for a plain pass.
	Reason string `json:"reason,omitempty"`
	// Excuse is set where a skipped stage is not owed.
	Excuse Excuse `json:"excuse,omitempty"`
	// Diagnosis may explain a stage that did not pass.
	Diagnosis *Diagnosis `json:"diagnosis,omitempty"`
	// Warnings do not change the status.
	Warnings []string `json:"warnings,omitempty"`
}

// Fault says who can mend a failure.
type Fault string

// Who is at fault.
const (
	// FaultChange is for the change's author to mend.
	FaultChange Fault = "change"
	// FaultRunner is for the machine's keeper to mend, and may pass by itself.
	FaultRunner Fault = "runner"
	// FaultUnknown could be either.
	FaultUnknown Fault = "unknown"
)

// Diagnosis explains a failure: where, what, and what to do next.
type Diagnosis struct {
	// Message is the first real error, in the tool's own words.
	Message string `json:"message"`
	// Path and Line are its place, where that is known.
	Path string `json:"path,omitempty"`
	Line int    `json:"line,omitempty"`
	// Cause is the error in plain words.
	Cause string `json:"cause,omitempty"`
	// Remedy says what to do next.
	Remedy string `json:"remedy,omitempty"`
	// Fault says who can do it.
	Fault Fault `json:"fault"`
	// Excerpt is a few lines of the log, or code for the author to add.
	Excerpt string `json:"excerpt,omitempty"`
	// Log is the full log's path, relative to the output folder.
	Log string `json:"log,omitempty"`
}
