package forge

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/reporters"
)

// MarkerRoom is the part of a forge's size limit that the hidden marker may take.
const MarkerRoom = 512

// Note is a comment on a request.
type Note struct {
	ID     int64
	Body   string
	Author string
	Bot    bool
}

// Thread is the comments of one pull or merge request.
type Thread interface {
	// Page returns a page of comments, counted from 1, and the number of the next page or 0.
	Page(ctx context.Context, page int) ([]Note, int, error)
	// IsOwn reports whether the token's user wrote a comment.
	IsOwn(ctx context.Context, note Note) (bool, error)
	Create(ctx context.Context, body string) error
	Edit(ctx context.Context, id int64, body string) error
	Delete(ctx context.Context, id int64) error
}

// Publish makes the comment the only one with its key, unless a later run has written there. It reports whether it did.
// Every attempt starts by reading the thread, since a request that failed may still have made the comment.
func Publish(ctx context.Context, thread Thread, comment reporters.Comment) (written bool, err error) {
	prefix := "<!-- opdev:report key=" + strings.ReplaceAll(url.QueryEscape(comment.Key), "-", "%2D") + " order="
	marker := prefix + strings.Trim(fmt.Sprint(comment.Order), "[]") + " -->\n"
	if len(marker) > MarkerRoom {
		return false, message.Errorf("the comment's key is too long; use a short name")
	}
	body := marker + comment.Body
	created := false
	err = Retry(ctx, func(ctx context.Context) error {
		own, err := find(ctx, thread, prefix)
		if err != nil {
			return err
		}
		if len(own) == 0 && !created {
			if err := thread.Create(ctx, body); err != nil {
				return err
			}
			created = true
			// Another run may have found no comment at the same moment.
			if own, err = find(ctx, thread, prefix); err != nil {
				return err
			}
		}
		if len(own) == 0 {
			written = true
			return nil
		}
		written, err = settle(ctx, thread, own, posted{Note{Body: body}, comment.Order})
		return err
	})
	if created && err != nil {
		return true, message.Errorf("it was posted, but looking for a second one failed: %w", err)
	}
	return written && err == nil, err
}

// posted is one of opdev's comments.
type posted struct {
	Note
	order []int64
}

// settle leaves the latest report in the oldest comment, deletes the others, and reports whether that is the new one.
func settle(ctx context.Context, thread Thread, own []posted, report posted) (bool, error) {
	latest := report
	for _, other := range own {
		if slices.Compare(other.order, latest.order) > 0 {
			latest = other
		}
	}
	if strings.TrimSpace(own[0].Body) != strings.TrimSpace(latest.Body) {
		if err := thread.Edit(ctx, own[0].ID, latest.Body); err != nil {
			return false, err
		}
	}
	for _, extra := range own[1:] {
		if err := thread.Delete(ctx, extra.ID); err != nil {
			return false, err
		}
	}
	return latest.ID == 0, nil
}

// find returns the token's own comments that start with the marker, oldest first.
// A reply that quotes one does not start with it, and a copy has another author.
func find(ctx context.Context, thread Thread, prefix string) ([]posted, error) {
	found := map[int64]posted{}
	for page := 1; ; {
		notes, next, err := thread.Page(ctx, page)
		if err != nil {
			return nil, err
		}
		for _, note := range notes {
			rest, marked := strings.CutPrefix(note.Body, prefix)
			if !marked {
				continue
			}
			own, err := thread.IsOwn(ctx, note)
			if err != nil {
				return nil, err
			}
			if own {
				found[note.ID] = posted{note, parseOrder(rest)}
			}
		}
		if next <= page {
			break
		}
		page = next
	}
	return slices.SortedFunc(maps.Values(found), func(a, b posted) int { return cmp.Compare(a.ID, b.ID) }), nil
}

func parseOrder(text string) []int64 {
	var order []int64
	for field := range strings.FieldsSeq(text) {
		n, err := strconv.ParseInt(field, 10, 64)
		if err != nil {
			break
		}
		order = append(order, n)
	}
	return order
}
