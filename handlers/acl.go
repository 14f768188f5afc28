package handlers

import (
	"net/http"

	"github.com/cometmq/cometmq/handlers/access"
	"github.com/cometmq/cometmq/handlers/frame"
	"github.com/cometmq/cometmq/handlers/place"
	"github.com/cometmq/cometmq/openapi/wire"
)

// ACL manages accounts and address lists. A name server has only the Guard.
type ACL struct {
	Guard   *access.Guard
	Entries access.Entries
	Broker  string
}

func (h *ACL) routes() []frame.Route {
	const account, addresses = "/v1/acl/accounts/{key}", "/v1/acl/addresses"
	admin := func(method, path string, code int, handle func(*frame.Call) error, query ...string) frame.Route {
		return frame.Route{
			Method: method, Path: path, Code: code, Query: query,
			Lane: frame.LaneAdmin, Need: frame.NeedAdmin, Place: place.Catalog(), Handle: handle,
		}
	}
	return []frame.Route{
		admin(http.MethodGet, "/v1/acl/accounts", 54, h.listAccounts, "max", "cursor"),
		admin(http.MethodGet, account, 9603, h.getAccount),
		admin(http.MethodPut, account, 50, h.putAccount),
		admin(http.MethodDelete, account, 51, h.deleteAccount),
		admin(http.MethodGet, addresses, 9604, h.getAddresses),
		admin(http.MethodPut, addresses, 53, h.putAddresses),
		{
			Method: http.MethodGet, Path: "/v1/acl/status", Code: 52,
			Lane: frame.LaneAdmin, Need: frame.NeedAdmin, Handle: h.status,
			Place: place.All(place.Fold(func(sum *wire.AccessStatus, next wire.AccessStatus) {
				sum.Brokers = append(sum.Brokers, next.Brokers...)
			})),
		},
		{
			Method: http.MethodGet, Path: "/v1/acl/me", Code: 9605, Query: []string{"topic", "group"},
			Lane: frame.LaneAdmin, Need: frame.NeedAccount, Place: place.Here(), Handle: h.identify,
		},
	}
}

// @ID		listAccounts
// @Summary	List the accounts
// @Tags	Access
// @Success	200	{object}	wire.AccountList
// @Router	/v1/acl/accounts [get]
func (h *ACL) listAccounts(c *frame.Call) error {
	accounts, page, err := pageByName(c, h.Guard.Accounts(), func(a wire.Account) string { return a.Key })
	return c.Result(wire.AccountList{Accounts: accounts, Page: page}, err)
}

// @ID		getAccount
// @Summary	Get an account
// @Tags	Access
// @Param	key	path		string	true	"The account's key."	example(billing-service)
// @Success	200	{object}	wire.Account
// @Router	/v1/acl/accounts/{key} [get]
func (h *ACL) getAccount(c *frame.Call) error {
	return c.Result(h.Guard.Account(c.Param("key")))
}

// @ID			putAccount
// @Summary		Create or change an account
// @Description	The change reaches every process within seconds, and ends open streams and polls that it no longer allows.
// @Tags		Access
// @Param		key		path		string				true	"The account's key."	example(billing-service)
// @Param		request	body		wire.AccountChange	true	"The fields to set."
// @Success		200		{object}	wire.Account
// @Router		/v1/acl/accounts/{key} [put]
func (h *ACL) putAccount(c *frame.Call) error {
	var change wire.AccountChange
	if err := c.Decode(&change); err != nil {
		return err
	}
	if err := h.Guard.CheckChangeable(c.Param("key")); err != nil {
		return err
	}
	c.Park()
	return c.Result(access.PutAccount(c.Context(), h.Entries, c.Param("key"), change))
}

// @ID		deleteAccount
// @Summary	Delete an account
// @Tags	Access
// @Param	key	path	string	true	"The account's key."	example(billing-service)
// @Success	204	"The account is gone."
// @Router	/v1/acl/accounts/{key} [delete]
func (h *ACL) deleteAccount(c *frame.Call) error {
	if err := h.Guard.CheckChangeable(c.Param("key")); err != nil {
		return err
	}
	c.Park()
	if err := access.DeleteAccount(c.Context(), h.Entries, c.Param("key")); err != nil {
		return err
	}
	return c.NoContent()
}

// @ID		getAddressList
// @Summary	Get the global address list
// @Tags	Access
// @Success	200	{object}	wire.AddressList
// @Router	/v1/acl/addresses [get]
func (h *ACL) getAddresses(c *frame.Call) error {
	return c.Result(h.Guard.Addresses())
}

// @ID			putAddressList
// @Summary		Replace the global address list
// @Description	While it is not empty, callers from other addresses are refused, except the adminAccount on loopback.
// @Tags		Access
// @Param		request	body		wire.AddressList	true	"The whole list."
// @Success		200		{object}	wire.AddressList
// @Router		/v1/acl/addresses [put]
func (h *ACL) putAddresses(c *frame.Call) error {
	var list wire.AddressList
	if err := c.Decode(&list); err != nil {
		return err
	}
	c.Park()
	return c.Result(list, access.PutAddresses(c.Context(), h.Entries, list))
}

// @ID		getAccessStatus
// @Summary	Show which revision of the rules each broker enforces
// @Tags	Access
// @Success	200	{object}	wire.AccessStatus
// @Router	/v1/acl/status [get]
func (h *ACL) status(c *frame.Call) error {
	return c.Reply(wire.AccessStatus{Brokers: []wire.BrokerAccess{h.Guard.Status(h.Broker)}})
}

// @ID			getIdentity
// @Summary		Show who the caller is and what they may do
// @Description	A 401 means that access control is on and the credentials are missing or wrong.
// @Tags		Access
// @Param		topic	query		string	false	"A topic on which to work out the caller's permission."
// @Param		group	query		string	false	"A group on which to work out the caller's permission."
// @Success		200		{object}	wire.Identity
// @Router		/v1/acl/me [get]
func (h *ACL) identify(c *frame.Call) error {
	topic, group := c.Query.String("topic"), c.Query.String("group")
	if err := c.Query.Err(); err != nil {
		return err
	}
	return c.Reply(h.Guard.Identify(c.R, c.Caller, topic, group))
}
