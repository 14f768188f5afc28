package cli

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"strings"

	"github.com/spf13/pflag"

	cometmq "github.com/cometmq/cometmq/openapi/sdk/go"
	"github.com/cometmq/cometmq/openapi/sdk/go/api"
)

// connection is how a command reaches its server, from flags or else the environment.
type connection struct {
	url, credentials, caFile, certFile, keyFile func() string
}

func bindConnection(flags *pflag.FlagSet) *connection {
	option := func(name, variable, help string) func() string {
		value := flags.String(name, "", help+" ($"+variable+")")
		return func() string { return cmp.Or(*value, os.Getenv(variable)) }
	}
	return &connection{
		url:         option("url", "COMETMQ_URL", "the server's `URL`, or several with commas; by default "+cometmq.DefaultURL),
		credentials: option("credentials", "COMETMQ_CREDENTIALS", "an account's `KEY:SECRET`"),
		caFile:      option("ca-file", "COMETMQ_CA_FILE", "a PEM `FILE` of the authorities that vouch for the server"),
		certFile:    option("cert-file", "COMETMQ_CERT_FILE", "a client certificate's PEM `FILE`"),
		keyFile:     option("key-file", "COMETMQ_KEY_FILE", "the `FILE` of the client certificate's key"),
	}
}

// open reads the flags and the files that they name. It connects to nothing yet.
func (c *connection) open() (config cometmq.Config, client *cometmq.Client, err error) {
	config.Credentials = c.credentials()
	// Whoever names a TLS file does not mean to send credentials in the clear.
	scheme := "http://"
	if c.caFile() != "" || c.certFile() != "" {
		scheme = "https://"
	}
	for address := range strings.SplitSeq(cmp.Or(c.url(), cometmq.DefaultURL), ",") {
		if address = strings.TrimSpace(address); !strings.Contains(address, "://") {
			address = scheme + address
		}
		config.URLs = append(config.URLs, address)
	}
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.MaxIdleConnsPerHost = 256
	if transport.TLSClientConfig, err = c.tls(); err != nil {
		return config, nil, err
	}
	config.HTTPClient = &http.Client{Transport: transport}
	client, err = cometmq.New(config)
	return config, client, err
}

func (c *connection) tls() (*tls.Config, error) {
	config := new(tls.Config)
	if path := c.caFile(); path != "" {
		text, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		if config.RootCAs = x509.NewCertPool(); !config.RootCAs.AppendCertsFromPEM(text) {
			return nil, fmt.Errorf("%s holds no PEM certificate", path)
		}
	}
	if path := c.certFile(); path != "" {
		certificate, err := tls.LoadX509KeyPair(path, cmp.Or(c.keyFile(), path))
		if err != nil {
			return nil, fmt.Errorf("reading the client certificate: %w", err)
		}
		config.Certificates = []tls.Certificate{certificate}
	} else if c.keyFile() != "" {
		return nil, errors.New("--key-file needs --cert-file")
	}
	return config, nil
}

// checkServer reports a wrong URL at once, where the SDK would take it for an outage and wait.
func (r *run) checkServer() error {
	_, err := read[api.Health](r.client.GetHealth(r.ctx))
	return err
}

// refusedWith reports whether err is the server's answer with that status.
func refusedWith(err error, status int) bool {
	refusal, ok := errors.AsType[*cometmq.APIError](err)
	return ok && refusal.Status == status
}

// withAdvice names the flag that mends a failure to connect.
func withAdvice(err error) error {
	if refusedWith(err, http.StatusUnauthorized) {
		return fmt.Errorf("%w; give --credentials KEY:SECRET or set COMETMQ_CREDENTIALS", err)
	}
	if network, ok := errors.AsType[*net.OpError](err); ok && network.Op == "dial" {
		return fmt.Errorf("%w; start a server with `cometmq serve`, or name one with --url", err)
	}
	if _, ok := errors.AsType[x509.UnknownAuthorityError](err); ok {
		return fmt.Errorf("%w; give its authority with --ca-file", err)
	}
	return err
}
