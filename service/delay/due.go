package delay

import (
	"context"
	"errors"

	"github.com/cometmq/cometmq/service/held"
	"github.com/cometmq/cometmq/service/message"
	"github.com/cometmq/cometmq/service/record"
	"github.com/cometmq/cometmq/store"
)

const (
	timersPerCommand = 1000
	bytesPerCommand  = 1 << 20
)

// NextDue implements machine.Timed.
func (s *Service) NextDue() (int64, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.state.Deleted) > 0 {
		return 0, true
	}
	return s.state.FirstDueMs + 1, s.state.FirstDueMs != 0
}

// RunDue implements machine.Timed.
func (s *Service) RunDue(ctx context.Context, nowMs int64) error {
	s.mu.Lock()
	firstMs, sweep := s.state.FirstDueMs, len(s.state.Deleted) > 0
	s.mu.Unlock()
	if firstMs != 0 && firstMs < nowMs {
		if err := s.fireDue(ctx, firstMs, nowMs); err != nil {
			return err
		}
	}
	if !sweep {
		return nil
	}
	var w record.Writer
	w.Uint(timersPerCommand)
	_, err := s.store.Propose(ctx, kindSweep, w)
	return err
}

func (s *Service) fireDue(ctx context.Context, firstMs, nowMs int64) error {
	var ids []message.ID
	err := s.timers.Scan(key(uint64(firstMs)), key(uint64(nowMs)), func(k, _ []byte) bool {
		ids = append(ids, message.IDFromKey(k))
		return len(ids) < timersPerCommand
	})
	if err != nil {
		return err
	}
	var w record.Writer
	for _, id := range ids {
		id.Write(&w)
		if err := s.keep.WriteCopy(&w, id); err != nil {
			// One unreadable message must not hold up those behind it.
			if !errors.Is(err, store.ErrDamaged) && !errors.Is(err, held.ErrNotFound) {
				return err
			}
			if w.Bytes(nil); s.opts.Damaged != nil {
				s.opts.Damaged(id.Text(s.opts.Broker), err)
			}
		}
		if len(w) >= bytesPerCommand {
			break
		}
	}
	_, err = s.store.Propose(ctx, kindFire, w)
	return err
}
