// Package fakeforge is a stand-in for the few endpoints of GitHub, GitLab, GitCode and Gitee that opdev uses,
// for the cases that a real server cannot be made to show: limits, faults and races.
package fakeforge

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"
)

// Token is the only token that may write, and Self its user.
const (
	Token = "token-of-the-gate-job"
	Self  = "opdev[bot]"
)

// The roots of the APIs, as a self-managed server has them, and the one repository.
const (
	GitHubRoot  = "/api/v3"
	GitLabRoot  = "/api/v4"
	GitCodeRoot = "/gitcode/api/v5"
	GiteeRoot   = "/gitee/api/v5"
	Repository  = "acme/ops"
)

// Comment is a comment on request 7, the only one.
type Comment struct {
	ID           int
	Author, Body string
}

// Request is the number of the only pull or merge request.
const Request = 7

// Status is a commit status.
type Status struct {
	Commit                      string
	Context, State, Description string
	Pipeline                    int `json:"pipeline_id"`
	Ref                         string
}

// Run is a run of a workflow on GitHub.
type Run struct {
	ID         int    `json:"id"`
	Number     int    `json:"run_number"`
	Workflow   int    `json:"workflow_id"`
	Conclusion string `json:"conclusion,omitempty"`
}

// Forge is the server. Set its fields before the first request, and read them after the last.
type Forge struct {
	Comments []Comment
	Statuses []Status
	// Head is the commit of the pull request, which comes from the branch fix of fork/ops.
	Head string
	// Target is the branch that it would be merged into, and Base its commit.
	Target, Base string
	Labels       []string
	Draft        bool
	// Jobs are those of the pipeline, as its forge lists them.
	Jobs []map[string]any
	// Runs are the workflow runs for that commit.
	Runs []Run
	// Log has the method and path of each request.
	Log []string
	// Intercept may answer in the server's place. It can call serve to have the request carried out.
	Intercept func(w http.ResponseWriter, r *http.Request, serve http.HandlerFunc)

	mutex sync.Mutex
}

// Add appends a comment.
func (f *Forge) Add(author, body string) {
	id := 1000
	if len(f.Comments) > 0 {
		id = f.Comments[len(f.Comments)-1].ID + 1
	}
	f.Comments = append(f.Comments, Comment{id, author, body})
}

// RoundTrip serves a request without a socket, so that a test can run on a fake clock.
func (f *Forge) RoundTrip(r *http.Request) (*http.Response, error) {
	recorder := httptest.NewRecorder()
	f.ServeHTTP(recorder, r.Clone(r.Context()))
	if err := r.Context().Err(); err != nil {
		return nil, err
	}
	response := recorder.Result()
	response.Request = r
	return response, nil
}

func (f *Forge) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.Log = append(f.Log, r.Method+" "+r.URL.Path)
	if f.Intercept != nil {
		f.Intercept(w, r, f.serve)
	} else {
		f.serve(w, r)
	}
}

// Refuse answers with an error, and with headers given as name and value in turn.
func Refuse(w http.ResponseWriter, code int, message string, headers ...string) {
	for pair := range slices.Chunk(headers, 2) {
		w.Header().Set(pair[0], pair[1])
	}
	answer(w, code, object{"message": message})
}

type object = map[string]any

func answer(w http.ResponseWriter, code int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(code)
	_ = json.NewEncoder(w).Encode(body) // the client reports a broken answer
}

func (f *Forge) serve(w http.ResponseWriter, r *http.Request) {
	if r.Method != http.MethodGet && r.Header.Get("Authorization") != "Bearer "+Token && r.Header.Get("Private-Token") != Token {
		Refuse(w, http.StatusForbidden, "Resource not accessible by integration")
		return
	}
	repo, project := GitHubRoot+"/repos/"+Repository, GitLabRoot+"/projects/{project}"
	comments, notes := fmt.Sprintf("%s/issues/%d/comments", repo, Request), fmt.Sprintf("%s/merge_requests/%d/notes", project, Request)
	pull := object{"number": Request, "draft": f.Draft, "labels": f.labels(), "base": object{"ref": f.Target, "sha": f.Base}, "head": object{"sha": f.Head, "ref": "fix", "repo": object{"full_name": "fork/ops"}}}
	merge := object{"sha": f.Head, "draft": f.Draft, "labels": f.Labels, "target_branch": f.Target, "diff_refs": object{"start_sha": f.Base}}
	mux := http.NewServeMux()
	f.routeVersion5(mux, pull)
	for pattern, handler := range map[string]http.HandlerFunc{
		"GET " + comments: f.list, "POST " + comments: f.write,
		"PATCH " + repo + "/issues/comments/{id}": f.write, "DELETE " + repo + "/issues/comments/{id}": f.write,
		"GET " + notes: f.list, "POST " + notes: f.write, "PUT " + notes + "/{id}": f.write, "DELETE " + notes + "/{id}": f.write,
		"POST " + repo + "/statuses/{commit}": f.status, "POST " + project + "/statuses/{commit}": f.status,
		"GET " + repo + "/pulls":                                  fixed(http.StatusOK, []object{pull}),
		fmt.Sprintf("GET %s/pulls/%d", repo, Request):             fixed(http.StatusOK, pull),
		fmt.Sprintf("GET %s/merge_requests/%d", project, Request): fixed(http.StatusOK, merge),
		"GET " + repo + "/actions/runs/{run}/jobs":                fixed(http.StatusOK, object{"jobs": f.Jobs}),
		"GET " + project + "/pipelines/{pipeline}/jobs":           fixed(http.StatusOK, f.Jobs),
		"GET " + repo + "/actions/runs":                           fixed(http.StatusOK, object{"workflow_runs": f.Runs}),
		"GET " + GitHubRoot + "/user":                             fixed(http.StatusForbidden, object{"message": "Resource not accessible by integration"}),
		"GET " + GitLabRoot + "/user":                             fixed(http.StatusOK, object{"username": Self}),
	} {
		mux.Handle(pattern, handler)
	}
	mux.ServeHTTP(w, r)
}

func fixed(code int, body any) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { answer(w, code, body) }
}

func (f *Forge) labels() (labels []object) {
	for _, name := range f.Labels {
		labels = append(labels, object{"name": name})
	}
	return labels
}

func (c Comment) object() object {
	kind := "User"
	if strings.HasSuffix(c.Author, "[bot]") {
		kind = "Bot"
	}
	return object{"id": c.ID, "body": c.Body, "user": object{"login": c.Author, "type": kind}, "author": object{"username": c.Author}}
}

func (f *Forge) list(w http.ResponseWriter, r *http.Request) {
	page, _ := strconv.Atoi(r.URL.Query().Get("page"))
	size, err := strconv.Atoi(r.URL.Query().Get("per_page"))
	if err != nil {
		size = 20
	}
	page, size = max(page, 1), min(size, 100)
	if page*size < len(f.Comments) {
		w.Header().Set("Link", fmt.Sprintf(`<http://%s%s?page=%d>; rel="next"`, r.Host, r.URL.Path, page+1))
		w.Header().Set("X-Next-Page", strconv.Itoa(page+1))
	}
	listed := []object{}
	for _, c := range f.Comments[min((page-1)*size, len(f.Comments)):min(page*size, len(f.Comments))] {
		listed = append(listed, c.object())
	}
	answer(w, http.StatusOK, listed)
}

func (f *Forge) write(w http.ResponseWriter, r *http.Request) {
	at := slices.IndexFunc(f.Comments, func(c Comment) bool { return strconv.Itoa(c.ID) == r.PathValue("id") })
	var sent struct{ Body string }
	switch {
	case at < 0 && r.Method != http.MethodPost:
		Refuse(w, http.StatusNotFound, "Not Found")
	case r.Method == http.MethodDelete:
		f.Comments = slices.Delete(f.Comments, at, at+1)
		w.WriteHeader(http.StatusNoContent)
	case json.NewDecoder(r.Body).Decode(&sent) != nil, strings.HasPrefix(r.URL.Path, GitHubRoot) && utf8.RuneCountInString(sent.Body) > 65536:
		Refuse(w, http.StatusUnprocessableEntity, "Validation Failed")
	case r.Method == http.MethodPost:
		f.Add(Self, sent.Body)
		answer(w, http.StatusCreated, f.Comments[len(f.Comments)-1].object())
	default:
		f.Comments[at].Body = sent.Body
		answer(w, http.StatusOK, f.Comments[at].object())
	}
}

func (f *Forge) status(w http.ResponseWriter, r *http.Request) {
	var sent struct {
		Status
		Name string
	}
	if json.NewDecoder(r.Body).Decode(&sent) != nil {
		Refuse(w, http.StatusUnprocessableEntity, "Validation Failed")
		return
	}
	sent.Commit, sent.Context = r.PathValue("commit"), sent.Context+sent.Name
	f.Statuses = append(f.Statuses, sent.Status)
	answer(w, http.StatusCreated, object{})
}
