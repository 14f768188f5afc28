// Package replica runs one member of a broker's Raft group, with the commit log as Raft's only
// log. A broker without replicas is a group of one and takes the same path.
//
// A Replica outlives its sessions. A session is one run of Raft over one log under one Raft id;
// the supervisor ends it to install a base or to be refilled, and starts the next.
package replica

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/rs/zerolog"

	"github.com/cometmq/cometmq/store/commitlog"
	"github.com/cometmq/cometmq/store/vfs"
)

// DefaultElectionTimeout is used unless Group says otherwise.
const DefaultElectionTimeout = time.Second

// Options configure a Replica.
type Options struct {
	FS vfs.FS
	// Dir holds the commit log and the replica's identity. Other files in it are left alone.
	Dir          string
	SegmentBytes int64
	// Async answers before the sync, for as long as the group has no other member.
	Async   bool
	Machine Machine
	Log     zerolog.Logger
	// OnSync, if set, is told how long each sync of the log took.
	OnSync func(time.Duration)
	Group  Group
}

// Group places a replica among its peers. The zero value is a single node.
type Group struct {
	// ID is the number by which people know this replica; 0 means 1.
	ID int
	// URL is where other replicas reach this one.
	URL string
	// Peers gives the URLs of replicas by ID. If all of them are empty, they found a group.
	Peers map[int]string
	// Listed, if set, gives the URLs by ID at which the name servers list the broker's replicas. An
	// empty replica 1 without Peers asks those before it founds a group of its own.
	Listed    func(context.Context) map[int]string
	Transport Transport
	// ElectionTimeout is the least silence of a master after which another is elected.
	ElectionTimeout time.Duration
}

func (o Options) withDefaults() Options {
	o.Group.ID = max(o.Group.ID, 1)
	if o.Group.ElectionTimeout <= 0 {
		o.Group.ElectionTimeout = DefaultElectionTimeout
	}
	if o.Group.Transport == nil {
		o.Group.Transport = noTransport{}
	}
	return o
}

func (o Options) forLog() commitlog.Options {
	return commitlog.Options{FS: o.FS, Dir: o.Dir, SegmentBytes: o.SegmentBytes, OnSync: o.OnSync}
}

// Replica is safe for concurrent use.
type Replica struct {
	options Options
	state   *stateFile
	log     atomic.Pointer[commitlog.Log] // nil while there is no usable one
	session atomic.Pointer[session]       // nil between sessions
	book    *addressBook
	// openErr is the damage that Open found, for Start to deal with.
	openErr error
	// applied belongs to the running session's applier, and else to the supervisor.
	applied Point

	ctx       context.Context
	cancel    context.CancelFunc
	workers   sync.WaitGroup
	wake      chan struct{} // for the supervisor
	suspects  chan uint64   // positions for the scrubber
	changing  chan struct{} // held while the membership is being changed
	failed    chan struct{} // closed when failure is set
	closeOnce sync.Once
	closeErr  error

	mu sync.Mutex
	// raftID is the state's, or while damaged the one under which this replica asks to return.
	raftID  uint64
	damage  error
	failure error
	waiting string // why there is no session
	role    Role
	changed chan struct{}
}

// Open recovers the log and reads the replica's identity. Damage is reported by Start, which knows
// whether peers can mend it.
func Open(options Options) (*Replica, error) {
	options = options.withDefaults()
	r := &Replica{
		options:  options,
		book:     newAddressBook(options.Group),
		wake:     make(chan struct{}, 1),
		suspects: make(chan uint64, 1),
		changing: make(chan struct{}, 1),
		failed:   make(chan struct{}),
		changed:  make(chan struct{}),
		waiting:  "this replica is starting",
	}
	r.ctx, r.cancel = context.WithCancel(context.Background())
	if err := options.FS.MkdirAll(options.Dir); err != nil {
		return nil, err
	}
	var err error
	if r.state, err = openStateFile(options.FS, options.Dir); err != nil {
		return nil, err
	}
	known := r.state.get()
	if known.groupID != 0 && known.replicaID != options.Group.ID {
		return nil, fmt.Errorf("%s belongs to replica %d, not %d: start it with --id %d",
			options.Dir, known.replicaID, options.Group.ID, known.replicaID)
	}
	if known.isNew() || known.wiping {
		return r, nil
	}
	log, err := commitlog.Open(options.forLog())
	switch {
	case err == nil:
		r.log.Store(log)
	case errors.Is(err, commitlog.ErrMissing), errors.Is(err, ErrDamaged):
		r.openErr = err
	default:
		return nil, err
	}
	return r, nil
}

// Close stops applying, fails what is waiting, and syncs and closes the log. It does not hand over
// the master's role: see HandOver. Calling it again does nothing.
func (r *Replica) Close() error {
	r.closeOnce.Do(func() {
		r.cancel()
		r.workers.Wait()
		r.setWaiting("this replica has stopped")
		if log := r.log.Load(); log != nil {
			r.closeErr = errors.Join(log.Err(), log.Close())
		}
	})
	if r.Err() != nil {
		return nil // The failure has been reported through Err.
	}
	return r.closeErr
}

// Err says why the replica has stopped for good, or is nil.
func (r *Replica) Err() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.failure
}

// Fail stops the replica for good, so that its peers elect another master. The first cause is
// kept and logged.
func (r *Replica) Fail(err error) {
	r.mu.Lock()
	isFirst := r.failure == nil
	if isFirst {
		r.failure = err
		close(r.failed)
	}
	r.mu.Unlock()
	if isFirst {
		r.options.Log.Error().Err(err).Msg("this replica has stopped and takes no changes until the broker is restarted")
	}
}

// unavailable says why there is no session to take a request.
func (r *Replica) unavailable() error {
	if err := r.Err(); err != nil {
		return fmt.Errorf("%w: %v", ErrStopped, err)
	}
	if r.ctx.Err() != nil {
		return ErrStopped
	}
	return ErrNotMaster
}

// Read lends use the size bytes at a position within an applied entry's payload. They are valid
// only during the call, and the caller checks them against a sum of its own.
func (r *Replica) Read(position uint64, size int, use func([]byte)) error {
	log := r.log.Load()
	if log == nil {
		return ErrStopped
	}
	err := log.Read(position, size, use)
	switch {
	case err == nil:
	case errors.Is(err, commitlog.ErrClosed):
		return ErrStopped
	case errors.Is(err, ErrDamaged):
		r.Suspect(position)
	}
	return err
}

// Sync makes every applied entry durable.
func (r *Replica) Sync() error {
	log := r.log.Load()
	if log == nil {
		return ErrStopped
	}
	err := log.Sync()
	r.stopIfLogFailed(log)
	return err
}

// TrimBefore deletes the segments that lie wholly before a point, which Machine.Base has reached.
func (r *Replica) TrimBefore(p Point) error {
	log := r.log.Load()
	if log == nil {
		return ErrStopped
	}
	defer r.stopIfLogFailed(log)
	return log.TrimBefore(p.Position)
}

func (r *Replica) stopIfLogFailed(log *commitlog.Log) {
	if s, err := r.session.Load(), log.Err(); err != nil && s != nil && s.log == log {
		s.stop(err)
	}
}

// First returns the point before the oldest entry on disk, without Members.
func (r *Replica) First() Point {
	if log := r.log.Load(); log != nil {
		return pointOf(log.First(), nil)
	}
	return Point{}
}

// Last returns the point after the newest entry, committed or not, without Members.
func (r *Replica) Last() Point {
	if log := r.log.Load(); log != nil {
		return pointOf(log.Last(), nil)
	}
	return Point{}
}

// DiskBytes is the room that the log takes.
func (r *Replica) DiskBytes() int64 {
	if log := r.log.Load(); log != nil {
		return log.DiskBytes()
	}
	return 0
}

// Stall is how long the write or sync in progress has been waiting for the disk.
func (r *Replica) Stall() time.Duration {
	if s := r.session.Load(); s != nil {
		return s.stall()
	}
	return 0
}

func signal(c chan struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

// sleep reports whether ctx outlasted the pause.
func sleep(ctx context.Context, pause time.Duration) bool {
	timer := time.NewTimer(pause)
	defer timer.Stop()
	select {
	case <-ctx.Done():
		return false
	case <-timer.C:
		return true
	}
}
