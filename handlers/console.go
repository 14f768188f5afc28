package handlers

import (
	"compress/gzip"
	"fmt"
	"io"
	"net/http"
	"path"
	"strconv"
	"strings"
	"time"

	"github.com/cometmq/cometmq/handlers/frame"
	"github.com/cometmq/cometmq/handlers/place"
	"github.com/cometmq/cometmq/openapi/wire"
	"github.com/cometmq/cometmq/web"
)

const (
	pagePolicy = "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; " +
		"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
	consolePolicy = pagePolicy + "img-src 'self'; require-trusted-types-for 'script'"
	// Swagger UI draws its icons from data URLs and sanitizes markup without trusted types.
	explorerPolicy = pagePolicy + "img-src 'self' data:"
)

// The system's own table of types differs between machines.
var pageTypes = map[string]string{
	".html": "text/html; charset=utf-8",
	".js":   "text/javascript; charset=utf-8",
	".css":  "text/css; charset=utf-8",
	".txt":  "text/plain; charset=utf-8",
	".svg":  "image/svg+xml",
}

// consoleRoutes are open to all: the files hold no data, and the sign-in form is one of them.
func consoleRoutes() []frame.Route {
	route := func(path string, code int, handle func(*frame.Call) error) frame.Route {
		return frame.Route{
			Method: http.MethodGet, Path: path, Code: code, Unlisted: true,
			Lane: frame.LaneNone, Need: frame.NeedNothing, Place: place.Here(), Handle: handle,
		}
	}
	return []frame.Route{
		route("/", 9900, func(c *frame.Call) error { return servePageFile(c, "index.html", consolePolicy) }),
		route("/docs", 9901, serveExplorer),
		route("/assets/{file}", 9902, func(c *frame.Call) error { return servePageFile(c, "assets/"+c.Param("file"), consolePolicy) }),
	}
}

func serveExplorer(c *frame.Call) error {
	// The page's links are relative, so that it works under a proxy's prefix; a final slash would break them.
	if strings.HasSuffix(c.R.URL.Path, "/") {
		c.W.Header().Set("Location", "../docs")
		c.W.WriteHeader(http.StatusFound)
		return nil
	}
	return servePageFile(c, "docs.html", explorerPolicy)
}

func servePageFile(c *frame.Call, name, policy string) error {
	content, found := web.Open(name)
	if !found {
		return wire.CodePathNotFound.Errorf("the console has no file %.100q", name)
	}
	// A gzip file ends with the checksum and length of what it holds.
	var trailer [8]byte
	size, err := content.Seek(-int64(len(trailer)), io.SeekEnd)
	if err == nil {
		_, err = io.ReadFull(content, trailer[:])
	}
	if err == nil {
		_, err = content.Seek(0, io.SeekStart)
	}
	if err != nil {
		return fmt.Errorf("read %s: %w", name, err)
	}

	header := c.W.Header()
	header.Set("Content-Type", pageTypes[path.Ext(name)])
	header.Set("Content-Security-Policy", policy)
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Referrer-Policy", "no-referrer")
	header.Set("Cache-Control", "no-cache")
	header.Add("Vary", "Accept-Encoding")
	if !acceptsGzip(c.R.Header.Get("Accept-Encoding")) {
		plain, err := gzip.NewReader(content)
		if err != nil {
			return fmt.Errorf("read %s: %w", name, err)
		}
		_, _ = io.Copy(c.W, plain) // a client that has left cannot be told
		return nil
	}
	header.Set("ETag", fmt.Sprintf(`"%x"`, trailer))
	header.Set("Content-Encoding", "gzip")
	header.Set("Content-Length", strconv.FormatInt(size+int64(len(trailer)), 10))
	http.ServeContent(c.W, c.R, "", time.Time{}, content)
	return nil
}

func acceptsGzip(header string) bool {
	for offer := range strings.SplitSeq(header, ",") {
		coding, weight, weighted := strings.Cut(offer, ";")
		if strings.EqualFold(strings.TrimSpace(coding), "gzip") {
			return !weighted || strings.ContainsAny(weight, "123456789")
		}
	}
	return false
}
