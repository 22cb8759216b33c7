package fakeforge

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
)

// routeVersion5 adds GitCode and Gitee, with the oddities that their references and clients record.
func (f *Forge) routeVersion5(mux *http.ServeMux, pull object) {
	for _, root := range []string{GitCodeRoot, GiteeRoot} {
		repo := root + "/repos/" + Repository
		comments := fmt.Sprintf("%s/pulls/%d/comments", repo, Request)
		write := f.write
		if root == GitCodeRoot {
			write = f.writeOnGitCode
		}
		mux.Handle(fmt.Sprintf("GET %s/pulls/%d", repo, Request), fixed(http.StatusOK, pull))
		mux.Handle("GET "+root+"/user", fixed(http.StatusOK, object{"id": "64c71c3d", "login": Self}))
		mux.HandleFunc("GET "+comments, f.listVersion5)
		mux.HandleFunc("POST "+comments, write)
		mux.HandleFunc("PATCH "+repo+"/pulls/comments/{id}", write)
		mux.HandleFunc("DELETE "+repo+"/pulls/comments/{id}", write)
	}
	mux.HandleFunc("POST "+GiteeRoot+"/repos/"+Repository+"/check-runs", func(w http.ResponseWriter, r *http.Request) {
		f.Statuses = append(f.Statuses, Status{
			Commit: r.PostFormValue("head_sha"), Context: r.PostFormValue("name"), State: r.PostFormValue("conclusion"), Description: r.PostFormValue("output[summary]"),
		})
		answer(w, http.StatusCreated, object{})
	})
}

func discussion(id int) string { return fmt.Sprintf("%039xf", id) }

// listVersion5 sends no header for paging. GitCode lists the newest first, and gives some comments a hash as their ID.
func (f *Forge) listVersion5(w http.ResponseWriter, r *http.Request) {
	query, onGitCode := r.URL.Query(), strings.HasPrefix(r.URL.Path, GitCodeRoot)
	page, _ := strconv.Atoi(query.Get("page"))
	size, err := strconv.Atoi(query.Get("per_page"))
	if err != nil {
		size = 20
	}
	all := slices.Clone(f.Comments)
	if onGitCode && query.Get("direction") != "asc" {
		slices.Reverse(all)
	}
	listed := []object{}
	for _, c := range all[min((max(page, 1)-1)*size, len(all)):min(max(page, 1)*size, len(all))] {
		entry := object{"id": c.ID, "body": c.Body, "user": object{"id": "64c71c3d", "login": c.Author}}
		if onGitCode && c.ID%2 == 1 {
			entry["id"], entry["note_id"] = discussion(c.ID), c.ID
		}
		listed = append(listed, entry)
	}
	answer(w, http.StatusOK, listed)
}

// writeOnGitCode answers a new comment with an ID that cannot edit it, and an edit with nothing.
func (f *Forge) writeOnGitCode(w http.ResponseWriter, r *http.Request) {
	done := httptest.NewRecorder()
	f.write(done, r)
	switch {
	case done.Code >= http.StatusBadRequest:
		answer(w, done.Code, object{"error_code": done.Code, "error_code_name": "UN_KNOW", "error_message": http.StatusText(done.Code)})
	case r.Method == http.MethodPost:
		answer(w, http.StatusOK, object{"id": discussion(len(f.Comments))})
	default:
		w.WriteHeader(http.StatusAccepted)
	}
}
