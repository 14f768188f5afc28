package replica

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"go.etcd.io/raft/v3"
	pb "go.etcd.io/raft/v3/raftpb"
)

const (
	maxEnvelopeBytes = 4 << 20
	// maxQueuedMessages bounds a link to a peer that does not answer. Raft repeats what is dropped.
	maxQueuedMessages = 2 * maxInflightCalls
	// slowestBytesPerSecond stretches a call's time limit for a large batch.
	slowestBytesPerSecond = 1 << 20
)

// peer is another replica as a session sees it. The session's lock guards it and its links.
type peer struct {
	id     int
	raftID uint64
	// heardAt is the tick after its last message, 0 for never; ledSince when this replica took the lead.
	heardAt  uint64
	ledSince uint64
	// offeredAt is the tick after it was offered the base, 0 if no offer is open.
	offeredAt uint64
	down      bool
	// Heartbeats and votes have a link of their own, so that they never wait behind entries.
	entries, control *link
}

// link sends one envelope at a time, so messages gather while one is on its way.
type link struct {
	queue []*pb.Message
	wake  chan struct{}
	stop  context.CancelFunc
}

func (s *session) peer(raftID uint64, id int) *peer {
	if s.peers[raftID] == nil {
		s.peers[raftID] = &peer{id: id, raftID: raftID}
	}
	return s.peers[raftID]
}

func (s *session) hears(p *peer) bool {
	return p != nil && p.heardAt != 0 && s.ticks < p.heardAt+silenceTicks
}

func (s *session) dropFormerPeers() {
	for raftID, p := range s.peers {
		if _, listed := s.members.byRaftID(raftID); listed || raftID == s.leader {
			continue
		}
		for _, l := range []*link{p.entries, p.control} {
			if l != nil {
				l.stop()
			}
		}
		delete(s.peers, raftID)
	}
}

func (s *session) send(m *pb.Message) {
	p := s.peers[m.GetTo()]
	if p == nil {
		x, listed := s.members.byRaftID(m.GetTo())
		if !listed {
			return
		}
		p = s.peer(x.RaftID, x.ID)
	}
	lane := &p.control
	switch m.GetType() {
	case pb.MsgApp:
		lane = &p.entries
	case pb.MsgSnap:
		p.offeredAt = s.ticks + 1
	}
	if *lane == nil {
		ctx, stop := context.WithCancel(s.ctx)
		l := &link{wake: make(chan struct{}, 1), stop: stop}
		*lane = l
		s.workers.Go(func() { s.runLink(ctx, p, l) })
	}
	if l := *lane; len(l.queue) < maxQueuedMessages {
		l.queue = append(l.queue, m)
		signal(l.wake)
	}
}

// resumeProbing has Raft look again at peers that were offered the base a while ago. One that is
// still fetching it refuses the entries and gets the offer again.
func (s *session) resumeProbing() {
	for _, p := range s.peers {
		if p.offeredAt != 0 && s.ticks >= p.offeredAt+electionTicks/2 {
			p.offeredAt = 0
			s.raft.ReportSnapshot(p.raftID, raft.SnapshotFinish)
		}
	}
}

func (s *session) runLink(ctx context.Context, p *peer, l *link) {
	group := s.replica.options.Group
	for {
		select {
		case <-ctx.Done():
			return
		case <-l.wake:
		}
		s.mu.Lock()
		e := envelope{groupID: s.groupID, fromID: group.ID, fromURL: group.URL, commit: s.commit, messages: l.take()}
		wasDown := p.down
		s.mu.Unlock()
		if len(e.messages) == 0 {
			continue
		}
		err := s.post(ctx, p.id, e)
		if ctx.Err() == nil && (err != nil || wasDown) {
			s.step(func() { s.noteDelivery(p, l, err) })
		}
	}
}

func (l *link) take() []*pb.Message {
	n, size := 0, 0
	for ; n < len(l.queue) && size < maxEnvelopeBytes; n++ {
		for _, e := range l.queue[n].GetEntries() {
			size += weight(e)
		}
	}
	taken := slices.Clone(l.queue[:n])
	if l.queue = slices.Delete(l.queue, 0, n); len(l.queue) > 0 {
		signal(l.wake)
	}
	return taken
}

func (s *session) post(ctx context.Context, id int, e envelope) error {
	encoded, err := e.encode()
	if err != nil {
		return err
	}
	group := s.replica.options.Group
	limit := 2*group.ElectionTimeout + time.Duration(len(encoded))*time.Second/slowestBytesPerSecond
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	_, err = group.Transport.Call(ctx, s.replica.book.url(id), callMessages, encoded)
	return err
}

func (s *session) noteDelivery(p *peer, l *link, err error) {
	log := s.replica.options.Log
	if err != nil {
		s.replica.book.noteFailure(p.id, err)
		l.queue = nil
		s.raft.ReportUnreachable(p.raftID)
	}
	// A peer that has never answered is most likely still starting.
	if down := err != nil; down && !p.down && p.heardAt != 0 {
		p.down = true
		log.Warn().Int("replica", p.id).Err(err).Msg("a replica is out of reach")
	} else if !down && p.down {
		p.down = false
		log.Info().Int("replica", p.id).Msg("a replica is back")
	}
}

// receive takes an envelope from another replica.
func (r *Replica) receive(request []byte) error {
	e, err := parseEnvelope(request)
	if err != nil {
		return err
	}
	if groupID := r.state.get().groupID; groupID != 0 && groupID != e.groupID {
		r.yieldTo(e)
		return errors.New("this replica's data belongs to another group")
	}
	r.book.learnURL(e.fromID, e.fromURL)
	s := r.session.Load()
	if s == nil {
		return errors.New(r.Status().Waiting)
	}
	s.step(func() {
		for _, m := range e.messages {
			if m.GetTo() != s.raftID {
				err = fmt.Errorf("replica %d has another directory than the message was meant for", r.options.Group.ID)
				return
			}
			s.receive(e, m)
		}
		if s.dispatch(); !s.master.Load() {
			s.publish()
		}
	})
	return err
}

// yieldTo stops a group of one that another group counts as its member. Most likely it was wiped and
// started without Peers, and must not go on as a second master. One that was detached or restored
// has left its old group on purpose, and yields only if that has a master again.
func (r *Replica) yieldTo(e envelope) {
	fromMaster := slices.ContainsFunc(e.messages, func(m *pb.Message) bool { return m.GetType() == pb.MsgHeartbeat })
	beganEmpty := r.book.members().Version == foundingVersion
	if s := r.session.Load(); s != nil && r.Alone() && (fromMaster || beganEmpty) {
		s.stop(fmt.Errorf("this process runs alone, but replica %d at %s counts it among its group: "+
			"start it on an empty directory with --peers, or remove it there", e.fromID, e.fromURL))
	}
}

func (s *session) receive(e envelope, m *pb.Message) {
	s.peer(m.GetFrom(), e.fromID).heardAt = s.ticks + 1
	switch kind := m.GetType(); {
	case kind == pb.MsgProp || raft.IsLocalMsg(kind):
		return
	case kind == pb.MsgSnap:
		s.noteOffer(e.fromID, m)
		return
	case m.GetTerm() < s.term:
	case kind == pb.MsgHeartbeat && m.GetCommit() > s.log.Last().Index:
		s.stop(damaged("the master has this replica's word for entry %d, which it no longer holds", m.GetCommit()))
		return
	case s.catchUpTo == 0 && (kind == pb.MsgHeartbeat || kind == pb.MsgApp):
		s.catchUpTo = e.commit
	}
	_ = s.raft.Step(m) // It only refuses answers from a replica that has been removed.
}
