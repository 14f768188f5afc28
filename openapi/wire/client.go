package wire

// The ways of sharing a topic's queues among a group's clients.
const (
	AllocateAverage        = "average"
	AllocateRoundRobin     = "roundRobin"
	AllocateConsistentHash = "consistentHash"
)

// Heartbeat announces a client. A field left out keeps its value from the last one.
type Heartbeat struct {
	// The groups in which the client pulls.
	Groups []Membership `json:"groups,omitempty" validate:"omitempty,max=100,dive"`
	// The producer groups that the client belongs to.
	ProducerGroups []string `json:"producerGroups,omitempty" validate:"omitempty,max=100" example:"checkout"`
	// What software the client is, for operators.
	Agent *string `json:"agent,omitempty" validate:"omitempty,max=200" example:"billing/2.1 (Go)"`
} //@name Heartbeat

// Membership is a client's part in one group.
type Membership struct {
	Name          string        `json:"name" validate:"required" example:"billing"`
	Subscriptions []TopicFilter `json:"subscriptions" validate:"required,max=1000,dive"`
	// Each client gets every queue and keeps its own offsets.
	Broadcast bool `json:"broadcast,omitempty"`
	// How the queues are shared. The default is average.
	Allocation string `json:"allocation,omitempty" validate:"omitempty,oneof=average roundRobin consistentHash" enums:"average,roundRobin,consistentHash"`
} //@name Membership

// TopicFilter is a topic, and the filter with which a client pulls it.
type TopicFilter struct {
	Topic string `json:"topic" validate:"required" example:"orders"`
	Tag   string `json:"tag,omitempty" example:"paid || refunded"`
	// An SQL92 filter over properties and TAGS.
	SQL string `json:"sql,omitempty"`
} //@name TopicFilter

// MessageQueue names one queue.
type MessageQueue struct {
	Topic string `json:"topic" validate:"required" example:"orders"`
	// May be left out of a request when the topic lives on one broker.
	Broker  string `json:"broker,omitempty" example:"broker-a"`
	QueueID int    `json:"queueId" validate:"min=0" example:"0"`
} //@name MessageQueue

// HeartbeatResult tells a client which queues are its own.
type HeartbeatResult struct {
	ClientID string `json:"clientId" example:"billing-1"`
	// The client is dropped unless it sends another heartbeat before this.
	ExpiresAt   Time         `json:"expiresAt"`
	Assignments []Assignment `json:"assignments"`
} //@name HeartbeatResult

// Assignment is a client's share of one group's queues.
type Assignment struct {
	Group string `json:"group" example:"billing"`
	// While this is false the group is paused and no queue is assigned.
	ConsumeEnable bool           `json:"consumeEnable"`
	Queues        []MessageQueue `json:"queues"`
} //@name Assignment

// Client is a live client.
type Client struct {
	ClientID string `json:"clientId" example:"billing-1"`
	// The account that registered it, when access control is on.
	Account         string       `json:"account,omitempty" example:"billing-service"`
	Agent           string       `json:"agent,omitempty" example:"billing/2.1 (Go)"`
	Groups          []Membership `json:"groups"`
	ProducerGroups  []string     `json:"producerGroups" example:"checkout"`
	LastHeartbeatAt Time         `json:"lastHeartbeatAt"`
	ExpiresAt       Time         `json:"expiresAt"`
} //@name ClientInfo

// ClientList is a page of clients, in order of their ids.
type ClientList struct {
	Clients []Client `json:"clients"`
	Page
} //@name ClientList

// MemberList is all of a group's live clients.
type MemberList struct {
	// Sorted, as queue allocation takes them.
	ClientIDs []string `json:"clientIds" example:"billing-1,billing-2"`
} //@name MemberList
