package hookcli

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/ascend-opdev/opdev/internal/cli"
	"github.com/ascend-opdev/opdev/internal/config"
	"github.com/ascend-opdev/opdev/internal/testing/testrig"
)

// author runs opdev-hook in a copy of the example library.
type author struct {
	*testrig.Repo
	t   *testing.T
	env []string
}

func newAuthor(t *testing.T) *author {
	a := &author{testrig.NewRepo(t), t, append([]string{"PATH=" + os.Getenv("PATH")}, testrig.GitEnv...)}
	a.CopyExamples()
	return a
}

// does runs a command line, which must end with the code and print each of the texts.
func (a *author) does(line string, code int, texts ...string) {
	a.t.Helper()
	var out strings.Builder
	app := &cli.App{Stdout: &out, Stderr: &out, Env: a.env, Dir: a.Dir}
	got := cli.Run(a.t.Context(), app, Command(app), strings.Fields(line))
	for _, text := range append(texts, "") {
		if got != code || !strings.Contains(out.String(), text) {
			a.t.Fatalf("%s: want exit %d and %q, got exit %d:\n%s", line, code, text, got, &out)
		}
	}
}

// serveModel answers every question alike, and passes on each with its Authorization header.
func serveModel(t *testing.T, answer *string) (string, chan string) {
	asked := make(chan string, 16)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		asked <- r.Header.Get("Authorization") + string(body)
		_ = json.NewEncoder(w).Encode(map[string]any{"choices": []any{map[string]any{"message": map[string]string{"content": *answer}}}})
	}))
	t.Cleanup(server.Close)
	return server.URL + "/v1", asked
}

func TestGenReadmeSparesAPersonsText(t *testing.T) {
	a := newAuthor(t)
	a.does("gen readme swish", 1, "--force")
	a.does("gen readme swish --force", 0, "updated csrc/ops/swish/README.md", "next: ")
	a.does("gen readme swish --language en", 0, "updated")
	a.Replace("csrc/ops/swish/README.md", "## Description", "## Description\n\nMine.")
	a.does("gen readme swish", 1, "--force")
	a.does("new acosh", 0)
	a.does("gen readme acosh", 1, "the design comes first, and is unfinished")
	a.does("gen doc acosh", 1, "no code")
}

func TestNothingIsSentUnlessTheUserAsksAndChooses(t *testing.T) {
	a, answer := newAuthor(t), "## Overview\n\nIt calls `Sigmoid3`.\n"
	url, asked := serveModel(t, &answer)
	a.env = append(a.env, "OPDEV_MODEL_KEY=the-users-key")
	a.does("gen doc swish --send", 2, "--endpoint")
	a.Write(".opdev.yml", "model: {name: m, endpoint: "+url+"}\n")
	a.does("gen doc swish", 0, "wrote csrc/ops/swish/technical.md")
	a.does("gen doc swish --prompt", 0, "## Tiling 设计", "11     TORCH_CHECK(")
	a.does("gen doc swish --endpoint "+url, 2, "add --send")
	if len(asked) > 0 {
		t.Fatal("the model was asked without --send")
	}
	a.does("gen doc swish --send", 0, "the sources lack: Sigmoid3")
	if question := <-asked; strings.Contains(question, "the-users-key") || !strings.Contains(question, "TORCH_CHECK") {
		t.Errorf("the repository's endpoint got %.100s", question)
	}
	a.does("gen doc swish --send --endpoint "+url, 0)
	if question := <-asked; !strings.HasPrefix(question, "Bearer the-users-key") {
		t.Errorf("the user's endpoint got %.100s", question)
	}
}

// This asks the flags alone, so that no request could be made even if they let the endpoint through.
func TestARepositoryCannotChooseARemoteEndpoint(t *testing.T) {
	client, err := (&modelFlags{send: true}).client(&cli.App{}, config.Model{Name: "m", Endpoint: "https://model.invalid/v1"})
	if client != nil || err == nil || !strings.Contains(err.Error(), "not on this machine") {
		t.Errorf("got %v, %v", client, err)
	}
}

func TestADraftedDesignIsChecked(t *testing.T) {
	a := newAuthor(t)
	answer := "No."
	url, asked := serveModel(t, &answer)
	send := "gen design acosh -d y=acosh(x) --send --model m --endpoint " + url
	a.does("new acosh", 0)
	a.does("gen design acosh", 2, "--description")
	a.does("gen design acosh -d y=acosh(x)", 0, "y=acosh(x)", "48 vector cores", "196608 bytes", "TODO(opdev)")
	a.does(send, 3, "no design")
	answer = strings.ReplaceAll(a.Read("csrc/ops/swish/design.md"), "swish", "acosh") + "\n## Open\n\nTODO(opdev): the domain\n"
	a.does(send, 0, "updated csrc/ops/acosh/design.md", "[design/placeholder]")
	a.does(send, 1, "--force")
	if len(asked) != 2 {
		t.Errorf("the model was asked %d times", len(asked))
	}
}

func TestGenDocInASharedFolder(t *testing.T) {
	archive, err := os.ReadFile(testrig.Source("internal", "authoring", "technical", "testdata", "shared.txtar"))
	if err != nil {
		t.Fatal(err)
	}
	for _, dir := range []string{"ops/", ""} {
		a := newAuthor(t)
		a.Unpack(strings.ReplaceAll(string(archive), "-- ops/", "-- "+dir))
		a.does("gen doc clip --reference csrc/ops/swish/README.md", 0, "wrote "+dir+"docs/clip/README.md")
		a.does("gen doc clip --dry-run --language en", 0, "OpDef `Clip`", "`Mins`")
		a.does("gen doc clip_grad", 0, "wrote "+dir+"docs/clip_grad/README.md", "next: ")
		a.does("gen doc clip --reference absent.md", 2, "absent.md")
	}
}

func TestGenReviewSortsTheFindings(t *testing.T) {
	a := newAuthor(t)
	a.does("gen review add_rms_norm --language en --dry-run", 0, "**No error is left.** Errors: 0. Warnings: 0.")
	const module = "triton_ops/add_rms_norm/add_rms_norm.py"
	a.Replace(module, "element_ty), mask=inside)", "element_ty))")
	a.Replace(module, "multibuffer=True", "SIZE=1")
	a.Write(".opdev.yml", "rules: {triton/fixed-core-count: off}\n")
	a.does("gen review add_rms_norm --language en", 0, "wrote triton_ops/add_rms_norm/review.md")
	rest := a.Read("triton_ops/add_rms_norm/review.md")
	for _, want := range []string{"not passed", "## Host", "error: `triton/launch-mismatch`", "## Device", ": `triton/unmasked-tile`", "add_rms_norm.py#L34", "## Performance", "switched off"} {
		_, after, found := strings.Cut(rest, want)
		if !found {
			t.Fatalf("%q is not in\n%s", want, rest)
		}
		rest = after
	}
}

func TestGenReviewOfAscendC(t *testing.T) {
	a := newAuthor(t)
	const kernel = "csrc/ops/swish/op_kernel/swish.cpp"
	a.does("gen review swish --language en --dry-run", 0, "**No error is left.** Errors: 0. Warnings: 0.", "## Registration and build", "`ascendc/unregistered`")
	a.Replace(kernel, "Compute(count);", "Compute(count);\nfree(malloc(8));\n// opdev:ignore ascendc/repeat-overflow it is only a test")
	a.does("gen review swish --language en", 0, "wrote csrc/ops/swish/review.md")
	host, device, _ := strings.Cut(a.Read("csrc/ops/swish/review.md"), "## Device")
	if !strings.Contains(host, "not passed") || !strings.Contains(device, "error: `ascendc/host-call-in-kernel`") || !strings.Contains(device, "it is only a test") || strings.Contains(device, "triton/") {
		t.Error(host, device)
	}
}

func TestAGeneratedPageGoesStaleWithItsOwnSources(t *testing.T) {
	const dir = "csrc/ops/swish/"
	a := newAuthor(t)
	for _, command := range []string{"readme swish --force", "doc swish", "review swish", "readme add_rms_norm --force"} {
		a.does("gen "+command, 0)
	}
	stale := func(want string) {
		t.Helper()
		var pages []string
		for line := range strings.Lines(a.Run(nil, "opdev-hook", "check", "--all").String()) {
			if name, _, _ := strings.Cut(line, ":"); strings.Contains(line, "[docs/stale-page]") {
				pages = append(pages, strings.TrimPrefix(name, dir))
			}
		}
		if got := strings.Join(pages, " "); got != want {
			t.Errorf("these are stale: %q; want %q", got, want)
		}
	}
	a.Write(dir+"op_host/swish.cpp", strings.ReplaceAll(a.Read(dir+"op_host/swish.cpp"), "\n", "\r\n"))
	a.Replace("triton_ops/add_rms_norm/add_rms_norm.py", "x * x", "x * x * 1")
	stale("")
	a.Replace(dir+"op_host/swish.cpp", "    auto platform", "    // Ask.\r\n    auto platform")
	stale("review.md technical.md")
	a.Replace(dir+"op_host/swish.cpp", "// Ask.", `TORCH_CHECK(x.numel() < 99, "too long");`)
	stale("README.md review.md technical.md")
	a.does("gen readme swish", 0)
	stale("review.md technical.md")
}
