package wire

// ReplicaSet is a broker's replicas, as one of them sees them.
type ReplicaSet struct {
	Broker string `json:"broker" example:"broker-a"`
	// The replica that gives this answer.
	ReportedBy int `json:"reportedBy" example:"1"`
	// The master's replica id. Absent while there is none.
	MasterID int `json:"masterId,omitempty" example:"1"`
	// The election term.
	Term uint64 `json:"term" format:"int64" example:"2"`
	// The last log entry known to be on a majority.
	CommitIndex uint64 `json:"commitIndex" format:"int64" example:"1042"`
	// The last log entry that the reporting replica has applied.
	AppliedIndex uint64 `json:"appliedIndex" format:"int64" example:"1042"`
	// Why the reporting replica is not ready.
	WaitingFor string `json:"waitingFor,omitempty" example:"waiting for a majority of the replicas to elect a master"`
	// The members, by id.
	Replicas []Replica `json:"replicas"`
} //@name ReplicaSet

// Replica is a member of a broker's replica set.
type Replica struct {
	ID      int    `json:"id" example:"2"`
	Address string `json:"address" example:"http://127.0.0.1:10912"`
	// A follower votes and a learner does not.
	Role string `json:"role" enums:"master,follower,learner" example:"follower"`
	// Whether it is a learner that gets a vote once it has caught up.
	Promoting bool `json:"promoting,omitempty"`
	// How far it has got. Only the master knows.
	Progress *ReplicaProgress `json:"progress,omitempty"`
} //@name Replica

// ReplicaProgress is how far a replica has copied the master's log.
type ReplicaProgress struct {
	// Whether it answers the master.
	Online bool `json:"online"`
	// How many committed log entries it lacks.
	ReplicationLag uint64 `json:"replicationLag" format:"int64" example:"0"`
	// The size of those entries.
	ReplicationLagBytes uint64 `json:"replicationLagBytes" format:"int64" example:"0"`
} //@name ReplicaProgress

// AddReplicaRequest is a broker process to take into a replica set.
type AddReplicaRequest struct {
	// The --id that it was started with.
	ID int `json:"id" validate:"required,min=1,max=65535" example:"2"`
	// Where the other replicas reach it: http://HOST:PORT or https://HOST:PORT.
	Address string `json:"address" validate:"required,max=512" example:"http://127.0.0.1:10912"`
	// Keep it a learner. Otherwise it gets a vote once it has caught up.
	Learner bool `json:"learner,omitempty"`
} //@name AddReplicaRequest

// HandOverRequest names the next master.
type HandOverRequest struct {
	// A voter's replica id. Left out, it is the voter that is furthest along.
	To int `json:"to,omitempty" validate:"omitempty,min=1,max=65535" example:"2"`
} //@name HandOverRequest
