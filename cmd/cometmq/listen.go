package main

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"os"
	"strconv"
	"strings"
	"syscall"

	"github.com/cometmq/cometmq/cmd/cometmq/settings"
)

func (p *process) listen() error {
	address := settings.Listen.Get(p.values)
	resolved, err := net.ResolveTCPAddr("tcp", address)
	if err != nil {
		return fmt.Errorf("cannot listen on %s: %w", address, err)
	}
	p.loopback = resolved.IP.IsLoopback()
	if err := p.checkExposure(address); err != nil {
		return err
	}
	listener, err := net.ListenTCP("tcp", resolved)
	var cause *os.SyscallError
	switch {
	case errors.Is(err, syscall.EADDRINUSE):
		return fmt.Errorf("cannot listen on %s: the port is already in use; stop what holds it, or choose another with --listen", address)
	case errors.As(err, &cause):
		return fmt.Errorf("cannot listen on %s: %w", address, cause.Err)
	case err != nil:
		return err
	}
	p.listener = listener
	return nil
}

// checkExposure allows an address beyond loopback only with access control, or --insecure.
func (p *process) checkExposure(address string) error {
	if p.loopback || accessControlOn(p.values) {
		return nil
	}
	if !settings.Insecure.Get(p.values) {
		return fmt.Errorf("refusing to listen on %s with access control off: set adminAccount=KEY:SECRET, listen on 127.0.0.1, or pass --insecure", address)
	}
	p.log.Warn().Msgf("access control is off, so anyone who reaches %s is an admin", address)
	return nil
}

// url is where this machine reaches the process.
func (p *process) url() string { return p.urlWithHost("localhost") }

// advertisedURL is where other processes reach this one.
func (p *process) advertisedURL() string {
	hostname, _ := os.Hostname() // without one, localhost is the best guess
	return cmp.Or(
		settings.Advertise.Get(p.values),
		settings.Peers.Get(p.values)[uint64(settings.ReplicaID.Get(p.values))],
		p.urlWithHost(cmp.Or(strings.ToLower(hostname), "localhost")),
	)
}

// urlWithHost puts wildcardHost in the place of an address such as 0.0.0.0.
func (p *process) urlWithHost(wildcardHost string) string {
	bound := p.listener.Addr().(*net.TCPAddr)
	host, _, _ := net.SplitHostPort(settings.Listen.Get(p.values))
	if bound.IP.IsUnspecified() {
		host = wildcardHost
	}
	scheme := "http://"
	if tlsOn(p.values) {
		scheme = "https://"
	}
	return scheme + net.JoinHostPort(host, strconv.Itoa(bound.Port))
}
