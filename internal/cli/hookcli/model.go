package hookcli

import (
	"cmp"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/ascend-opdev/opdev/internal/authoring"
	"github.com/ascend-opdev/opdev/internal/authoring/llm"
	"github.com/ascend-opdev/opdev/internal/cli"
	"github.com/ascend-opdev/opdev/internal/config"
)

// modelFlags are the flags of a generator that can have a model write for it.
type modelFlags struct {
	send           bool
	endpoint, name string
	limit          time.Duration
}

func addModelFlags(cmd *cobra.Command) *modelFlags {
	f := &modelFlags{}
	cmd.Flags().BoolVar(&f.send, "send", false, "send the prompt to the model; without this, nothing leaves the machine")
	cmd.Flags().StringVar(&f.endpoint, "endpoint", "", "the base `URL` of an OpenAI-compatible server (default $OPDEV_MODEL_ENDPOINT); its key is $OPDEV_MODEL_KEY")
	cmd.Flags().StringVar(&f.name, "model", "", "the model's `name` (default $OPDEV_MODEL, then model.name in "+config.FileName+")")
	cmd.Flags().DurationVar(&f.limit, "timeout", 5*time.Minute, "how long to wait for the model")
	return f
}

// client returns the model to ask, or nil without --send.
// Whoever wrote the repository's configuration chooses neither where its user's sources go nor who gets the key.
func (f *modelFlags) client(app *cli.App, configured config.Model) (*llm.Client, error) {
	if !f.send {
		if f.endpoint != "" || f.name != "" {
			return nil, cli.Usagef("--endpoint and --model only say which model; add --send to ask it")
		}
		return nil, nil
	}
	own := cmp.Or(f.endpoint, app.Getenv("OPDEV_MODEL_ENDPOINT"))
	client := &llm.Client{Name: cmp.Or(f.name, app.Getenv("OPDEV_MODEL"), configured.Name), Limit: f.limit}
	if cmp.Or(own, configured.Endpoint) == "" || client.Name == "" {
		return nil, cli.Usagef("--send needs a model: pass --endpoint URL and --model NAME, or set OPDEV_MODEL_ENDPOINT and OPDEV_MODEL")
	}
	var err error
	client.Endpoint, err = llm.ParseEndpoint(cmp.Or(own, configured.Endpoint))
	switch {
	case err != nil:
		return nil, cli.Usagef("%w", err)
	case own != "":
		client.Key = strings.TrimSpace(app.Getenv("OPDEV_MODEL_KEY"))
	case !llm.IsLocal(client.Endpoint):
		return nil, cli.Usagef("%s names %s, which is not on this machine; if you trust it with the sources and your key, pass it as --endpoint or set OPDEV_MODEL_ENDPOINT", config.FileName, client.Endpoint)
	}
	return client, nil
}

// ask returns the model's answer. It spares the wait where a person's text is in the way of the draft that the answer is for.
func (w *writer) ask(client *llm.Client, prompt string, draft *authoring.Draft) (string, error) {
	if _, _, err := w.changes(draft); err != nil {
		return "", err
	}
	w.app.Say("sending %d bytes to %s at %s", len(prompt), client.Name, client.Endpoint)
	return client.Ask(w.cmd.Context(), prompt)
}
