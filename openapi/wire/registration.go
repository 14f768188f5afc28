package wire

// BrokerReport is what a replica tells name servers about itself.
type BrokerReport struct {
	Cluster    string `json:"cluster" validate:"required" example:"DefaultCluster"`
	BrokerName string `json:"brokerName" validate:"required" example:"broker-a"`
	Address    string `json:"address" validate:"required" example:"http://127.0.0.1:10911"`
	// The replica's own id. The master is listed as broker id 0 instead.
	ReplicaID uint64 `json:"replicaId" validate:"required" format:"int64" example:"1"`
	Role      string `json:"role" validate:"required,oneof=master follower candidate learner" example:"master"`
	Term      uint64 `json:"term,omitempty" format:"int64" example:"2"`
	// The zone that route lookups may filter by.
	Zone string `json:"zone,omitempty"`
	// The broker whose catalog it follows, which must be the name server's too.
	CatalogBroker string `json:"catalogBroker,omitempty" example:"broker-a"`
	// Names the content of the broker's topic table.
	DataVersion string `json:"dataVersion,omitempty"`
	// The catalog version that the table reflects.
	CatalogVersion string `json:"catalogVersion,omitempty"`
	// Whether the broker's write permission has been wiped.
	Drained bool `json:"drained,omitempty"`
	// The addresses of the broker's filter servers.
	FilterServers []string `json:"filterServers,omitempty"`
	// From a master: all the broker's replicas.
	Members []ReplicaReport `json:"replicas,omitempty"`
	// Tells one run of the process from the next.
	RunID string `json:"runId,omitempty"`
	// Rises with each report of a run, so that one which arrives late is ignored.
	Sequence uint64 `json:"sequence,omitempty" format:"int64"`
} //@name BrokerReport

// ReplicaReport is a replica as its master sees it.
type ReplicaReport struct {
	ID      uint64 `json:"id" format:"int64" example:"2"`
	Address string `json:"address" example:"http://127.0.0.1:10912"`
	// Whether the replica copies the log without voting.
	Learner bool `json:"learner,omitempty"`
	// How many committed log entries it lacks.
	ReplicationLag uint64 `json:"replicationLag,omitempty" format:"int64"`
} //@name ReplicaReport

// BrokerRegistration adds a replica to a name server or refreshes it.
type BrokerRegistration struct {
	BrokerReport
	// Sent by a master when the name server lacks this data version.
	TopicTable *TopicTable `json:"topicTable,omitempty"`
} //@name BrokerRegistration

// TopicTable is all of a broker's topics.
type TopicTable struct {
	Topics []TopicQueues `json:"topics"`
	// CRC-32 (IEEE) of one line per topic: its five fields in order, joined by spaces.
	Checksum uint32 `json:"checksum" format:"int64"`
} //@name TopicTable

// TopicQueues is one topic of a broker.
type TopicQueues struct {
	Topic          string `json:"topic" example:"orders"`
	ReadQueueNums  int    `json:"readQueueNums" example:"4"`
	WriteQueueNums int    `json:"writeQueueNums" example:"4"`
	Perm           int    `json:"perm" example:"6"`
	// Stored and returned as in RocketMQ; it has no effect.
	TopicSysFlag int `json:"topicSysFlag,omitempty"`
} //@name TopicQueues

// RegistrationResult is a name server's answer to a registration.
type RegistrationResult struct {
	// The id under which the replica is listed: 0 if it is accepted as the master.
	BrokerID uint64 `json:"brokerId" format:"int64" example:"0"`
	// The address of the broker's master, if it has one.
	MasterAddress string `json:"masterAddress,omitempty" example:"http://127.0.0.1:10911"`
} //@name RegistrationResult

// DataVersionCheck says whether a name server needs a broker's topic table.
type DataVersionCheck struct {
	// Whether the version asked about differs from the one held.
	Changed bool `json:"changed"`
	// The version that the name server holds.
	DataVersion string `json:"dataVersion,omitempty"`
} //@name DataVersionCheck

// BrokerHeartbeat keeps a replica alive at a name server, and asks where the other brokers are.
type BrokerHeartbeat struct {
	BrokerReport
	// The version of the last answer. While it is current the answer is held, for a second at most.
	Seen string `json:"seen,omitempty"`
} //@name BrokerHeartbeat

// BrokerPulse is a name server's answer to a broker's heartbeat.
type BrokerPulse struct {
	// False if the name server lacks the replica or its topic table.
	Registered bool `json:"registered"`
	// Pass it as seen with the next heartbeat.
	Version string `json:"version"`
	// Whether the name server is so new that brokers may be missing.
	Starting bool            `json:"starting"`
	Brokers  []ClusterBroker `json:"brokers"`
} //@name BrokerPulse
