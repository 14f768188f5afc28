package handlers

import (
	"errors"
	"net/http"

	"github.com/cometmq/cometmq/handlers/frame"
	"github.com/cometmq/cometmq/handlers/peer"
	"github.com/cometmq/cometmq/handlers/place"
	"github.com/cometmq/cometmq/openapi/wire"
	"github.com/cometmq/cometmq/store/replica"
)

// Replicas shows and changes a broker's replica set, and takes the calls of the other replicas.
type Replicas struct {
	Broker  string
	Replica *replica.Replica
	// ParseAddress checks a process's URL and gives it in the form that --peers uses.
	ParseAddress func(string) (string, error)
}

func (h *Replicas) routes() []frame.Route {
	const path = "/v1/brokers/{broker}/replicas"
	admin := func(method, path string, code int, handle func(*frame.Call) error) frame.Route {
		return frame.Route{
			Method: method, Path: path, Code: code,
			Lane: frame.LaneAdmin, Need: frame.NeedAdmin, Place: place.Named(), Handle: handle,
		}
	}
	list := admin(http.MethodGet, path, 9400, h.list)
	list.Place, list.Query = place.Named().On(place.OnlyNamed), []string{"brokerId"}
	return []frame.Route{
		list,
		admin(http.MethodPost, path, 9401, h.add),
		admin(http.MethodPost, path+"/{replicaId}/promote", 9402, h.promote),
		admin(http.MethodDelete, path+"/{replicaId}", 9403, h.remove),
		admin(http.MethodPost, "/v1/brokers/{broker}/hand-over", 9404, h.handOver),
		{
			Method: http.MethodPost, Path: peer.ReplicaPath + "{broker}/{call}", Code: 9405, Streams: true,
			Lane: frame.LaneNone, Need: frame.NeedPeer, Place: place.Here(), Handle: h.serve,
		},
	}
}

// @ID			getReplicaSet
// @Summary		List a broker's replicas
// @Description	The master answers, with each replica's lag. With brokerId, that replica gives its own view, also while there is no master.
// @Tags		Replicas
// @Success		200	{object}	wire.ReplicaSet
// @Router		/v1/brokers/{broker}/replicas [get]
func (h *Replicas) list(c *frame.Call) error {
	c.Query.Int("brokerId", 0, 0, 65535)
	return h.answer(c, c.Query.Err())
}

// @ID			addReplica
// @Summary		Add a replica
// @Description	The process must have been started with an empty directory, the broker's name and this id; it may take 30 seconds to answer. It joins as a learner, is filled from the master, and then gets a vote unless `learner` is set. Repeating the call changes nothing.
// @Tags		Replicas
// @Param		request	body		wire.AddReplicaRequest	true	"The process"
// @Success		200		{object}	wire.ReplicaSet
// @Router		/v1/brokers/{broker}/replicas [post]
func (h *Replicas) add(c *frame.Call) error {
	var added wire.AddReplicaRequest
	if err := c.Decode(&added); err != nil {
		return err
	}
	address, err := h.ParseAddress(added.Address)
	if err != nil {
		return wire.Invalid("address: %v", err)
	}
	c.Park()
	return h.answer(c, h.Replica.Add(c.Context(), added.ID, address, !added.Learner))
}

// @ID			promoteReplica
// @Summary		Give a learner a vote
// @Description	Waits up to 30 seconds for the learner to catch up, and is a 409 if it does not.
// @Tags		Replicas
// @Param		replicaId	path		int	true	"The replica's id"	example(2)
// @Success		200			{object}	wire.ReplicaSet
// @Router		/v1/brokers/{broker}/replicas/{replicaId}/promote [post]
func (h *Replicas) promote(c *frame.Call) error {
	id, err := c.IntParam("replicaId")
	if err == nil {
		err = c.RefuseFields()
	}
	if err != nil {
		return err
	}
	c.Park()
	return h.answer(c, h.Replica.Promote(c.Context(), id))
}

// @ID			removeReplica
// @Summary		Remove a replica
// @Description	The master hands over before it is removed. It is a 409 if no majority of the remaining voters would be answering.
// @Tags		Replicas
// @Param		replicaId	path	int	true	"The replica's id"	example(2)
// @Success		204
// @Router		/v1/brokers/{broker}/replicas/{replicaId} [delete]
func (h *Replicas) remove(c *frame.Call) error {
	id, err := c.IntParam("replicaId")
	if err != nil {
		return err
	}
	c.Park()
	if err := h.Replica.Remove(c.Context(), id); err != nil {
		return replicaProblem(err)
	}
	return c.NoContent()
}

// @ID			handOverMaster
// @Summary		Hand the master's role to another voter
// @Description	Answers once the new master serves.
// @Tags		Replicas
// @Param		request	body		wire.HandOverRequest	false	"The next master"
// @Success		200		{object}	wire.ReplicaSet
// @Router		/v1/brokers/{broker}/hand-over [post]
func (h *Replicas) handOver(c *frame.Call) error {
	var next wire.HandOverRequest
	if err := c.Decode(&next); err != nil {
		return err
	}
	c.Park()
	return h.answer(c, h.Replica.HandOver(c.Context(), next.To))
}

// answer replies with the replica set, unless err is set.
func (h *Replicas) answer(c *frame.Call, err error) error {
	if err != nil {
		return replicaProblem(err)
	}
	status := h.Replica.Status()
	set := wire.ReplicaSet{
		Broker: h.Broker, ReportedBy: status.ID, MasterID: status.MasterID, Term: status.Term,
		CommitIndex: status.CommitIndex, AppliedIndex: status.AppliedIndex, WaitingFor: status.Waiting,
		Replicas: []wire.Replica{},
	}
	for _, member := range status.Members {
		listed := wire.Replica{ID: member.ID, Address: member.URL, Role: wire.RoleLearner, Promoting: member.Promoting}
		if member.ID == status.MasterID {
			listed.Role = wire.RoleMaster
		} else if member.Voter {
			listed.Role = wire.RoleFollower
		}
		if status.IsMaster {
			listed.Progress = &wire.ReplicaProgress{Online: member.Answering, ReplicationLag: member.LagEntries, ReplicationLagBytes: member.LagBytes}
		}
		set.Replicas = append(set.Replicas, listed)
	}
	return c.Reply(set)
}

func replicaProblem(err error) error {
	switch {
	case errors.Is(err, replica.ErrRefused):
		return wire.CodeIllegalOperation.Errorf("%v", err)
	case errors.Is(err, replica.ErrNoSuchReplica):
		return wire.CodeBrokerNotExist.Errorf("%v", err)
	case errors.Is(err, replica.ErrStopped):
		return wire.CodeServiceNotAvailable.Errorf("%v", err)
	case errors.Is(err, replica.ErrNoSpace):
		return wire.CodeDiskFull.Errorf("%v", err)
	}
	return err
}
