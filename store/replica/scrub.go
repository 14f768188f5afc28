package replica

import (
	"errors"
	"time"
)

const (
	scrubPause    = time.Second
	scrubInterval = 24 * time.Hour
)

// Suspect has the segment at a position checked, after a read from it met damage.
func (r *Replica) Suspect(position uint64) {
	select {
	case r.suspects <- position:
	default:
	}
}

// scrub checks suspected segments and, where peers could mend them, slowly all the others.
func (r *Replica) scrub() {
	timer := time.NewTimer(scrubPause)
	defer timer.Stop()
	var next uint64
	for {
		select {
		case <-r.ctx.Done():
			return
		case position := <-r.suspects:
			r.verify(position)
			sleep(r.ctx, scrubPause)
		case <-timer.C:
			pause := scrubPause
			if r.canBeReplaced() {
				if next = r.verify(max(next, r.First().Position)); next == 0 {
					pause = scrubInterval
				}
			}
			timer.Reset(pause)
		}
	}
}

// verify returns where the next segment starts, or 0 after the last one.
func (r *Replica) verify(position uint64) (next uint64) {
	s := r.session.Load()
	if s == nil {
		return 0
	}
	last := s.log.Last().Position
	next, err := s.log.Verify(position)
	if errors.Is(err, ErrDamaged) && r.session.Load() == s {
		r.noteDamage(err)
	}
	if next >= last {
		return 0
	}
	return next
}

// canBeReplaced reports whether the other voters are a majority, which can take this one back.
func (r *Replica) canBeReplaced() bool {
	members := r.book.members()
	self, listed := members.byRaftID(r.currentRaftID())
	return listed && (!self.Voter || members.voters() > 2)
}

// noteDamage has the replica refilled if its group can do without it. If not, it goes on serving
// what it can.
func (r *Replica) noteDamage(err error) {
	if s := r.session.Load(); s != nil && errors.Is(err, ErrDamaged) && r.canBeReplaced() {
		s.stop(err)
		return
	}
	r.options.Log.Error().Err(err).Msg("part of the commit log cannot be read")
}
