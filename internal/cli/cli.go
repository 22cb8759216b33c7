// Package cli holds what both programs share: their surroundings, and the way from an error to an exit code.
package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/ascend-opdev/opdev/internal/config"
	"github.com/ascend-opdev/opdev/internal/proc/environ"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

// App is a program's surroundings.
type App struct {
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	Env            []string
	// Dir is the working folder.
	Dir string
	Now func() time.Time
	// Language is the one in which the program speaks at the terminal, and Stored that of what it writes for others: results, reports and JSON.
	Language, Stored message.Language
	// unprinted is the first error in printing, with which the command cannot pass.
	unprinted error
}

// Getenv returns a variable of the program's environment.
func (a *App) Getenv(name string) string { return environ.Get(a.Env, name) }

// Abs resolves a path that the user gave.
func (a *App) Abs(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(a.Dir, path)
}

// Colour reports whether w is a terminal that wants colour.
func (a *App) Colour(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd())) && a.Getenv("NO_COLOR") == "" && a.Getenv("TERM") != "dumb"
}

// Say puts a message into words as a line of progress or a warning.
func (a *App) Say(id string, args ...any) {
	fmt.Fprintln(a.Stderr, message.New(id, args...).In(a.Language))
}

// Print puts a message into words as a line of the command's output.
func (a *App) Print(id string, args ...any) {
	_, err := fmt.Fprintln(a.Stdout, message.New(id, args...).In(a.Language))
	a.unprinted = cmp.Or(a.unprinted, err)
}

// The exit codes of both programs.
const (
	ExitPass = iota
	ExitFail
	ExitUsage
	ExitCouldNotCheck
)

// Exit ends the program with a code, when the reason has already been printed.
type Exit int

func (e Exit) Error() string { return fmt.Sprintf("exit %d", int(e)) }

type usageError struct{ error }

func (e usageError) Said() message.Message { return message.Of(e.error) }

// Usagef returns an error that is the user's to mend by calling the program differently.
// Any other error that a command returns means that it could not check.
func Usagef(id string, args ...any) error { return usageError{message.Errorf(id, args...)} }

// Main runs a program in this process's surroundings, and exits.
func Main(command func(*App) *cobra.Command) {
	dir, err := os.Getwd()
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(ExitCouldNotCheck)
	}
	app := &App{Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, Env: os.Environ(), Dir: dir, Now: time.Now}
	os.Exit(Run(context.Background(), app, command(app), os.Args[1:]))
}

// Interruptible returns a context that a signal cancels, for a command that has children or files to clean up.
func Interruptible(ctx context.Context) (context.Context, context.CancelFunc) {
	// With a listener, a write to a closed pipe fails instead of ending the process before it has cleaned up.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		signals = append(signals, syscall.SIGHUP)
	}
	return signal.NotifyContext(ctx, signals...)
}

// Run runs a command line and returns its exit code.
func Run(ctx context.Context, app *App, root *cobra.Command, args []string) (code int) {
	// Go's own exit code for a panic is 2, which here means bad usage.
	defer func() {
		if crash := recover(); crash != nil {
			app.Say("%s: internal error: %v", root.Name(), crash)
			code = ExitCouldNotCheck
		}
	}()
	app.Configure("")
	started := false
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		err := errors.Join(cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups())
		started = err == nil
		return cmp.Or(err, app.checkLanguage())
	}
	root.Version, root.SilenceErrors, root.SilenceUsage = Version(), true, true
	root.SetArgs(append([]string{}, args...))
	root.SetIn(app.Stdin)
	root.SetOut(app.Stdout)
	root.SetErr(app.Stderr)

	cmd, err := root.ExecuteContextC(ctx)
	err = cmp.Or(err, app.unprinted)
	if err == nil {
		return ExitPass
	}
	if exit, ok := errors.AsType[Exit](err); ok {
		return int(exit)
	}
	app.Say("%s: %v", root.Name(), err)
	if !started {
		app.Say("Run '%s --help' for usage.", cmd.CommandPath())
		return ExitUsage
	}
	if errors.As(err, new(usageError)) || errors.As(err, new(*config.Error)) {
		return ExitUsage
	}
	return ExitCouldNotCheck
}
