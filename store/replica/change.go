package replica

import (
	"context"
	"errors"
	"fmt"
	"time"

	pb "go.etcd.io/raft/v3/raftpb"
)

const (
	// patience is how long a change waits for a replica that is starting or catching up.
	patience  = 30 * time.Second
	pollPause = 20 * time.Millisecond
)

// withPatience bounds the wait for a replica that is starting or catching up.
func withPatience(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeout(ctx, patience)
}

// Errors of changes to the group. With them nothing changed.
var (
	ErrNoSuchReplica = errors.New("no such replica")
	// ErrRefused matches a change that does not fit the state of the group. The error says why.
	ErrRefused = errors.New("refused")
)

type refusalError string

func (e refusalError) Error() string        { return string(e) }
func (e refusalError) Is(target error) bool { return target == ErrRefused }

func refusal(format string, args ...any) error { return refusalError(fmt.Sprintf(format, args...)) }

// change is what a replica may ask of the master. One field is set.
type change struct {
	// Return is a wiped or damaged replica under its new Raft id.
	Return *member `json:"return,omitempty"`
	// Remove is the ID of a former master, which has handed over in order to leave.
	Remove int `json:"remove,omitempty"`
}

func (r *Replica) askMaster(ctx context.Context, masterID int, c change) error {
	ctx, cancel := context.WithTimeout(ctx, 5*r.options.Group.ElectionTimeout)
	defer cancel()
	_, err := r.callJSON(ctx, r.book.url(masterID), callChange, c)
	return err
}

func (r *Replica) serveChange(ctx context.Context, c change) error {
	if c.Return != nil {
		return r.takeBack(ctx, *c.Return)
	}
	return r.Remove(ctx, c.Remove)
}

// changeMembers commits the membership that edit makes of the current one, with the session
// locked. An edit that returns the current version changes nothing.
func (r *Replica) changeMembers(ctx context.Context, edit func(*session) (membership, error)) error {
	select {
	case r.changing <- struct{}{}:
		defer func() { <-r.changing }()
	case <-ctx.Done():
		return ctx.Err()
	}
	s := r.session.Load()
	if s == nil {
		return r.unavailable()
	}
	if err := r.Barrier(ctx); err != nil {
		return err
	}
	s.mu.Lock()
	next, err := edit(s)
	unchanged := next.Version == s.members.Version
	s.mu.Unlock()
	if err != nil || unchanged {
		return err
	}
	// A node that ran alone may have been given its address only now.
	if self, listed := next.byRaftID(s.raftID); listed && !self.Added && r.options.Group.URL != "" {
		self.URL = r.options.Group.URL
		next.Members = next.with(self).Members
	}
	result, err := s.propose(ctx, &proposal{entryType: pb.EntryConfChange, data: next.entryData(), done: make(chan struct{}, 1)})
	if err == nil && result != (membersChanged{}) {
		return refusal("another change of the replicas was under way: try again")
	}
	return err
}

// Add makes the replica at url a learner, and a voter once it has caught up if voter is set. It
// waits for a replica that is only just starting. Adding a member again changes nothing.
func (r *Replica) Add(ctx context.Context, id int, url string, voter bool) error {
	if err := r.Barrier(ctx); err != nil {
		return err
	}
	if old, listed := r.book.members().byID(id); listed && old.URL != url {
		return refusal("replica %d is already a member at %s: remove it first", id, old.URL)
	}
	c, err := r.awaitCard(ctx, id, url)
	if err != nil {
		return err
	}
	return r.changeMembers(ctx, func(s *session) (membership, error) {
		if c.GroupID != 0 && c.GroupID != s.groupID {
			return s.members, refusal("%s holds the data of another group: start it with an empty directory and --id %d", url, id)
		}
		old, listed := s.members.byID(id)
		switch {
		case !listed:
			if c.GroupID != 0 && !c.Damaged {
				// It was removed, and Raft forbids using its id again. Finding its place taken, it has
				// itself refilled.
				c.RaftID = newID()
			}
			return s.members.with(member{ID: id, RaftID: c.RaftID, URL: url, Promote: voter, Added: true}), nil
		case voter && !old.Voter && !old.Promote:
			old.Promote = true
			return s.members.with(old), nil
		}
		return s.members, nil
	})
}

func (r *Replica) awaitCard(ctx context.Context, id int, url string) (card, error) {
	waiting, cancel := withPatience(ctx)
	defer cancel()
	var cause error
	for {
		c, err := r.probe(waiting, id, url)
		if err == nil || errors.Is(err, ErrRefused) {
			return c, err
		}
		if cause == nil || waiting.Err() == nil {
			cause = err
		}
		if !sleep(waiting, 5*pollPause) {
			return c, refusal("replica %d does not answer at %s: %v", id, url, cause)
		}
	}
}

// takeBack swaps a member for a learner with its ID and a new Raft id. That is one change of
// voters, and the learner gets the old one's vote when it has caught up.
func (r *Replica) takeBack(ctx context.Context, newcomer member) error {
	c, _ := r.probe(ctx, newcomer.ID, r.book.url(newcomer.ID))
	return r.changeMembers(ctx, func(s *session) (membership, error) {
		old, listed := s.members.byID(newcomer.ID)
		if !listed || old.RaftID == newcomer.RaftID {
			return s.members, missingUnless(listed, newcomer.ID)
		}
		// Two processes with one ID must not keep displacing each other.
		p := s.peer(old.RaftID, old.ID)
		gone := c.RaftID == newcomer.RaftID || !s.hears(p) && s.ticks >= p.ledSince+silenceTicks
		if !gone || old.RaftID == s.raftID || newcomer.RaftID == 0 {
			return s.members, refusal("another process is running as replica %d", old.ID)
		}
		if c.RaftID != newcomer.RaftID && newcomer.URL != "" && newcomer.URL != old.URL {
			old.URL, old.Added = newcomer.URL, true
		}
		old.RaftID, old.Promote, old.Voter = newcomer.RaftID, old.Voter || old.Promote, false
		r.options.Log.Warn().Int("replica", old.ID).Msg("a wiped or damaged replica returns as a learner")
		return s.members.with(old), nil
	})
}

func missingUnless(listed bool, id int) error {
	if listed {
		return nil
	}
	return fmt.Errorf("%w: %d", ErrNoSuchReplica, id)
}

// Promote makes a learner a voter, waiting a while for it to catch up.
func (r *Replica) Promote(ctx context.Context, id int) error {
	waiting, cancel := withPatience(ctx)
	defer cancel()
	commit := r.Status().CommitIndex
	for {
		err := r.promote(ctx, id, commit)
		if !errors.Is(err, ErrRefused) || !sleep(waiting, pollPause) {
			return err
		}
	}
}

func (r *Replica) promote(ctx context.Context, id int, mustHold uint64) error {
	return r.changeMembers(ctx, func(s *session) (membership, error) {
		x, listed := s.members.byID(id)
		if !listed || x.Voter {
			return s.members, missingUnless(listed, id)
		}
		if !s.holds(x, mustHold) {
			return s.members, refusal("replica %d is out of reach or has not caught up", id)
		}
		x.Voter, x.Promote = true, false
		return s.members.with(x), nil
	})
}

// holds reports that a member answers and has the log up to an index.
func (s *session) holds(x member, index uint64) bool {
	return s.answers(x) && s.matched()[x.RaftID] >= max(index, 1)
}

func (s *session) answers(x member) bool {
	p := s.peers[x.RaftID]
	return x.RaftID == s.raftID || s.hears(p) && !p.down
}

// promoteLearner gives its vote to a learner that is due one and holds what was committed at the
// last call, which returned mustHold.
func (r *Replica) promoteLearner(s *session, mustHold uint64) uint64 {
	s.mu.Lock()
	commit := s.commit
	x, due := s.members.find(func(x member) bool { return x.Promote && mustHold != 0 && s.holds(x, mustHold) })
	s.mu.Unlock()
	if due && r.promote(s.ctx, x.ID, mustHold) == nil {
		r.options.Log.Info().Int("replica", x.ID).Msg("a learner has caught up and is now a voter")
	}
	return commit
}

// Remove takes a replica out of the group, unless no majority would be left answering. The master
// hands over before it is removed. Removing a stranger changes nothing.
func (r *Replica) Remove(ctx context.Context, id int) error {
	waiting, cancel := context.WithTimeout(ctx, 2*r.options.Group.ElectionTimeout)
	defer cancel()
	for {
		// A master that was just elected has yet to hear from some of its followers.
		err := r.remove(ctx, id)
		if !errors.Is(err, ErrRefused) || r.book.members().voters() == 1 || !sleep(waiting, pollPause) {
			return err
		}
	}
}

func (r *Replica) remove(ctx context.Context, id int) error {
	leaving := id == r.options.Group.ID
	err := r.changeMembers(ctx, func(s *session) (membership, error) {
		if _, listed := s.members.byID(id); !listed {
			return s.members, nil
		}
		next, answering := s.members.without(id), 0
		for _, x := range next.Members {
			if x.Voter && s.answers(x) {
				answering++
			}
		}
		switch voters := next.voters(); {
		case voters == 0:
			return next, refusal("replica %d is the only voter", id)
		case answering <= voters/2:
			return next, refusal("without replica %d only %d of %d voters would be answering", id, answering, voters)
		case leaving:
			return s.members, nil
		}
		return next, nil
	})
	if err != nil || !leaving {
		return err
	}
	if err := r.HandOver(ctx, 0); err != nil {
		return err
	}
	if err := r.askMaster(ctx, r.Role().MasterID, change{Remove: id}); err != nil {
		return fmt.Errorf("%w: %v", ErrUnknown, err)
	}
	return nil
}
