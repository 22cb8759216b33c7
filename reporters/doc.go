// Package reporters renders findings and results: as terminal text, Markdown, JSON, SARIF, JUnit,
// GitLab Code Quality and GitHub annotations. A reporter never changes a verdict, and the text that it is
// given stays text in every format. The subpackages github and gitlab publish a rendered report.
package reporters
