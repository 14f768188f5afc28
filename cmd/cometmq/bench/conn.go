package bench

import (
	"bufio"
	"bytes"
	"cmp"
	"crypto/tls"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"
)

// answerTimeout outlasts the longest long poll.
const answerTimeout = 2 * time.Minute

// Server is what to load.
type Server struct {
	URL string
	// Credentials are key:secret, or empty.
	Credentials string
	TLS         *tls.Config
	// NetHTTP uses Go's HTTP client, as an application would. Otherwise requests are written and
	// read by hand, which leaves more of a shared machine to the server.
	NetHTTP bool
}

// Conn makes one request at a time on one connection.
type Conn struct {
	server        Server
	url           *url.URL
	authorization string
	standard      *http.Client

	socket   net.Conn
	reader   *bufio.Reader
	extended time.Time
	request  []byte
	answer   []byte
}

// Dial opens a connection.
func (s Server) Dial() (*Conn, error) {
	u, err := url.Parse(s.URL)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Host == "" {
		return nil, fmt.Errorf("the URL must be like http://localhost:9876, not %q", s.URL)
	}
	u.Path = strings.TrimRight(u.Path, "/")
	c := &Conn{server: s, url: u}
	if s.Credentials != "" {
		c.authorization = "Basic " + base64.StdEncoding.EncodeToString([]byte(s.Credentials))
	}
	if s.NetHTTP {
		c.standard = &http.Client{Transport: &http.Transport{TLSClientConfig: s.TLS, DisableCompression: true, ResponseHeaderTimeout: answerTimeout}}
		return c, nil
	}
	return c, c.connect()
}

func (c *Conn) connect() (err error) {
	dialer := &net.Dialer{Timeout: 10 * time.Second}
	var socket net.Conn
	if c.url.Scheme == "https" {
		socket, err = tls.DialWithDialer(dialer, "tcp", net.JoinHostPort(c.url.Hostname(), cmp.Or(c.url.Port(), "443")), c.server.TLS)
	} else {
		socket, err = dialer.Dial("tcp", net.JoinHostPort(c.url.Hostname(), cmp.Or(c.url.Port(), "80")))
	}
	if err != nil {
		return fmt.Errorf("cannot reach %s: %w", c.url.Redacted(), err)
	}
	c.socket, c.reader, c.extended = socket, bufio.NewReaderSize(socket, 2048), time.Time{}
	return nil
}

// Close ends the connection.
func (c *Conn) Close() {
	if c.standard != nil {
		c.standard.CloseIdleConnections()
	} else if c.socket != nil {
		_ = c.socket.Close()
		c.socket = nil
	}
}

// Do makes a request, with an Idempotency-Key unless key is empty. The answer is valid until the
// next call. A status that asks for another try gives ErrRefused, and any other failure its detail.
func (c *Conn) Do(method, path string, key, body []byte) ([]byte, error) {
	if c.standard != nil {
		status, err := c.doStandard(method, path, key, body)
		return c.outcome(method, path, status, err)
	}
	if err := c.Begin(method, path, key, body); err != nil {
		return c.outcome(method, path, 0, err)
	}
	status, err := c.readAnswer()
	return c.outcome(method, path, status, err)
}

func (c *Conn) outcome(method, path string, status int, err error) ([]byte, error) {
	if err != nil {
		c.Close()
		return nil, fmt.Errorf("%s %s: %w", method, path, err)
	}
	if status/100 == 2 {
		return c.answer, nil
	}
	var problem struct{ Detail string }
	if json.Unmarshal(c.answer, &problem) != nil {
		problem.Detail = fmt.Sprintf("%.200q", c.answer)
	}
	err = fmt.Errorf("%s %s gave %d: %s", method, path, status, problem.Detail)
	if status == http.StatusTooManyRequests || status == http.StatusServiceUnavailable {
		err = errors.Join(err, ErrRefused)
	}
	return nil, err
}

// Begin writes a request and leaves its answer unread, which parks a long poll without a goroutine.
func (c *Conn) Begin(method, path string, key, body []byte) error {
	if c.socket == nil {
		if err := c.connect(); err != nil {
			return err
		}
	}
	if now := time.Now(); now.Sub(c.extended) > time.Second {
		c.extended = now
		_ = c.socket.SetDeadline(now.Add(answerTimeout)) // a broken socket fails the write
	}
	r := c.request[:0]
	for _, part := range [...]string{method, " ", c.url.Path, path, " HTTP/1.1\r\nHost: ", c.url.Host, "\r\nContent-Length: "} {
		r = append(r, part...)
	}
	r = strconv.AppendInt(r, int64(len(body)), 10)
	if c.authorization != "" {
		r = append(append(r, "\r\nAuthorization: "...), c.authorization...)
	}
	if len(key) > 0 {
		r = append(append(r, "\r\nIdempotency-Key: "...), key...)
	}
	c.request = append(r, "\r\n\r\n"...)
	if len(body) > 8<<10 {
		_, err := (&net.Buffers{c.request, body}).WriteTo(c.socket)
		return err
	}
	c.request = append(c.request, body...)
	_, err := c.socket.Write(c.request)
	return err
}

var errNotHTTP = errors.New("the answer is not HTTP/1.1")

func (c *Conn) readAnswer() (status int, err error) {
	line, err := c.reader.ReadSlice('\n')
	if err != nil {
		return 0, err
	}
	if len(line) < len("HTTP/1.1 200") || !bytes.HasPrefix(line, []byte("HTTP/1.")) {
		return 0, errNotHTTP
	}
	if status, err = strconv.Atoi(string(line[9:12])); err != nil {
		return 0, errNotHTTP
	}
	length, chunked, closing := 0, false, false
	for {
		if line, err = c.reader.ReadSlice('\n'); err != nil {
			return 0, err
		}
		name, value, isHeader := bytes.Cut(line, []byte(":"))
		if !isHeader {
			break
		}
		switch value = bytes.TrimSpace(value); {
		case is(name, "Content-Length"):
			if length, err = strconv.Atoi(string(value)); err != nil || length < 0 || length > 1<<30 {
				return 0, errNotHTTP
			}
		case is(name, "Transfer-Encoding"):
			chunked = true
		case is(name, "Connection"):
			closing = is(value, "close")
		}
	}
	if chunked {
		if err = c.readAll(httputil.NewChunkedReader(c.reader)); err == nil {
			_, err = c.reader.ReadSlice('\n')
		}
	} else {
		c.answer = slices.Grow(c.answer[:0], length)[:length]
		_, err = io.ReadFull(c.reader, c.answer)
	}
	if closing {
		c.Close()
	}
	return status, err
}

func is(text []byte, word string) bool {
	return len(text) == len(word) && bytes.EqualFold(text, []byte(word))
}

func (c *Conn) readAll(body io.Reader) error {
	buffer := bytes.NewBuffer(c.answer[:0])
	_, err := buffer.ReadFrom(body)
	c.answer = buffer.Bytes()
	return err
}

func (c *Conn) doStandard(method, path string, key, body []byte) (int, error) {
	request, err := http.NewRequest(method, c.url.String()+path, bytes.NewReader(body))
	if err != nil {
		return 0, err
	}
	if c.authorization != "" {
		request.Header.Set("Authorization", c.authorization)
	}
	if len(key) > 0 {
		request.Header.Set("Idempotency-Key", string(key))
	}
	response, err := c.standard.Do(request)
	if err != nil {
		return 0, err
	}
	return response.StatusCode, errors.Join(c.readAll(response.Body), response.Body.Close())
}
