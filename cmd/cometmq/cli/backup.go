package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cometmq/cometmq/openapi/sdk/go/api"
	"github.com/cometmq/cometmq/store"
	"github.com/cometmq/cometmq/store/vfs"
)

func backupCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "backup FILE", Short: "Download a broker's backup and check it", Args: cobra.ExactArgs(1),
		Long:    "Download a broker's backup while it serves. FILE appears only once it is whole and checked; - is standard output.",
		Example: "  cometmq backup broker-a.backup\n  cometmq backup - --broker broker-b | zstd > broker-b.backup.zst",
	}
	broker := command.Flags().String("broker", "", "the broker, if there are several")
	return leaf(command, func(r *run) (err error) {
		if err := r.checkBackupTarget(r.args[0]); err != nil {
			return err
		}
		if *broker == "" {
			if *broker, err = onlyBroker(r); err != nil {
				return err
			}
		}
		if r.args[0] == "-" {
			_, err := download(r, *broker, r.out)
			return err
		}
		size, err := downloadToFile(r, *broker, r.args[0])
		if err != nil {
			return err
		}
		return r.say(map[string]any{"broker": *broker, "file": r.args[0], "bytes": size}, "wrote %d bytes of %s to %s", size, *broker, r.args[0])
	})
}

// checkBackupTarget keeps the finished file from being renamed over a folder or a device.
func (r *run) checkBackupTarget(path string) error {
	if path == "-" {
		if isTerminal(r.out) {
			return badUsage("standard output is a terminal; give a file, or pipe it")
		}
	} else if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return badUsage("%s is not a regular file; give a file's name, or - for standard output", path)
	}
	return nil
}

func onlyBroker(r *run) (string, error) {
	cluster, err := read[api.ClusterInfo](r.client.GetCluster(r.ctx))
	if err != nil {
		return "", err
	}
	var names []string
	for _, b := range cluster.value.Brokers {
		names = append(names, b.Name)
	}
	if len(names) != 1 {
		return "", badUsage("each broker has its own backup; give --broker and one of [%s]", strings.Join(names, ", "))
	}
	return names[0], nil
}

// downloadToFile leaves an earlier backup in place unless the new one is whole.
func downloadToFile(r *run, broker, path string) (int64, error) {
	partial, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path)+".partial-")
	if err != nil {
		return 0, err
	}
	defer func() { _ = os.Remove(partial.Name()) }()
	size, err := download(r, broker, partial)
	if err = errors.Join(err, partial.Sync(), partial.Close()); err != nil {
		return 0, err
	}
	if err := os.Rename(partial.Name(), path); err != nil {
		return 0, err
	}
	return size, vfs.OS.SyncDir(filepath.Dir(path))
}

type countingWriter struct {
	io.Writer
	progress *progress
}

func (w countingWriter) Write(data []byte) (int, error) {
	n, err := w.Writer.Write(data)
	w.progress.add(n)
	return n, err
}

func download(r *run, broker string, to io.Writer) (int64, error) {
	response, err := r.client.GetBackup(r.ctx, broker)
	if err != nil {
		return 0, err
	}
	defer func() { _ = response.Body.Close() }()
	p := r.startProgress("bytes")
	defer p.end()
	archive := io.TeeReader(response.Body, countingWriter{to, p})
	if _, err := store.CheckBackup(archive); err != nil {
		return 0, fmt.Errorf("the backup is not whole: %w", err)
	}
	_, err = io.Copy(io.Discard, archive)
	return p.count, err
}
