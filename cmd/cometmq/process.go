package main

import (
	"context"
	"crypto/tls"
	"errors"
	"net"
	"net/http"
	"slices"
	"sync"

	"github.com/rs/zerolog"

	"github.com/cometmq/cometmq/cmd/cometmq/settings"
	"github.com/cometmq/cometmq/handlers"
	"github.com/cometmq/cometmq/handlers/frame"
	"github.com/cometmq/cometmq/handlers/metrics"
	"github.com/cometmq/cometmq/handlers/peer"
	"github.com/cometmq/cometmq/service/catalog"
	"github.com/cometmq/cometmq/store"
)

// process is what the wiring of every part starts from: the settings, the log, the port and the
// life cycle. The parts themselves never see it.
//
// A stop runs in this order: onLeave, onDrain, running requests end, goRun's work ends, onClose.
type process struct {
	values *settings.Values
	log    zerolog.Logger

	// The port is bound before the wiring, which may wrap listener and set server's fields.
	listener net.Listener
	server   *http.Server
	// loopback reports whether only this machine can reach the port.
	loopback bool
	// secret tells the cluster's own processes from clients, and peerTLS is for calling them.
	secret  peer.Secret
	peerTLS func() *tls.Config
	peers   *peer.Client
	// catchUp is the hook with which a cluster's broker keeps up with the gateway's catalog.
	catchUp func(http.Handler) http.Handler
	// catalogView is where access control finds the accounts. It is set before wireRouter.
	catalogView func() *catalog.View
	// adjustStore lets a test put the whole broker on a disk and a clock of its own.
	adjustStore func(*store.Options)

	// Each wiring step fills in its own resources of api. router serves them.
	api     handlers.API
	router  *frame.Router
	metrics *metrics.Registry

	workers    []func(context.Context)
	leavers    []func(context.Context)
	drainers   []func()
	closers    []func() error
	conditions []func() error
}

// goRun has work started once the wiring is done. Its context ends after the last request.
func (p *process) goRun(work func(ctx context.Context)) { p.workers = append(p.workers, work) }

// readyWhen adds a condition to /readyz. It returns what the process is waiting for.
func (p *process) readyWhen(condition func() error) { p.conditions = append(p.conditions, condition) }

func (p *process) ready() error {
	for _, condition := range p.conditions {
		if err := condition(); err != nil {
			return err
		}
	}
	return nil
}

// onLeave is for telling others, while still serving: handing over, unregistering. In order of call.
func (p *process) onLeave(leave func(ctx context.Context)) { p.leavers = append(p.leavers, leave) }

// onDrain is for releasing long polls and streams as intake stops. drain must not block.
func (p *process) onDrain(drain func()) { p.drainers = append(p.drainers, drain) }

// onClose is for flushing and unlocking, last call first. It also follows a failed start.
func (p *process) onClose(closer func() error) { p.closers = append(p.closers, closer) }

// startWorkers returns the function that stops them and waits.
func (p *process) startWorkers() (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	for _, work := range p.workers {
		running.Go(func() { work(ctx) })
	}
	return func() {
		cancel()
		running.Wait()
	}
}

func (p *process) closeParts() error {
	var err error
	for _, closer := range slices.Backward(p.closers) {
		err = errors.Join(err, closer())
	}
	return err
}
