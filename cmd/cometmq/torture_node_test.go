package main

import (
	"encoding/json"
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/rs/zerolog"

	"github.com/cometmq/cometmq/cmd/cometmq/settings"
	"github.com/cometmq/cometmq/handlers"
	"github.com/cometmq/cometmq/store"
	"github.com/cometmq/cometmq/store/storetest"
	"github.com/cometmq/cometmq/store/table/tabletest"
	"github.com/cometmq/cometmq/store/vfs"
)

// node is `cometmq serve` in this process, wired as in production, on a disk and a clock that a
// test controls.
type node struct {
	http.Handler
	api  *handlers.API
	stop func() error
}

func newTestProcess(t *testing.T, disk vfs.FS, dir string, clock *storetest.Clock, set ...string) *process {
	t.Helper()
	in := settings.Input{Flags: append([]string{"listen=127.0.0.1:0", "storePathRootDir=" + t.TempDir()}, set...)}
	values, _, err := settings.Load(settings.All, in)
	if err != nil {
		t.Fatal(err)
	}
	p := &process{values: values, log: zerolog.Nop(), server: &http.Server{}}
	p.adjustStore = func(o *store.Options) {
		if o.FS, o.Dir, o.Clock = disk, dir, clock.Read; disk != vfs.OS {
			o.OpenTables = tabletest.Open
		}
	}
	if err := p.listen(); err != nil {
		t.Fatal(err)
	}
	p.wireMonitoring("serve")
	return p
}

func startNode(t *testing.T, disk vfs.FS, dir string, clock *storetest.Clock, set ...string) (*node, error) {
	t.Helper()
	p := newTestProcess(t, disk, dir, clock, set...)
	handler, err := wireServe(p)
	if err != nil {
		return nil, errors.Join(err, p.listener.Close(), p.closeParts())
	}
	stopWorkers := p.startWorkers()
	n := &node{Handler: handler, api: &p.api, stop: sync.OnceValue(func() error {
		for _, drain := range p.drainers {
			drain()
		}
		stopWorkers()
		return errors.Join(p.listener.Close(), p.closeParts())
	})}
	t.Cleanup(func() { _ = n.stop() })
	return n, nil
}

// call makes a request and, if answer is not nil, decodes a 200 into it.
func (n *node) call(method, path, body string, answer any) (status int, text string) {
	w := httptest.NewRecorder()
	n.ServeHTTP(w, httptest.NewRequest(method, "http://localhost"+path, strings.NewReader(body)))
	if w.Code == http.StatusOK && answer != nil {
		if err := json.Unmarshal(w.Body.Bytes(), answer); err != nil {
			return 0, err.Error()
		}
	}
	return w.Code, w.Body.String()
}

// must is call for a request that has to succeed.
func (n *node) must(t *testing.T, method, path, body string, answer any) string {
	t.Helper()
	status, text := n.call(method, path, body, answer)
	if status/100 != 2 {
		t.Fatalf("%s %s: %d %s", method, path, status, text)
	}
	return text
}
