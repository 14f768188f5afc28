package handlers

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/cometmq/cometmq/handlers/frame"
	"github.com/cometmq/cometmq/handlers/place"
	"github.com/cometmq/cometmq/store"
)

// Backups streams a broker's data as one archive.
type Backups struct {
	Broker string
	Begin  func(ctx context.Context) (*store.Backup, error)
}

func (h *Backups) routes() []frame.Route {
	return []frame.Route{{
		Method: http.MethodGet, Path: "/v1/brokers/{broker}/backup", Code: 9800, Audited: true,
		Lane: frame.LaneAdmin, Need: frame.NeedAdmin, Place: place.Named(), Handle: h.get,
	}}
}

// @ID			getBackup
// @Summary		Back up a broker
// @Description	One archive with every change that was answered before this request, taken while the broker serves. `cometmq restore` makes a data directory of it. A failure half-way cuts the connection.
// @Tags		Brokers
// @Produce		octet-stream
// @Success		200	{file}	binary
// @Router		/v1/brokers/{broker}/backup [get]
func (h *Backups) get(c *frame.Call) error {
	ctx := c.PollContext()
	backup, err := h.Begin(ctx)
	if err != nil {
		return err
	}
	defer backup.Close()
	name := fmt.Sprintf("%s-%s.backup", h.Broker, time.UnixMilli(backup.CreatedAtMs).UTC().Format("20060102T150405Z"))
	header := c.W.Header()
	header.Set("Content-Type", "application/octet-stream")
	header.Set("Content-Disposition", fmt.Sprintf("attachment; filename=%q", name))
	header.Set("Cache-Control", "no-store")
	_, err = backup.WriteTo(contextWriter{ctx, c.W})
	return err
}

// contextWriter stops writing when its context ends.
type contextWriter struct {
	ctx context.Context
	w   io.Writer
}

func (c contextWriter) Write(b []byte) (int, error) {
	if err := c.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := c.w.Write(b)
	if err != nil {
		return n, fmt.Errorf("%w: the client has left: %w", context.Canceled, err)
	}
	return n, nil
}
