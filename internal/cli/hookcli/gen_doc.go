package hookcli

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/ascend-opdev/opdev/internal/authoring"
	"github.com/ascend-opdev/opdev/internal/authoring/technical"
	"github.com/ascend-opdev/opdev/internal/cli"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/repo/view"
	"github.com/ascend-opdev/opdev/internal/text/textfile"
)

func genDoc(app *cli.App) *cobra.Command {
	cmd := &cobra.Command{
		Use: "doc OP", Short: "Write the technical description of the host, the tiling and the kernel",
		Args: takes(1, 1, oneOperator), ValidArgsFunction: completeOperator(app),
	}
	var reference string
	var promptOnly bool
	cmd.Flags().StringVar(&reference, "reference", "", "a README `file` whose order of sections to follow")
	cmd.Flags().BoolVar(&promptOnly, "prompt", false, "print a prompt with the facts and the sources, and write nothing")
	language, models := languageFlag(cmd), addModelFlags(cmd)
	cmd.MarkFlagsMutuallyExclusive("prompt", "send")
	return writing(app, cmd, func(w *writer, args []string) (*authoring.Draft, error) {
		op, err := w.documented(args[0])
		if err != nil {
			return nil, err
		}
		client, err := models.client(app, w.Config.Model)
		if err != nil {
			return nil, err
		}
		doc, err := technical.New(op, language(op))
		if err != nil {
			return nil, err
		}
		if reference != "" {
			if err := follow(doc, app.Abs(reference)); err != nil {
				return nil, cli.Usagef("the reference %s cannot be followed: %w", reference, err)
			}
		}
		switch {
		case promptOnly:
			_, err := fmt.Fprint(app.Stdout, doc.Prompt())
			return nil, err
		case client == nil:
			return doc.Draft(), nil
		}
		answer, err := w.ask(client, doc.Prompt(), doc.Draft())
		if err != nil {
			return nil, err
		}
		return doc.DraftWith(answer, client.Name)
	})
}

// documented returns the operator that gen doc is asked about, which may be one of several in a folder.
func (w *writer) documented(name string) (*project.Operator, error) {
	op, err := w.operator(name)
	if shared := technical.InSharedFolder(w.Project, name); shared != nil && (err != nil || op.Dir == shared.Dir) {
		if folder := w.OperatorOf(shared.KernelFiles()[0]); folder != nil {
			w.subject = folder.Path()
		}
		return shared, nil
	}
	if err != nil {
		return nil, err
	}
	if w.subject = op.Path(); !op.HasCode() && op.OpDef() == nil {
		return nil, cmp.Or(requirePhases(op), authoring.Refusef("%s has no code to describe yet; see opdev-hook status %[1]s", op.Name))
	}
	return op, nil
}

func follow(doc *technical.Document, path string) error {
	data, err := view.ReadBounded(os.DirFS(filepath.Dir(path)), filepath.Base(path))
	if err != nil {
		return err
	}
	text, err := textfile.Decode(data)
	if err != nil {
		return err
	}
	return doc.Follow(text)
}
