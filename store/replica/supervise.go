package replica

import (
	"errors"
	"time"
)

// stalledTimeouts is how many election timeouts a master waits for its disk before it hands over.
const stalledTimeouts = 5

// supervise runs one session after another until the replica is closed or has failed.
func (r *Replica) supervise(s *session) {
	for {
		var err error
		if s == nil {
			s, err = r.findGroup()
		} else {
			s, err = r.tend(s)
		}
		switch {
		case r.ctx.Err() != nil:
			if s != nil {
				_ = s.wait()
			}
			return
		case err == nil:
		case errors.Is(err, ErrDamaged) && r.Err() == nil && r.currentDamage() == nil && r.book.expectsPeers():
			r.setDamage(err)
		default:
			r.Fail(err)
			r.setWaiting("this replica has failed: " + err.Error())
			return
		}
	}
}

// tend does a session's slow chores until it ends, and returns the next session if there is one.
func (r *Replica) tend(s *session) (*session, error) {
	timeout := r.options.Group.ElectionTimeout
	ticker := time.NewTicker(timeout / 4)
	defer ticker.Stop()
	var promoteAt uint64
	incoming := true // part of a base may lie in the directory
	for {
		select {
		case <-s.ctx.Done():
			return nil, s.wait()
		case <-r.failed:
			s.stop(r.Err())
			return nil, s.wait()
		case offer := <-s.offers:
			if path, fetched := r.fetchBase(s, offer); fetched {
				return r.installBase(s, offer, path)
			}
			incoming = true
		case <-r.wake:
		case <-ticker.C:
			incoming = incoming && r.removePassedBases(s)
		}
		switch role := r.Role(); {
		case s.alone.Load() && s.soleVoter.Load():
		case role.IsMaster && s.stall() > stalledTimeouts*timeout:
			_ = r.beginTransfer(0) // With nobody to take over, it is tried again.
		case role.IsMaster:
			promoteAt = r.promoteLearner(s, promoteAt)
		case role.MasterID == 0:
			r.probeAll(s.ctx)
			if _, replaced := r.standing(); replaced {
				s.stop(damaged("another directory has taken the place of replica %d", r.options.Group.ID))
			}
		}
	}
}

// standing says whether the group has dropped this replica, and whether another has its ID now.
func (r *Replica) standing() (removed, replaced bool) {
	known, latest := r.state.get(), r.book.members()
	if _, listed := latest.byRaftID(known.raftID); listed || latest.Version <= known.joined {
		return false, false
	}
	_, replaced = latest.byID(known.replicaID)
	return true, replaced
}
