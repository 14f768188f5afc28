package store

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/cometmq/cometmq/migrations"
	"github.com/cometmq/cometmq/store/checkpoint"
	"github.com/cometmq/cometmq/store/internal/fault"
	"github.com/cometmq/cometmq/store/replica"
	"github.com/cometmq/cometmq/store/vfs"
)

// archive reads a backup. As an io.Reader it gives the pieces of the current section's name.
type archive struct {
	decoder *checkpoint.Decoder
	// name and data are the current section; err is io.EOF once the whole archive has passed.
	name    string
	data    []byte
	err     error
	reading string
}

func (a *archive) next() {
	if a.err == nil {
		a.name, a.data, a.err = a.decoder.Next()
	}
}

func (a *archive) Read(b []byte) (int, error) {
	for a.err == nil && a.name == a.reading && len(a.data) == 0 {
		a.next()
	}
	if a.err != nil {
		return 0, a.err
	} else if a.name != a.reading {
		return 0, io.EOF
	}
	n := copy(b, a.data)
	a.data = a.data[n:]
	return n, nil
}

func (a *archive) pieces(name string) io.Reader {
	a.reading = name
	return a
}

func openArchive(r io.Reader) (*archive, Manifest, error) {
	a := &archive{decoder: checkpoint.NewDecoder(r, "the archive", maxArchiveSectionBytes)}
	var manifest Manifest
	if a.next(); a.err != nil && a.err != io.EOF && !errors.Is(a.err, ErrDamaged) {
		return nil, manifest, a.err
	}
	if a.name != manifestSection || json.Unmarshal(a.data, &manifest) != nil {
		return nil, manifest, errors.New("this is not a CometMQ backup, or its start is damaged; if it is compressed, unpack it first")
	}
	a.next()
	return a, manifest, nil
}

// CheckBackup reads an archive to its end and verifies its checksums.
func CheckBackup(r io.Reader) (Manifest, error) {
	a, manifest, err := openArchive(r)
	if err != nil {
		return manifest, err
	}
	for a.err == nil {
		a.next()
	}
	if a.err != io.EOF {
		return manifest, a.err
	}
	return manifest, nil
}

// Restore makes a data directory, which is missing or empty, from an archive. The broker that
// starts on it has no other replicas, and builds its derived files then.
func Restore(o Options, r io.Reader) (Manifest, error) {
	o = o.withDefaults()
	a, manifest, err := openArchive(r)
	if err != nil {
		return manifest, err
	}
	if manifest.Format != migrations.Current() {
		return manifest, fmt.Errorf("the archive has data format %d and this release has %d: restore it with the release that made it",
			manifest.Format, migrations.Current())
	}
	return manifest, migrations.Create(o.FS, o.Dir, func() error {
		err := restoreFrom(&o, a)
		if err == nil {
			err = writeName(&o, manifest.Broker)
		}
		if err != nil {
			_ = o.FS.RemoveAll(o.path(logDir))
		}
		return err
	})
}

func restoreFrom(o *Options, a *archive) error {
	nameServerFiles := map[string][]byte{}
	for ; a.err == nil && strings.HasPrefix(a.name, nameServerFile); a.next() {
		name := strings.TrimPrefix(a.name, nameServerFile)
		if !filepath.IsLocal(name) || filepath.Base(name) != name {
			return fault.Damaged("the archive names the file %q", a.name)
		}
		nameServerFiles[name] = a.data
	}
	var base replica.Point
	var err error
	if a.err == nil && a.name == baseSection {
		base, err = restoreBase(o, a.pieces(baseSection))
	}
	if err == nil {
		err = replica.Import(o.replicaOptions(nil), base, a.pieces(logSection))
	}
	if err == nil {
		_, err = io.Copy(io.Discard, a)
	}
	switch {
	case a.err != nil && a.err != io.EOF:
		return a.err
	case err != nil:
		return fromReplica(err)
	case a.err == nil:
		return fault.Damaged("the archive has the unknown part %q", a.name)
	}
	dir := o.path(migrations.NameServerDir)
	for name, data := range nameServerFiles {
		if err := o.FS.MkdirAll(dir); err != nil {
			return err
		}
		if err := vfs.ReplaceFile(o.FS, filepath.Join(dir, name), data); err != nil {
			return err
		}
	}
	return nil
}

func restoreBase(o *Options, r io.Reader) (replica.Point, error) {
	f := newFolder(o)
	if err := f.bases.Prepare(); err != nil {
		return replica.Point{}, err
	}
	temp := f.bases.Path(0) + vfs.TempSuffix
	err := vfs.WriteStream(o.FS, temp, func(w io.Writer) error {
		_, err := io.Copy(w, r)
		return err
	})
	if err != nil {
		return replica.Point{}, err
	}
	base, err := readSaved(o.FS, temp)
	if err != nil {
		return replica.Point{}, err
	}
	return base.ledger.point, f.promote(temp, base.ledger.point)
}
