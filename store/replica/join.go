package replica

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/cometmq/cometmq/store/commitlog"
)

const (
	foundingTerm = 1
	// detachedTermLead puts a group that was founded anew ahead of terms that its lost replicas
	// reached, since name servers take the master with the highest.
	detachedTermLead = 1000
)

// findGroup makes an empty or damaged replica a member, by founding a group or by being taken
// into one. Until then it runs no Raft, so it can neither vote nor lead.
func (r *Replica) findGroup() (*session, error) {
	ticker := time.NewTicker(r.options.Group.ElectionTimeout / 10)
	defer ticker.Stop()
	for {
		cards := r.probeAll(r.ctx)
		for _, c := range cards {
			if _, listed := c.Members.byRaftID(r.currentRaftID()); listed && c.GroupID != 0 {
				return r.enter(c.GroupID, c.Members)
			}
		}
		if founders, ok := r.founders(cards); ok {
			return r.enter(newID(), founders)
		}
		reason := r.askToReturn(cards)
		if damage := r.currentDamage(); damage != nil {
			reason = fmt.Sprintf("%v; %s", damage, reason)
		}
		r.setWaiting(reason)
		select {
		case <-r.ctx.Done():
			return nil, ErrStopped
		case <-r.wake:
		case <-ticker.C:
		}
	}
}

// askListed learns of a group that has a member with this ID, from the replicas in Group.Listed.
func (r *Replica) askListed() {
	group := r.options.Group
	if group.Listed == nil {
		return
	}
	var probes sync.WaitGroup
	defer probes.Wait()
	for id, url := range group.Listed(r.ctx) {
		if id == group.ID {
			continue
		}
		probes.Go(func() {
			c, err := r.probe(r.ctx, id, url)
			if err != nil {
				r.options.Log.Warn().Err(err).Int("replica", id).Msg("a listed replica did not say whether this empty one has a group")
			} else if _, listed := c.Members.byID(group.ID); listed {
				r.learn(c)
			}
		})
	}
}

// founders returns the first membership if this is the lowest of the peers and all are empty. A
// majority would not do: it might be two wiped replicas, while the third has the data.
func (r *Replica) founders(cards map[int]card) (membership, bool) {
	group := r.options.Group
	if len(group.Peers) == 0 || r.currentDamage() != nil {
		return membership{}, false
	}
	founders := membership{}.with(r.self())
	for id, url := range group.Peers {
		if id == group.ID {
			continue
		}
		c, answered := cards[id]
		if !answered || id < group.ID {
			return membership{}, false
		}
		founders = founders.with(member{ID: id, RaftID: c.RaftID, URL: cmp.Or(c.URL, url), Voter: true})
	}
	for _, c := range cards {
		if c.GroupID != 0 || c.Damaged {
			return membership{}, false
		}
	}
	founders.Version = foundingVersion
	return founders, true
}

// askToReturn asks the master to put this replica in the place of the one that had its ID, and
// says what the replica is waiting for.
func (r *Replica) askToReturn(cards map[int]card) string {
	group, inGroup := r.options.Group, false
	for _, id := range slices.Sorted(maps.Keys(cards)) {
		c := cards[id]
		inGroup = inGroup || c.GroupID != 0
		if !c.IsMaster {
			continue
		}
		if _, listed := c.Members.byID(group.ID); !listed {
			return notAMember(group.ID)
		}
		if err := r.askMaster(r.ctx, id, change{Return: new(r.self())}); err != nil {
			return fmt.Sprintf("waiting for replica %d to take this one back as a learner: %v", id, err)
		}
		signal(r.wake)
		return "this replica is rejoining its group as a learner"
	}
	var silent []string
	for _, id := range slices.Sorted(maps.Keys(group.Peers)) {
		if _, answered := cards[id]; !answered && id != group.ID {
			silent = append(silent, fmt.Sprintf("replica %d at %s (%v)", id, group.Peers[id], r.book.lastError(id)))
		}
	}
	switch {
	case inGroup || r.currentDamage() != nil:
		return "waiting for the other replicas to elect a master that can refill this one"
	case len(silent) > 0:
		return "a new group needs all of its peers; waiting for " + strings.Join(silent, " and ")
	case len(group.Peers) == 0:
		return notAMember(group.ID)
	}
	return "waiting for the peer with the lowest id to found the group"
}

func notAMember(id int) string {
	return fmt.Sprintf("replica %d is not a member of its group: add it with POST /v1/brokers/NAME/replicas, where NAME is its --name", id)
}

// enter starts a first session under the current Raft id, as one of members.
func (r *Replica) enter(groupID uint64, members membership) (*session, error) {
	next := state{replicaID: r.options.Group.ID, raftID: r.currentRaftID(), groupID: groupID, joined: members.Version}
	var err error
	if r.currentDamage() == nil {
		err = r.newLog()
	} else {
		wiping := next
		wiping.wiping = true
		if err = r.state.save(wiping); err == nil {
			err = r.wipe()
		}
	}
	if err == nil && members.Version == foundingVersion {
		// Each founder writes the same first entry, so any majority of them can go on.
		next.term, next.commit = foundingTerm, 1
		err = appendMembers(r.log.Load(), foundingTerm, members)
	}
	if err == nil {
		err = r.state.save(next)
	}
	if err != nil {
		return nil, err
	}
	r.book.resetMembers(members)
	s, err := r.restart()
	if err == nil {
		r.setDamage(nil)
	}
	return s, err
}

func appendMembers(log *commitlog.Log, term uint64, members membership) error {
	entry := commitlog.Entry{Index: log.Last().Index + 1, Term: term, Type: typeMembers, Data: members.entryData()}
	if err := log.Append([]commitlog.Entry{entry}); err != nil {
		return err
	}
	return log.Sync()
}

// foundAnew makes everything in the log the committed history of a new group of one. The identity
// changes first, so that a crash cannot take the new entry back into the old group.
func foundAnew(options Options, file *stateFile, log *commitlog.Log) error {
	last := log.Last()
	// No earlier version can have reached the new entry's index.
	index, term := last.Index+1, max(last.Term, file.get().term)+detachedTermLead
	next := state{replicaID: options.Group.ID, raftID: newID(), groupID: newID(), term: term, commit: index, joined: index}
	if err := file.save(next); err != nil {
		return err
	}
	self := member{ID: next.replicaID, RaftID: next.raftID, URL: options.Group.URL, Voter: true}
	return appendMembers(log, term, membership{Version: index, Members: []member{self}})
}
