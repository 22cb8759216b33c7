// Package reporters renders findings and results: as terminal text, Markdown, JSON, SARIF, JUnit,
// GitLab Code Quality and GitHub annotations. A reporter never changes a verdict, and the text that it is
// given stays text in every format. The subpackages github and gitlab publish a rendered report.
//
// The keys of the formats that programs read stay as they are. The wording and layout of text and Markdown may change.
package reporters
