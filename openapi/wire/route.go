package wire

// TopicRoute says where a topic's queues are.
type TopicRoute struct {
	QueueDatas  []QueueData  `json:"queueDatas"`
	BrokerDatas []BrokerData `json:"brokerDatas"`
	// Filter servers by broker address.
	FilterServerTable map[string][]string `json:"filterServerTable"`
	// The topic's value in the KV namespace ORDER_TOPIC_CONFIG, under orderMessageEnable.
	OrderTopicConf string `json:"orderTopicConf,omitempty" example:"broker-a:8;broker-b:8"`
} //@name TopicRoute

// QueueData is a topic's queues on one broker.
type QueueData struct {
	BrokerName     string `json:"brokerName" example:"broker-a"`
	ReadQueueNums  int    `json:"readQueueNums" example:"4"`
	WriteQueueNums int    `json:"writeQueueNums" example:"4"`
	// Read 4, write 2, inherit 1.
	Perm         int `json:"perm" example:"6"`
	TopicSysFlag int `json:"topicSysFlag" example:"0"`
} //@name QueueData

// BrokerData is a broker's addresses.
type BrokerData struct {
	Cluster    string `json:"cluster" example:"DefaultCluster"`
	BrokerName string `json:"brokerName" example:"broker-a"`
	// Addresses by broker id: 0 is the master, the others go by their replica id.
	BrokerAddrs map[string]string `json:"brokerAddrs"`
	ZoneName    string            `json:"zoneName,omitempty" example:"eu-1"`
} //@name BrokerData

// RoutedTopicList is the topics for which a name server has a route.
type RoutedTopicList struct {
	Topics []string `json:"topics" example:"orders"`
	Page
} //@name RoutedTopicList
