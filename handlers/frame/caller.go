package frame

import (
	"net/http"
	"net/netip"
)

// Guard decides who may call a route.
type Guard interface {
	// Admit identifies the caller and checks route.Need against the path's topic and group,
	// either of which may be empty. A caller who is known but refused is returned with the error.
	Admit(r *http.Request, route *Route, topic, group string) (Caller, error)
	// ClientAddress is where the request comes from, behind any proxies that are trusted.
	ClientAddress(r *http.Request) netip.Addr
	// Generation changes whenever Admit may answer differently than before.
	Generation() uint64
}

// Caller is who sent a request, and what they may do.
type Caller interface {
	// Account is the caller's key. It is empty when access control is off.
	Account() string
	// Require returns the refusal, if the caller does not meet a need now. It never blocks.
	Require(need Need, topic, group string) error
	IsAdmin() bool
	MayPublish(topic string) bool
	MayRead(topic string) bool
	MayConsume(group string) bool
}

// Anyone is the Caller when access control is off: it may do everything.
type Anyone struct{}

// Account implements Caller.
func (Anyone) Account() string { return "" }

// Require implements Caller.
func (Anyone) Require(Need, string, string) error { return nil }

// IsAdmin implements Caller.
func (Anyone) IsAdmin() bool { return true }

// MayPublish implements Caller.
func (Anyone) MayPublish(string) bool { return true }

// MayRead implements Caller.
func (Anyone) MayRead(string) bool { return true }

// MayConsume implements Caller.
func (Anyone) MayConsume(string) bool { return true }
