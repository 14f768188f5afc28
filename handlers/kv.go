package handlers

import (
	"net/http"

	"github.com/cometmq/cometmq/handlers/frame"
	"github.com/cometmq/cometmq/handlers/place"
	"github.com/cometmq/cometmq/namesrv"
	"github.com/cometmq/cometmq/openapi/wire"
)

// KV serves a name server's key-value store.
type KV struct {
	Store *namesrv.KV
}

func (h *KV) routes() []frame.Route {
	return []frame.Route{
		{
			Method: http.MethodGet, Path: "/v1/kv/{namespace}", Code: 219, Query: []string{"max", "cursor"},
			Lane: frame.LaneAdmin, Need: frame.NeedAdmin, Place: place.NameServer(), Handle: h.list,
		},
		{
			Method: http.MethodPut, Path: "/v1/kv/{namespace}/{key}", Code: 100,
			Lane: frame.LaneAdmin, Need: frame.NeedAdmin, Place: place.NameServer(), Handle: h.put,
		},
		{
			Method: http.MethodGet, Path: "/v1/kv/{namespace}/{key}", Code: 101,
			Lane: frame.LaneAdmin, Need: frame.NeedAdmin, Place: place.NameServer(), Handle: h.get,
		},
		{
			Method: http.MethodDelete, Path: "/v1/kv/{namespace}/{key}", Code: 102,
			Lane: frame.LaneAdmin, Need: frame.NeedAdmin, Place: place.NameServer(), Handle: h.delete,
		},
	}
}

// @ID			listKV
// @Summary		List a namespace's keys and values
// @Tags		Key-value
// @Param		namespace	path		string	true	"The namespace"	example(ORDER_TOPIC_CONFIG)
// @Success		200			{object}	wire.KVList
// @Router		/v1/kv/{namespace} [get]
func (h *KV) list(c *frame.Call) error {
	entries, page, err := pageByName(c, h.Store.List(c.Param("namespace")), func(e wire.KVEntry) string { return e.Key })
	return c.Result(wire.KVList{Entries: entries, Page: page}, err)
}

// @ID			putKV
// @Summary		Set a key's value
// @Description	Each name server has its own store: write to all that should have the key.
// @Tags		Key-value
// @Param		namespace	path		string			true	"The namespace"	example(ORDER_TOPIC_CONFIG)
// @Param		key			path		string			true	"The key"		example(orders)
// @Param		request		body		wire.KVValue	true	"The value"
// @Success		200			{object}	wire.KVEntry
// @Router		/v1/kv/{namespace}/{key} [put]
func (h *KV) put(c *frame.Call) error {
	var request wire.KVValue
	if err := c.Decode(&request); err != nil {
		return err
	}
	c.Park()
	entry := wire.KVEntry{Key: c.Param("key"), Value: *request.Value}
	return c.Result(entry, h.Store.Put(c.Param("namespace"), entry.Key, entry.Value))
}

// @ID			getKV
// @Summary		Get a key's value
// @Tags		Key-value
// @Param		namespace	path		string	true	"The namespace"	example(ORDER_TOPIC_CONFIG)
// @Param		key			path		string	true	"The key"		example(orders)
// @Success		200			{object}	wire.KVEntry
// @Router		/v1/kv/{namespace}/{key} [get]
func (h *KV) get(c *frame.Call) error {
	namespace, key := c.Param("namespace"), c.Param("key")
	value, found := h.Store.Get(namespace, key)
	if !found {
		return wire.CodeQueryNotFound.Errorf("this name server has no key %.255q in namespace %.255q; set it with PUT", key, namespace)
	}
	return c.Reply(wire.KVEntry{Key: key, Value: value})
}

// @ID			deleteKV
// @Summary		Delete a key
// @Tags		Key-value
// @Param		namespace	path	string	true	"The namespace"	example(ORDER_TOPIC_CONFIG)
// @Param		key			path	string	true	"The key"		example(orders)
// @Success		204
// @Router		/v1/kv/{namespace}/{key} [delete]
func (h *KV) delete(c *frame.Call) error {
	c.Park()
	if err := h.Store.Delete(c.Param("namespace"), c.Param("key")); err != nil {
		return err
	}
	return c.NoContent()
}
