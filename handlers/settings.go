package handlers

import (
	"context"
	"encoding/json"
	"net/http"

	"github.com/cometmq/cometmq/handlers/frame"
	"github.com/cometmq/cometmq/handlers/place"
	"github.com/cometmq/cometmq/openapi/wire"
)

// SettingsEditor changes live settings for good.
type SettingsEditor interface {
	Change(ctx context.Context, changes map[string]string) error
	Reset(ctx context.Context, key string) error
}

// Settings shows and changes the settings of this process's broker and name server.
type Settings struct {
	// Neither list holds a secret.
	OfBroker, OfNameServer func() []wire.Setting
	Editor                 SettingsEditor
}

func (h *Settings) routes() []frame.Route {
	const broker, nameServer = "/v1/brokers/{broker}/settings", "/v1/namesrv/settings"
	return []frame.Route{
		{
			Method: http.MethodGet, Path: broker, Code: 26, Query: []string{"brokerId"},
			Lane: frame.LaneAdmin, Need: frame.NeedAdmin, Place: place.Named().On(place.OnlyNamed), Handle: h.getBroker,
		},
		{
			Method: http.MethodPut, Path: broker, Code: 25,
			Lane: frame.LaneAdmin, Need: frame.NeedAdmin, Place: place.Named(), Handle: h.putBroker,
		},
		{
			Method: http.MethodDelete, Path: broker + "/{key}", Code: 9500,
			Lane: frame.LaneAdmin, Need: frame.NeedAdmin, Place: place.Named(), Handle: h.resetBroker,
		},
		{
			Method: http.MethodGet, Path: nameServer, Code: 319,
			Lane: frame.LaneAdmin, Need: frame.NeedAdmin, Place: place.NameServer(), Handle: h.getNameServer,
		},
		{
			Method: http.MethodPut, Path: nameServer, Code: 318,
			Lane: frame.LaneAdmin, Need: frame.NeedAdmin, Place: place.NameServer(), Handle: h.putNameServer,
		},
		{
			Method: http.MethodDelete, Path: nameServer + "/{key}", Code: 9501,
			Lane: frame.LaneAdmin, Need: frame.NeedAdmin, Place: place.NameServer(), Handle: h.resetNameServer,
		},
	}
}

// @ID			getBrokerSettings
// @Summary		List a broker's settings
// @Description	The values in force on the master, or on the replica that brokerId names. Secrets are hidden.
// @Tags		Settings
// @Success		200	{object}	wire.SettingList
// @Router		/v1/brokers/{broker}/settings [get]
func (h *Settings) getBroker(c *frame.Call) error {
	return c.Reply(wire.SettingList{Settings: h.OfBroker()})
}

// @ID			putBrokerSettings
// @Summary		Change a broker's settings
// @Description	Only settings marked live can change, never a path, address, command or secret. The change reaches every replica, outlasts restarts, and beats flags, environment and file until it is reset.
// @Tags		Settings
// @Param		request	body		wire.SettingsChange	true	"The new values"
// @Success		200		{object}	wire.SettingList
// @Router		/v1/brokers/{broker}/settings [put]
func (h *Settings) putBroker(c *frame.Call) error { return h.change(c, h.OfBroker) }

// @ID			resetBrokerSetting
// @Summary		Take back a change of a broker's setting
// @Description	The value from flags, environment, file or default is in force again.
// @Tags		Settings
// @Param		key	path	string	true	"The setting"	example(fileReservedTime)
// @Success		204
// @Router		/v1/brokers/{broker}/settings/{key} [delete]
func (h *Settings) resetBroker(c *frame.Call) error { return h.reset(c) }

// @ID			getNameServerSettings
// @Summary		List this name server's settings
// @Description	Secrets are hidden.
// @Tags		Settings
// @Success		200	{object}	wire.SettingList
// @Router		/v1/namesrv/settings [get]
func (h *Settings) getNameServer(c *frame.Call) error {
	return c.Reply(wire.SettingList{Settings: h.OfNameServer()})
}

// @ID			putNameServerSettings
// @Summary		Change this name server's settings
// @Description	Only settings marked live can change. The change outlasts restarts. Name servers never talk to each other, so make it on each.
// @Tags		Settings
// @Param		request	body		wire.SettingsChange	true	"The new values"
// @Success		200		{object}	wire.SettingList
// @Router		/v1/namesrv/settings [put]
func (h *Settings) putNameServer(c *frame.Call) error { return h.change(c, h.OfNameServer) }

// @ID			resetNameServerSetting
// @Summary		Take back a change of this name server's setting
// @Description	The value from flags, environment, file or default is in force again.
// @Tags		Settings
// @Param		key	path	string	true	"The setting"	example(logLevel)
// @Success		204
// @Router		/v1/namesrv/settings/{key} [delete]
func (h *Settings) resetNameServer(c *frame.Call) error { return h.reset(c) }

func (h *Settings) change(c *frame.Call, list func() []wire.Setting) error {
	var request wire.SettingsChange
	if err := c.Decode(&request); err != nil {
		return err
	}
	changes := make(map[string]string, len(request.Settings))
	for key, value := range request.Settings {
		text := string(value)
		if text == "" || text == "null" {
			continue
		}
		if text[0] == '"' {
			if err := json.Unmarshal(value, &text); err != nil {
				return err
			}
		}
		changes[key] = text
	}
	c.Park()
	if err := h.Editor.Change(c.Context(), changes); err != nil {
		return err
	}
	return c.Reply(wire.SettingList{Settings: list()})
}

func (h *Settings) reset(c *frame.Call) error {
	c.Park()
	if err := h.Editor.Reset(c.Context(), c.Param("key")); err != nil {
		return err
	}
	return c.NoContent()
}
