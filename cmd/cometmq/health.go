package main

import (
	"crypto/tls"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"time"

	"github.com/spf13/cobra"

	"github.com/cometmq/cometmq/cmd/cometmq/settings"
)

// healthTimeout is under the image's health check timeout, so that the reason gets printed.
const healthTimeout = 4 * time.Second

func healthCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "health",
		Short:   "Check that the server on this machine is ready",
		Long:    "Asks /readyz at the address that the same flags, environment and file would make a server listen on.\nIt exits 0 if that is ready, and else says why and exits 1. The container image uses it.",
		Example: "  cometmq health\n  cometmq health --listen 127.0.0.1:10911",
		GroupID: serverGroup,
		Args:    cobra.NoArgs,
	}
	load := bindServerSetting(command, "listen", "the server's `HOST:PORT`")
	command.RunE = func(command *cobra.Command, _ []string) error {
		values, err := load()
		if err == nil {
			err = askReadiness(values)
		}
		if err == nil {
			_, err = fmt.Fprintln(command.OutOrStdout(), "ready")
		}
		return err
	}
	return command
}

func askReadiness(values *settings.Values) error {
	host, port, _ := net.SplitHostPort(settings.Listen.Get(values)) // the settings have passed it
	if host == "" || net.ParseIP(host).IsUnspecified() {
		host = "127.0.0.1"
	}
	scheme, transport := "http://", &http.Transport{DisableKeepAlives: true}
	if tlsOn(values) {
		certificate, err := tls.LoadX509KeyPair(settings.TLSCertFile.Get(values), settings.TLSKeyFile.Get(values))
		if err != nil {
			return err
		}
		// The certificate names the public host, not this address, and nothing secret is sent.
		scheme, transport.TLSClientConfig = "https://", &tls.Config{InsecureSkipVerify: true, Certificates: []tls.Certificate{certificate}}
	}
	client := http.Client{Transport: transport, Timeout: healthTimeout}
	response, err := client.Get(scheme + net.JoinHostPort(host, port) + "/readyz")
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode == http.StatusOK {
		return nil
	}
	body, _ := io.ReadAll(io.LimitReader(response.Body, 64<<10)) // the status alone will do
	var problem struct{ Detail string }
	if json.Unmarshal(body, &problem) != nil {
		return fmt.Errorf("%s: the answer was %.200q; if the server uses TLS, give this command its settings", response.Status, body)
	}
	return fmt.Errorf("%s: %s", response.Status, problem.Detail)
}
