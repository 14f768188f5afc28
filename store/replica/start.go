package replica

import (
	"errors"
	"fmt"

	"github.com/cometmq/cometmq/store/commitlog"
)

// startVerifyBytes of the newest entries are checked before a replica with peers may vote. The
// scrubber checks the older ones.
const startVerifyBytes = 256 << 20

// Start begins to apply the entries after the point that the machine's state has reached. A group
// of one has replayed its log and is master when Start returns. A replica with peers goes on in
// the background, and Status says what it is waiting for.
//
// Damage is an error only without peers. With them, the replica has itself refilled.
func (r *Replica) Start(applied Point) error {
	r.applied = applied
	s, err := r.resume()
	if errors.Is(err, ErrDamaged) {
		return r.Refill(err)
	}
	if err != nil {
		return err
	}
	r.startWorkers(s)
	for s != nil {
		changed := r.Changed()
		// With a full disk it serves reads, and becomes master when there is room.
		if r.IsMaster() || !s.soleVoter.Load() || s.disk.full.Load() {
			break
		}
		select {
		case <-changed:
		case <-r.failed:
			return r.Err()
		case <-r.ctx.Done():
			return ErrStopped
		}
	}
	return nil
}

// Refill takes the place of Start when the machine's state is beyond rebuilding. The replica gets
// a new Raft id, and is emptied once the master has accepted it as a learner. Without peers,
// Refill returns cause.
func (r *Replica) Refill(cause error) error {
	if members, err := parseMembership(r.applied.Members); err == nil {
		r.book.learnMembers(members)
	}
	if !r.book.expectsPeers() {
		return cause
	}
	r.setDamage(cause)
	r.startWorkers(nil)
	return nil
}

func (r *Replica) startWorkers(s *session) {
	r.workers.Go(func() { r.supervise(s) })
	r.workers.Go(r.scrub)
}

func damaged(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrDamaged, fmt.Sprintf(format, args...))
}

// resume finishes whatever a crash interrupted and starts a session, unless the replica has yet
// to find its group.
func (r *Replica) resume() (*session, error) {
	known := r.state.get()
	var err error
	switch {
	case known.raftID == 0 && r.applied.Index == 0 && errors.Is(r.openErr, commitlog.ErrMissing), known.isNew():
		return r.startEmpty(known)
	case known.wiping:
		err = r.wipe()
	case known.installing != 0:
		err = r.finishInstall(known.installing)
	}
	if err != nil {
		return nil, err
	}
	log := r.log.Load()
	if errors.Is(r.openErr, commitlog.ErrMissing) && log == nil {
		return nil, damaged("%s has no segments", r.options.Dir)
	}
	if log == nil {
		return nil, r.openErr
	}
	if err := r.checkLog(log); err != nil {
		return nil, err
	}
	from, err := readOutset(log, r.applied, known.commit)
	r.book.learnMembers(from.members)
	if err == nil && from.shared {
		err = verifyNewest(log)
	}
	if err == nil && known.raftID == 0 {
		from, err = r.replaceLostState(log, from)
	}
	if err != nil {
		return nil, err
	}
	r.setRaftID(r.state.get().raftID)
	return r.startSession(log, from)
}

func (r *Replica) startEmpty(known state) (*session, error) {
	if r.applied.Index != 0 {
		return nil, damaged("%s is empty, but a checkpoint has reached entry %d", r.options.Dir, r.applied.Index)
	}
	if known.raftID == 0 {
		known = state{replicaID: r.options.Group.ID, raftID: newID()}
		if err := r.state.save(known); err != nil {
			return nil, err
		}
	}
	r.setRaftID(known.raftID)
	if !r.book.expectsPeers() {
		r.askListed()
	}
	if r.book.expectsPeers() {
		r.setWaiting("this replica is empty and is looking for its group")
		return nil, nil
	}
	return r.enter(newID(), membership{}.with(r.self()))
}

// self is this replica as a voter.
func (r *Replica) self() member {
	return member{ID: r.options.Group.ID, RaftID: r.currentRaftID(), URL: r.options.Group.URL, Voter: true}
}

// checkLog makes sure that the log runs from the base, or before it, through the applied point.
func (r *Replica) checkLog(log *commitlog.Log) error {
	first, last := log.First(), log.Last()
	if base, _ := r.options.Machine.Base(); first.Index > base.Index {
		return damaged("%s lacks the segments with entries %d to %d", r.options.Dir, base.Index+1, first.Index)
	}
	if need := max(r.applied.Index, r.state.get().commit); last.Index < need {
		return damaged("%s ends at entry %d, but entry %d was committed", r.options.Dir, last.Index, need)
	}
	at, err := log.PointAt(r.applied.Index)
	if errors.Is(err, ErrTrimmed) || err == nil && at != r.applied.inLog() {
		return damaged("the checkpoint at entry %d is not of the log in %s", r.applied.Index, r.options.Dir)
	}
	return err
}

func verifyNewest(log *commitlog.Log) (err error) {
	end := log.Last().Position
	for at := max(log.First().Position, end-min(end, startVerifyBytes)); at < end && err == nil; {
		at, err = log.Verify(at)
	}
	return err
}

// replaceLostState gives a group of one a new identity. Among peers the replica may have voted,
// and nothing says for whom.
func (r *Replica) replaceLostState(log *commitlog.Log, from outset) (outset, error) {
	if from.shared || r.book.expectsPeers() {
		return from, damaged("%s is missing or unreadable", r.state.path)
	}
	if err := foundAnew(r.options, r.state, log); err != nil {
		return from, err
	}
	r.options.Log.Warn().Str("file", r.state.path).Msg("replaced a missing or unreadable file")
	return readOutset(log, r.applied, r.state.get().commit)
}

// restart starts a session on a log that this process has just made or used.
func (r *Replica) restart() (*session, error) {
	log := r.log.Load()
	if err := log.Sync(); err != nil {
		return nil, err
	}
	from, err := readOutset(log, r.applied, r.state.get().commit)
	if err != nil {
		return nil, err
	}
	return r.startSession(log, from)
}

// newLog replaces the log with an empty one that goes on from the applied point.
func (r *Replica) newLog() error {
	if old := r.log.Swap(nil); old != nil {
		_ = old.Close() // Its files are about to be deleted.
	}
	log, err := commitlog.Create(r.options.forLog(), r.applied.inLog())
	if err == nil {
		r.log.Store(log)
	}
	return err
}

func (r *Replica) wipe() error {
	if _, err := r.options.Machine.Install(""); err != nil {
		return err
	}
	r.applied = Point{}
	if err := r.newLog(); err != nil {
		return err
	}
	return r.state.update(func(next *state) { next.wiping = false })
}
