package result

// Tree identifies the files that a run tested: those of Result.Head, and how the work tree differed from them.
type Tree struct {
	// Digest covers the commit and all the differences. The gate accepts a result only for the tree that has it.
	Digest string `json:"digest"`
	// Uncommitted lists the differences at the start of the run, by path. A very long list is cut.
	Uncommitted []File `json:"uncommitted,omitempty"`
	// Generated lists the files that the run itself wrote into the work tree, which the gate does not count.
	Generated []File `json:"generated,omitempty"`
}

// File is one version of a file of the work tree.
type File struct {
	// Path is relative to the repository.
	Path string `json:"path"`
	// Digest is the SHA-256 of the contents with LF for CRLF, or a submodule's commit. It is empty for a deleted file.
	Digest string `json:"digest"`
}
