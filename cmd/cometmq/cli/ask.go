package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"
)

// asksFirst gives a destructive command --yes.
func asksFirst(command *cobra.Command) *cobra.Command {
	command.Flags().BoolP("yes", "y", false, "do not ask first; needed where there is no terminal")
	return command
}

func (r *run) confirm(format string, args ...any) error {
	if yes, _ := r.flags.GetBool("yes"); yes {
		return nil
	}
	action := printable(fmt.Sprintf(format, args...))
	if !isTerminal(r.in) {
		return badUsage("this would %s; add --yes to do so", action)
	}
	_, _ = fmt.Fprintf(r.errOut, "This will %s. Go on? [y/N] ", action)
	reply, _ := unlessInterrupted(r, func() (string, error) { return bufio.NewReader(r.in).ReadString('\n') })
	if reply = strings.ToLower(strings.TrimSpace(reply)); reply != "y" && reply != "yes" {
		return errors.New("nothing was changed")
	}
	return nil
}

func (r *run) readSecret() (string, error) {
	if !isTerminal(r.in) {
		return unlessInterrupted(r, func() (string, error) {
			lines := bufio.NewScanner(asUTF8(r.in))
			lines.Scan()
			return lines.Text(), lines.Err()
		})
	}
	terminal := int(os.Stdin.Fd())
	state, err := term.GetState(terminal)
	if err != nil {
		return "", err
	}
	// After an interrupt ReadPassword still waits, with the echo off.
	defer func() { _ = term.Restore(terminal, state) }()
	_, _ = fmt.Fprint(r.errOut, "Secret: ")
	defer r.note("")
	secret, err := unlessInterrupted(r, func() ([]byte, error) { return term.ReadPassword(terminal) })
	return string(secret), err
}

// unlessInterrupted waits for a read of standard input. That cannot be cancelled, so after an
// interrupt it ends with the process.
func unlessInterrupted[T any](r *run, read func() (T, error)) (none T, _ error) {
	var value T
	done := make(chan error, 1)
	go func() {
		var err error
		value, err = read()
		done <- err
	}()
	select {
	case err := <-done:
		return value, err
	case <-r.ctx.Done():
		return none, context.Cause(r.ctx)
	}
}
