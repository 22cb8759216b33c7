package git

import (
	"bufio"
	"fmt"
	"io"
	"os/exec"
	"sync"

	"github.com/ascend-opdev/opdev/internal/repo/view"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

// blobReader serves all file contents from one git cat-file process, started on first use.
type blobReader struct {
	repo *Repo

	mu       sync.Mutex
	cmd      *exec.Cmd
	requests io.WriteCloser
	replies  *bufio.Reader
}

func (b *blobReader) read(id string) ([]byte, error) {
	if err := b.start(); err != nil {
		return nil, err
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if _, err := io.WriteString(b.requests, id+"\n"); err != nil {
		return nil, message.Errorf("git cat-file: %w", err)
	}
	header, err := b.replies.ReadString('\n')
	if err != nil {
		return nil, message.Errorf("git cat-file: %w", err)
	}
	var size int
	if _, err := fmt.Sscanf(header, id+" blob %d\n", &size); err != nil {
		return nil, message.Errorf("git does not have its contents, object %s; run git fsck", id)
	}
	data := make([]byte, min(size, view.MaxFileSize))
	if _, err := io.ReadFull(b.replies, data); err != nil {
		return nil, message.Errorf("git cat-file: %w", err)
	}
	_, err = b.replies.Discard(size - len(data) + 1)
	return data, err
}

// start does nothing if the process runs.
func (b *blobReader) start() error {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.cmd != nil {
		return nil
	}
	cmd := b.repo.command("cat-file", "--batch")
	requests, err := cmd.StdinPipe()
	if err != nil {
		return err
	}
	replies, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	b.cmd, b.requests, b.replies = cmd, requests, bufio.NewReaderSize(replies, 64<<10)
	return nil
}

func (b *blobReader) close() {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.cmd != nil {
		_ = b.requests.Close()
		go b.cmd.Wait() //nolint:errcheck // every reply that mattered has been read
		b.cmd = nil
	}
}
