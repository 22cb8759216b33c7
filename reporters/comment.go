package reporters

// Comment is a report to keep up to date on a pull or merge request.
type Comment struct {
	// Body is Markdown.
	Body string
	// Key tells apart the comments of several pipelines on one request. Most need only the empty key.
	Key string
	// Order places the run that wrote the comment in time, its most significant number first.
	// A comment is never replaced by one that comes earlier.
	Order []int64
}
