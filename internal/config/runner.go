package config

// Runner describes the CI runners that have one chip.
type Runner struct {
	Labels []string `yaml:"labels" doc:"Their GitHub labels or GitLab tags."`
	Count  int      `yaml:"count" min:"1" doc:"Over how many jobs the operators are spread at most."`
}
