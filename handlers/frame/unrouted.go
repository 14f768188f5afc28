package frame

import (
	"net/http"
	"strings"

	"github.com/go-chi/chi/v5"

	"github.com/cometmq/cometmq/openapi/wire"
	"github.com/cometmq/cometmq/service/suggest"
)

// unrouted answers an unknown path or method, and a browser's preflight.
func (rt *Router) unrouted(w http.ResponseWriter, r *http.Request) {
	path := routePath(r)
	var allowed []string
	for _, method := range []string{http.MethodGet, http.MethodHead, http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete} {
		if rt.mux.Match(chi.NewRouteContext(), method, path) {
			allowed = append(allowed, method)
		}
	}
	if len(allowed) == 0 {
		WriteError(w, wire.CodePathNotFound.Errorf("there is no path %.200q; %s", path, rt.pathHint(path)))
		return
	}
	methods := strings.Join(allowed, ", ")
	w.Header().Set("Allow", methods)
	if r.Method == http.MethodOptions && r.Header.Get("Access-Control-Request-Method") != "" {
		rt.preflight(w, r, methods)
		return
	}
	WriteError(w, wire.CodeMethodNotAllowed.Errorf("%.200q does not take %.20s; use %s", path, r.Method, methods))
}

// pathHint names a route that differs from the path by one mistyped word or a missing /v1.
func (rt *Router) pathHint(path string) string {
	for _, candidate := range []string{path, "/v1" + path} {
		words := strings.Split(candidate, "/")
		for i := range rt.routes {
			if route := &rt.routes[i]; route.Listed() && resembles(words, strings.Split(route.Path, "/")) {
				return "did you mean " + route.Path + "?"
			}
		}
	}
	return "/docs lists the routes"
}

func resembles(words, pattern []string) bool {
	if len(words) != len(pattern) {
		return false
	}
	slips := 0
	for i, word := range words {
		if word == pattern[i] || strings.HasPrefix(pattern[i], "{") {
			continue
		}
		if _, likely := suggest.Nearest(word, pattern[i:i+1]); !likely {
			return false
		}
		slips++
	}
	return slips <= 1
}
