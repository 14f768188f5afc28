// Package cometmq is the Go client of CometMQ: every operation of the API, generated in package api,
// and on top of them a producer and a consumer loop.
package cometmq

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/cometmq/cometmq/openapi/sdk/go/api"
)

// DefaultURL is where `cometmq serve` listens.
const DefaultURL = "http://127.0.0.1:9876"

// Config says where the server is. The zero value is DefaultURL with no credentials.
type Config struct {
	// URLs are name servers of one cluster. The client stays with one until it fails.
	URLs []string
	// Credentials are an account's KEY:SECRET.
	Credentials string
	// HTTPClient carries TLS settings and proxies. Its Timeout must outlast a long poll.
	HTTPClient *http.Client
}

// Client is safe for concurrent use. Each operation of the API is a method, which returns an *APIError
// for any status from 400.
type Client struct {
	*api.ClientWithResponses
}

// New checks the configuration and connects to nothing yet.
func New(config Config) (*Client, error) {
	t := &transport{client: config.HTTPClient}
	if len(config.URLs) == 0 {
		config.URLs = []string{DefaultURL}
	}
	for _, text := range config.URLs {
		u, err := url.Parse(strings.TrimRight(text, "/"))
		if err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
			return nil, fmt.Errorf("%q is no server URL; write it like %s", text, DefaultURL)
		}
		if u.User != nil {
			return nil, errors.New("give the account as credentials, not in the URL")
		}
		t.servers = append(t.servers, u)
	}
	var complete bool
	if t.key, t.secret, complete = strings.Cut(config.Credentials, ":"); config.Credentials != "" && (!complete || t.key == "") {
		return nil, errors.New("credentials are written KEY:SECRET")
	}
	if t.client == nil {
		t.client = &http.Client{Transport: pooled}
	}
	// The transport puts a real server in place of this one.
	generated, err := api.NewClientWithResponses("http://cometmq/", api.WithHTTPClient(t))
	return &Client{generated}, err
}
