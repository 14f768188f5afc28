package replica

import (
	"context"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"go.etcd.io/raft/v3"
	pb "go.etcd.io/raft/v3/raftpb"

	"github.com/cometmq/cometmq/store/commitlog"
)

const (
	electionTicks  = 20
	heartbeatTicks = 2
	// silenceTicks without a message make a peer count as gone.
	silenceTicks = 2 * electionTicks

	maxMessageBytes  = 1 << 20
	maxInflightBytes = 32 << 20
	maxInflightCalls = 4096
	maxApplyingBytes = 16 << 20
)

// session is one run of Raft. Whichever goroutine has something for Raft calls step, which also
// passes on what Raft asks for in return: appends to the flusher, committed entries to the
// applier, and messages to the links.
type session struct {
	replica *Replica
	raftID  uint64
	groupID uint64
	log     *commitlog.Log
	storage *storage

	ctx     context.Context
	stop    context.CancelCauseFunc
	workers sync.WaitGroup

	queue proposalQueue
	disk  diskState
	// master says that this replica leads and has applied everything from earlier terms.
	master atomic.Bool
	// soleVoter and alone follow members; alone is also false while a change is on its way.
	soleVoter atomic.Bool
	alone     atomic.Bool
	// caughtUp says that the session has been Ready.
	caughtUp atomic.Bool

	wakeFlusher chan struct{}
	wakeWriter  chan struct{}
	wakeApplier chan struct{}
	offers      chan baseOffer

	mu          sync.Mutex
	raft        *raft.RawNode
	readErr     error // the last failure to read entries for Raft
	state       raft.StateType
	leader      uint64
	term        uint64
	commit      uint64
	applied     commitlog.Point
	members     membership
	lastChange  uint64 // the index of the newest change of members in the log
	ticks       uint64
	appends     []*pb.Message
	applies     []*pb.Message
	proposed    []*proposal // by index
	barriers    map[uint64]*barrier
	lastBarrier uint64
	peers       map[uint64]*peer
	// catchUpTo is the master's commit index when it was first heard; 0 before that.
	catchUpTo uint64
}

func (r *Replica) startSession(log *commitlog.Log, from outset) (*session, error) {
	known := r.state.get()
	s := &session{
		replica:     r,
		raftID:      known.raftID,
		groupID:     known.groupID,
		log:         log,
		wakeFlusher: make(chan struct{}, 1),
		wakeWriter:  make(chan struct{}, 1),
		wakeApplier: make(chan struct{}, 1),
		offers:      make(chan baseOffer, 1),
		term:        known.term,
		commit:      from.commit,
		applied:     r.applied.inLog(),
		lastChange:  from.lastChange,
		barriers:    map[uint64]*barrier{},
		peers:       map[uint64]*peer{},
	}
	hard := &pb.HardState{Term: &known.term, Vote: &known.vote, Commit: &from.commit}
	if last := log.Last(); last.Term > known.term {
		// An installed base can be from a term that this replica has not stored.
		hard.Term, hard.Vote, s.term = &last.Term, nil, last.Term
	}
	s.storage = &storage{log: log, machine: r.options.Machine, hard: hard, conf: from.members.confState(), unreadable: s.unreadable}
	s.ctx, s.stop = context.WithCancelCause(r.ctx)
	started := s.step(func() {
		s.raft = s.newRawNode()
		s.setMembers(from.members)
		s.campaignIfSoleVoter()
	})
	if !started {
		return nil, s.wait()
	}
	s.workers.Go(s.runFlusher)
	s.workers.Go(s.runWriter)
	s.workers.Go(s.runApplier)
	s.workers.Go(s.runTicker)
	if r.options.Async {
		s.workers.Go(s.runBackgroundSync)
	}
	r.session.Store(s)
	r.announce()
	return s, nil
}

func (s *session) newRawNode() *raft.RawNode {
	node, err := raft.NewRawNode(&raft.Config{
		ID:                        s.raftID,
		ElectionTick:              electionTicks,
		HeartbeatTick:             heartbeatTicks,
		Storage:                   s.storage,
		Applied:                   s.applied.Index,
		AsyncStorageWrites:        true,
		MaxSizePerMsg:             maxMessageBytes,
		MaxCommittedSizePerReady:  maxApplyingBytes,
		MaxInflightMsgs:           maxInflightCalls,
		MaxInflightBytes:          maxInflightBytes,
		CheckQuorum:               true,
		PreVote:                   true,
		DisableProposalForwarding: true,
		StepDownOnRemoval:         true,
		Logger:                    raftLogger{s.replica.options.Log},
	})
	if err != nil {
		panic(err)
	}
	return node
}

// wait returns why the session ended, once its goroutines have and its callers are answered.
func (s *session) wait() error {
	<-s.ctx.Done()
	s.master.Store(false)
	// A step that began before the end may still start a link.
	s.mu.Lock()
	s.failBarriers()
	s.mu.Unlock()
	s.replica.session.Store(nil)
	s.replica.setRole(Role{})
	s.workers.Wait()

	s.mu.Lock()
	defer s.mu.Unlock()
	s.failProposed(len(s.proposed))
	s.refuse(s.queue.close(), ErrStopped)
	return context.Cause(s.ctx)
}

// step runs action with Raft locked, and reports whether the session is still alive. Raft panics
// when it cannot go on, which ends the session.
func (s *session) step(action func()) (alive bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.ctx.Err() != nil {
		return false
	}
	defer func() {
		cause := recover()
		if _, isBug := cause.(runtime.Error); isBug {
			panic(cause)
		}
		if cause != nil && s.readErr != nil {
			s.stop(s.readErr)
		} else if cause != nil {
			s.stop(fmt.Errorf("raft: %v", cause))
		}
	}()
	action()
	s.dispatch()
	return true
}

func (s *session) unreadable(err error) {
	if s.readErr == nil {
		s.replica.noteDamage(err)
	}
	s.readErr = err
}

func (s *session) dispatch() {
	for s.raft.HasReady() {
		ready := s.raft.Ready()
		if hard := ready.HardState; hard != nil {
			s.term, s.commit = hard.GetTerm(), hard.GetCommit()
		}
		if soft := ready.SoftState; soft != nil {
			s.changeState(soft)
		}
		for _, read := range ready.ReadStates {
			s.confirmBarrier(read)
		}
		for _, m := range ready.Messages {
			switch m.GetTo() {
			case raft.LocalAppendThread:
				s.queueAppend(m)
			case raft.LocalApplyThread:
				s.applies = append(s.applies, m)
				signal(s.wakeApplier)
			default:
				s.send(m)
			}
		}
	}
}

func (s *session) changeState(soft *raft.SoftState) {
	led, leads := s.state == raft.StateLeader, soft.RaftState == raft.StateLeader
	s.state, s.leader = soft.RaftState, soft.Lead
	switch {
	case leads && !led:
		// The new term's entries may get the indexes of these.
		s.failProposed(len(s.proposed))
		for _, x := range s.members.Members {
			s.peer(x.RaftID, x.ID).ledSince = s.ticks
		}
	case led && !leads:
		s.failBarriers()
		// Under the next master these usually still commit, and are answered from this replica.
		for _, p := range s.proposed {
			p.deadline = min(p.deadline, s.ticks+silenceTicks)
		}
	}
	s.publish()
}

func (s *session) setMembers(next membership) {
	s.members = next
	s.soleVoter.Store(next.isSoleVoter(s.raftID))
	s.replica.book.learnMembers(next)
	s.dropFormerPeers()
	s.publish()
	s.replica.announce()
}

// publish brings what is read without the lock up to date.
func (s *session) publish() {
	master := s.state == raft.StateLeader && s.applied.Term == s.term
	s.master.Store(master)
	s.alone.Store(len(s.members.Members) == 1 && s.lastChange <= s.applied.Index)

	role := Role{IsMaster: master, Term: s.term, Ready: master}
	if master {
		role.MasterID, role.MasterURL = s.replica.options.Group.ID, s.replica.options.Group.URL
		s.catchUpTo = max(s.catchUpTo, 1)
	} else if p := s.peers[s.leader]; p != nil && s.leader != s.raftID && s.hears(p) {
		role.MasterID, role.MasterURL = p.id, s.replica.book.url(p.id)
		role.Ready = s.catchUpTo != 0 && s.applied.Index >= s.catchUpTo
	}
	if role.Ready {
		s.caughtUp.Store(true)
	}
	self, _ := s.members.byRaftID(s.raftID)
	role.Voter = self.Voter
	if s.ctx.Err() == nil {
		s.replica.setRole(role)
	}
}

func (s *session) campaignIfSoleVoter() {
	if s.state == raft.StateFollower && s.soleVoter.Load() && s.applied.Index >= s.commit {
		_ = s.raft.Campaign()
	}
}

func (s *session) runTicker() {
	ticker := time.NewTicker(s.replica.options.Group.ElectionTimeout / electionTicks)
	defer ticker.Stop()
	for {
		select {
		case <-s.ctx.Done():
			return
		case <-ticker.C:
			s.step(s.tick)
		}
	}
}

func (s *session) tick() {
	s.ticks++
	s.raft.Tick()
	// The founder of a group need not wait out a master that there never was.
	founder := s.members.Version == foundingVersion && s.members.Members[0].RaftID == s.raftID
	if founder && s.term == foundingTerm && s.state != raft.StateCandidate && s.applied.Index >= s.commit {
		_ = s.raft.Campaign()
	}
	s.dispatch()
	s.expireProposals()
	s.resumeProbing()
	s.publish()
}
