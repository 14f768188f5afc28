package store

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cometmq/cometmq/service/record"
)

const (
	// marksPerRetention bounds by how much a message outlives the retention time: one part in this many.
	marksPerRetention = 8
	// marksPerLog and logPerCheckpoint space marks out so that their checkpoints stay a small part of the disk.
	marksPerLog      = 64
	logPerCheckpoint = 8
	// longestHold is how long retention waits, after a start, when data is far overdue: the clock may be wrong.
	longestHold = time.Hour
	// trimAttempts bounds how often a trim is repeated because something fell due for carry-forward meanwhile.
	trimAttempts = 4
	failureRest  = 5 * time.Second
	capRest      = time.Minute
)

// retention runs on the master. It proposes marks, and trims to those that are old enough.
type retention struct {
	store   *Store
	machine Machine
	wake    chan struct{}
	// markBytes is how much log calls for the next mark.
	markBytes atomic.Uint64
	// waiting says why data that looks expired is kept.
	waiting atomic.Pointer[string]
	// carrying spares other proposals a look into their context.
	carrying atomic.Bool

	mu sync.Mutex
	// These are readings of the steady clock.
	startedAt, restUntil, capRestUntil time.Duration
	startMs                            int64
	// unusable says, by index, why a mark's checkpoint cannot become the base.
	unusable map[uint64]error
}

func newRetention(s *Store, m Machine) *retention {
	r := &retention{store: s, machine: m, wake: make(chan struct{}, 1), startedAt: s.clock.steady(), startMs: s.NowMs()}
	r.markBytes.Store(uint64(s.options.SegmentBytes))
	r.waiting.Store(new(""))
	r.unusable = map[uint64]error{}
	return r
}

// ApplyRetention drops what has passed retention now, also where retention is waiting because of
// the clock, and returns once the files are gone. Only the master can.
func (s *Store) ApplyRetention(ctx context.Context) error {
	if err := s.Barrier(ctx); err != nil {
		return err
	}
	if err := s.retention.run(ctx, true); err != nil {
		return err
	}
	return s.Checkpoint()
}

// Mark makes the present end of the log a place to which retention can trim. The store does this
// by itself unless Options.Manual is set.
func (s *Store) Mark(ctx context.Context) error {
	var w record.Writer
	w.Int(s.clock.aheadMs())
	_, err := s.Propose(ctx, kindMark, w)
	return err
}

func (r *retention) tend(ctx context.Context) {
	s := r.store
	if !s.IsMaster() {
		r.waiting.Store(new(""))
		r.spaceMarks(s.applier.currentLedger())
		return
	}
	if s.clock.steady() < r.restUntil || s.Err() != nil {
		return
	}
	if err := r.run(ctx, false); err != nil && ctx.Err() == nil && s.IsMaster() {
		r.restUntil = s.clock.steady() + min(failureRest, s.options.policy().Retention)
		r.noteWaiting("it failed and will be tried again: " + err.Error())
	}
}

func (r *retention) noteWaiting(reason string) {
	if previous := r.waiting.Swap(&reason); reason != "" && reason != *previous {
		r.store.options.Log.Warn().Str("reason", reason).Msg("retention is waiting")
	}
}

// spaceMarks works out how much log calls for the next mark.
func (r *retention) spaceMarks(l ledger) uint64 {
	s := r.store
	bytes := max(uint64(s.options.SegmentBytes), (l.point.Position-l.trimmed.Position)/marksPerLog,
		uint64(s.guard.checkpointBytes.Load())*logPerCheckpoint)
	r.markBytes.Store(bytes)
	return bytes
}

func (r *retention) run(ctx context.Context, trustClock bool) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	s := r.store
	l, policy := s.applier.currentLedger(), s.options.policy()
	grown := l.point.Position-l.lastMark().Position >= r.spaceMarks(l)
	aged := s.NowMs()-l.unmarkedSinceMs >= policy.Retention.Milliseconds()/marksPerRetention
	// A mark waits for the checkpoints before it, so that a full disk does not pile them up.
	if l.unmarkedSinceMs != 0 && (grown || aged) && s.checkpoints.waitWhileHealthy(0) {
		if err := s.Mark(ctx); err != nil {
			return err
		}
	}
	// One mark at a time, so that carry-forward never needs more room than a trim has just freed.
	l = s.applier.currentLedger()
	maps.DeleteFunc(r.unusable, func(index uint64, _ error) bool { return index < l.trimmed.Index })
	from, reason := l.trimmed.Position, ""
	for _, m := range l.marks {
		var expired bool
		expired, reason = r.expired(m, policy.Retention, trustClock)
		overCap := policy.RetentionBytes > 0 && l.point.Position-from > uint64(policy.RetentionBytes)
		if !expired && (!overCap || s.clock.steady() < r.capRestUntil) {
			break
		}
		carried, err := r.trim(ctx, m)
		if errors.Is(err, errUnusableMark) {
			if reason = err.Error(); l.unmarkedSinceMs == 0 && m.Index == l.lastMark().Index {
				r.noteWaiting(reason)
				return s.Mark(ctx)
			}
			continue
		} else if err != nil {
			return err
		}
		if !expired && carried > (m.Position-from)/2 {
			// What is still owed fills the cap, and copying it round and round would free nothing.
			r.capRestUntil = s.clock.steady() + capRest
		}
		from, reason = m.Position, ""
	}
	r.noteWaiting(reason)
	return nil
}

// expired reports whether all before m has passed retention, or else why it only seems so.
func (r *retention) expired(m mark, retention time.Duration, trustClock bool) (expired bool, doubt string) {
	clock, retentionMs := r.store.clock, retention.Milliseconds()
	nowMs, wallMs := clock.advance(0)
	ageMs := nowMs - m.timeMs
	if ageMs < retentionMs {
		return false, ""
	}
	// A step forward that was corrected leaves the log clock ahead.
	if m.wallMs <= wallMs && wallMs-m.wallMs < retentionMs {
		return false, ""
	}
	if trustClock {
		return true, ""
	}
	if stepMs := clock.steppedSinceMs(m.timeMs); ageMs-stepMs < retentionMs {
		return false, fmt.Sprintf("the clock stepped forward by %s, which does not count toward the age of messages",
			(time.Duration(stepMs) * time.Millisecond).Round(time.Second))
	}
	hold := min(longestHold, retention)
	if r.startMs-m.timeMs > retentionMs+longestHold.Milliseconds() && clock.steady()-r.startedAt < hold {
		return false, fmt.Sprintf("messages were long overdue at start-up, so the clock may be wrong; they are kept for %s after it", hold)
	}
	return true, ""
}

// carriedKey finds, in carry-forward's context, the count of the bytes that it has proposed.
type carriedKey struct{}

func (r *retention) carryForward(ctx context.Context, below Position) (uint64, error) {
	var carried atomic.Uint64
	r.carrying.Store(true)
	defer r.carrying.Store(false)
	err := r.machine.CarryForward(context.WithValue(ctx, carriedKey{}, &carried), below)
	return carried.Load(), err
}

func (r *retention) noteProposal(ctx context.Context, bytes int) {
	if !r.carrying.Load() {
		return
	}
	if carried, ok := ctx.Value(carriedKey{}).(*atomic.Uint64); ok {
		carried.Add(uint64(bytes))
	}
}

var errUnusableMark = errors.New("the log cannot be trimmed at a mark")

// trim expires all before m, and returns how many bytes were carried forward.
func (r *retention) trim(ctx context.Context, m mark) (carried uint64, err error) {
	s := r.store
	if err := r.unusable[m.Index]; err != nil {
		return 0, err
	}
	if !s.checkpoints.waitWhileHealthy(0) {
		return 0, fmt.Errorf("%w: checkpoints fail", ErrBusy)
	}
	full, err := readSaved(s.options.FS, s.folder.marks.Path(m.Index))
	if errors.Is(err, ErrDamaged) {
		r.unusable[m.Index] = fmt.Errorf("%w: %v", errUnusableMark, err)
		return 0, r.unusable[m.Index]
	} else if err != nil {
		return 0, fmt.Errorf("%w: %w", ErrUnavailable, err)
	}
	var w record.Writer
	w.Uint(m.Index)
	w.Bytes(full.sections[spansSection])
	for range trimAttempts {
		bytes, err := r.carryForward(ctx, Position(m.Position))
		if carried += bytes; err != nil {
			return carried, err
		}
		if done, err := s.Propose(ctx, kindTrim, w); err != nil || done == true {
			return carried, err
		}
	}
	return carried, fmt.Errorf("%w: messages that are still owed could not be carried forward", ErrBusy)
}

// TrustedAgeMs is how long ago a time on the log clock was, leaving out the large steps forward
// since then. Whatever deletes by age goes by this.
func (s *Store) TrustedAgeMs(timeMs int64) int64 {
	return s.NowMs() - timeMs - s.clock.steppedSinceMs(timeMs)
}
