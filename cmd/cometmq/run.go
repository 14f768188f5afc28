package main

import (
	"context"
	"errors"
	"fmt"
	stdlog "log"
	"net/http"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/rs/zerolog"

	"github.com/cometmq/cometmq/cmd/cometmq/settings"
)

// leaveTimeout bounds handing over and unregistering, which peers that are down would stall.
const leaveTimeout = 5 * time.Second

// runProcess serves until a signal or a failure stops it.
func runProcess(name string, values *settings.Values, log zerolog.Logger, wire wiring) error {
	began := time.Now()
	running, stopCatching := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stopCatching()
	// A second signal ends the process at once, also in a long recovery. That loses nothing that was answered.
	context.AfterFunc(running, stopCatching)
	reloads := make(chan os.Signal, 1)
	signal.Notify(reloads, syscall.SIGHUP)
	// A log reader that goes away must not take the broker with it.
	signal.Ignore(syscall.SIGPIPE)

	var unused unusedConns
	p := &process{values: values, log: log, server: &http.Server{
		ErrorLog:  stdlog.New(debugLines{log}, "", 0),
		ConnState: unused.track,
	}}
	p.server.RegisterOnShutdown(unused.closeAll)
	if err := p.listen(); err != nil {
		return err
	}
	if err := p.guardPort(name); err != nil {
		_ = p.listener.Close()
		return err
	}
	p.goRun(paceCollector)
	p.wireMonitoring(name)
	handler, err := wire(p)
	if err != nil {
		_ = p.listener.Close()
		return errors.Join(err, p.closeParts())
	}
	p.server.Handler = handler
	if name != "namesrv" {
		spareProcessor()
	}
	stopWorkers := p.startWorkers()
	var failure error
	served := make(chan struct{})
	go func() {
		defer close(served)
		defer stopCatching()
		if err := p.server.Serve(p.listener); !errors.Is(err, http.ErrServerClosed) {
			failure = fmt.Errorf("serving stopped: %w", err)
		}
	}()
	p.logStart(name, began)

	p.reloadUntil(running.Done(), reloads)
	began = time.Now()
	p.stopServing()
	<-served
	stopWorkers()
	if err := errors.Join(failure, p.closeParts()); err != nil {
		return err
	}
	log.Log().Str(zerolog.LevelFieldName, zerolog.LevelInfoValue).Int64("tookMs", time.Since(began).Milliseconds()).Msg("stopped")
	return nil
}

// logStart writes at any log level, since scripts read the URL from this line.
func (p *process) logStart(name string, began time.Time) {
	line := p.log.Log().Str(zerolog.LevelFieldName, zerolog.LevelInfoValue).
		Str("url", p.url()).Str("version", buildVersion()).Int64("tookMs", time.Since(began).Milliseconds())
	if changed := p.values.Changed(); len(changed) > 0 {
		line.Strs("settings", changed)
	}
	line.Msgf("cometmq %s is listening", name)
}

func (p *process) reloadUntil(stop <-chan struct{}, reloads <-chan os.Signal) {
	for {
		select {
		case <-stop:
			return
		case <-reloads:
			p.reload()
		}
	}
}

func (p *process) reload() {
	outcome, err := p.values.Reload()
	if err != nil {
		p.log.Error().Err(err).Msg("the settings were not reloaded")
		return
	}
	for _, warning := range outcome.Warnings {
		p.log.Warn().Msg(warning)
	}
	if len(outcome.NeedRestart) > 0 {
		p.log.Warn().Strs("settings", outcome.NeedRestart).Msg("these settings change only at a restart")
	}
	if len(outcome.Overridden) > 0 {
		p.log.Warn().Strs("settings", outcome.Overridden).Msg("these settings keep the value given through the API, until that is deleted")
	}
	p.log.Info().Strs("changed", outcome.Changed).Msg("settings reloaded")
}

func (p *process) stopServing() {
	leaving, cancel := context.WithTimeout(context.Background(), leaveTimeout)
	defer cancel()
	for _, leave := range p.leavers {
		leave(leaving)
	}
	for _, drain := range p.drainers {
		drain()
	}
	draining, cancel := context.WithTimeout(context.Background(), settings.ShutdownTimeout.Get(p.values))
	defer cancel()
	if err := p.server.Shutdown(draining); err != nil {
		p.log.Warn().Err(err).Msg("closing the connections of requests that are still running")
		_ = p.server.Close()
	}
}
