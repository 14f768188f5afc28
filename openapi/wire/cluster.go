package wire

// The roles of a replica.
const (
	RoleMaster    = "master"
	RoleFollower  = "follower"
	RoleCandidate = "candidate"
	RoleLearner   = "learner"
)

// ClusterInfo is every broker that a name server knows.
type ClusterInfo struct {
	// The clusters, by name.
	Clusters []ClusterMembers `json:"clusters"`
	// The brokers, by name.
	Brokers []ClusterBroker `json:"brokers"`
	// The broker that keeps topics, groups, subscriptions and accounts.
	CatalogBroker string `json:"catalogBroker" example:"broker-a"`
} //@name ClusterInfo

// ClusterMembers is the brokers that share a brokerClusterName.
type ClusterMembers struct {
	Name    string   `json:"name" example:"DefaultCluster"`
	Brokers []string `json:"brokers" example:"broker-a,broker-b"`
} //@name ClusterMembers

// ClusterBroker is a broker and its replicas.
type ClusterBroker struct {
	Name    string `json:"name" example:"broker-a"`
	Cluster string `json:"cluster" example:"DefaultCluster"`
	Zone    string `json:"zone,omitempty" example:"eu-1"`
	// Whether it has a master that is online.
	Available bool `json:"available"`
	// Whether its write permission has been wiped.
	Drained bool `json:"drained"`
	// The newest election term among its replicas.
	Term uint64 `json:"term" format:"int64" example:"2"`
	// Addresses by broker id: 0 is the master, the others go by their replica id.
	BrokerAddrs map[string]string `json:"brokerAddrs"`
	// The replicas, by id.
	Replicas []ClusterReplica `json:"replicas"`
} //@name ClusterBroker

// ClusterReplica is one process of a broker, as it last reported.
type ClusterReplica struct {
	ID      uint64 `json:"id" format:"int64" example:"1"`
	Address string `json:"address" example:"http://127.0.0.1:10911"`
	Role    string `json:"role" enums:"master,follower,candidate,learner" example:"master"`
	Term    uint64 `json:"term" format:"int64" example:"2"`
	// Whether its heartbeat reaches this name server.
	Online bool `json:"online"`
	// How many committed log entries it lacks, by its master's count.
	ReplicationLag uint64 `json:"replicationLag" format:"int64" example:"0"`
	// When this name server last heard from it. Absent if only its master speaks of it.
	LastSeenAt Time `json:"lastSeenAt,omitempty"`
} //@name ClusterReplica

// DrainedBroker is a broker whose write permission has been wiped.
type DrainedBroker struct {
	Broker string `json:"broker" example:"broker-b"`
	// How many topics still have queues on the broker.
	TopicCount int `json:"topicCount" example:"3"`
} //@name DrainedBroker

// FilterServer is a filter process that announces itself to a broker.
type FilterServer struct {
	Address string `json:"address" validate:"required,max=255" example:"10.0.0.7:30000"`
} //@name FilterServer

// FilterServerLease says how long a filter server's address stays in routes.
type FilterServerLease struct {
	Broker    string `json:"broker" example:"broker-a"`
	Address   string `json:"address" example:"10.0.0.7:30000"`
	ExpiresAt Time   `json:"expiresAt"`
} //@name FilterServerLease
