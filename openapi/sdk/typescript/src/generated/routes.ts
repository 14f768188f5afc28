// Code generated from openapi.json by make generate. DO NOT EDIT.

export const routes = {
  /** Finish received messages */
  ack: ["POST","/v1/groups/{group}/topics/{topic}/ack","json"],
  /** Finish one received message */
  ackOne: ["POST","/v1/groups/{group}/topics/{topic}/ack/{receipt}","json"],
  /** Add a replica */
  addReplica: ["POST","/v1/brokers/{broker}/replicas","json"],
  /** Answer a question, or dismiss a notice */
  answerClientEvent: ["POST","/v1/clients/{clientId}/events/{eventId}/answer","json"],
  /** Ask a group's clients for their offsets on a topic */
  askConsumerStatus: ["POST","/v1/groups/{group}/topics/{topic}/consumer-status","json",10000],
  /** Ask a client for its diagnostics */
  askRunningInfo: ["POST","/v1/groups/{group}/clients/{clientId}/running-info","json",10000],
  /** Have one client handle one stored message */
  askToConsumeDirectly: ["POST","/v1/groups/{group}/clients/{clientId}/consume-directly","json",10000],
  /** Store a message unseen until it is committed */
  beginTransaction: ["POST","/v1/topics/{topic}/transactions","json"],
  /** Cancel a scheduled message */
  cancelMessage: ["DELETE","/v1/messages/{id}","json"],
  /** Ask whether a broker's topic table has to be sent */
  checkDataVersion: ["GET","/v1/namesrv/registrations/{broker}/data-version","json"],
  /** Check that a filter compiles */
  checkFilter: ["POST","/v1/filters/check","json"],
  /** Drop what has passed retention, now */
  cleanExpiredQueues: ["POST","/v1/brokers/{broker}/clean-expired-queues","json"],
  /** Drop the queues of topics that no longer exist */
  cleanUnusedTopics: ["POST","/v1/brokers/{broker}/clean-unused-topics","json"],
  /** Overwrite a group's offsets with another group's */
  cloneOffsets: ["POST","/v1/groups/{group}/clone-offsets","json"],
  /** Commit a group's offset in a queue */
  commitOffset: ["PUT","/v1/groups/{group}/topics/{topic}/queues/{queueId}/offset","json"],
  /** Commit a transaction */
  commitTransaction: ["POST","/v1/transactions/{id}/commit","json"],
  /** Delete an account */
  deleteAccount: ["DELETE","/v1/acl/accounts/{key}","json"],
  /** Delete a group */
  deleteGroup: ["DELETE","/v1/groups/{group}","json"],
  /** Delete a key */
  deleteKV: ["DELETE","/v1/kv/{namespace}/{key}","json"],
  /** Delete a subscription */
  deleteSubscription: ["DELETE","/v1/groups/{group}/topics/{topic}","json"],
  /** Delete a topic */
  deleteTopic: ["DELETE","/v1/topics/{topic}","json"],
  /** Drop a topic's route from this name server */
  deleteTopicRoute: ["DELETE","/v1/namesrv/topics/{topic}","json"],
  /** Delete dead letters */
  discardDeadLetters: ["POST","/v1/groups/{group}/dead-letters/discard","json"],
  /** Drain a broker */
  drainBroker: ["PUT","/v1/brokers/{broker}/drain","json"],
  /** Renew the leases of received messages */
  extend: ["POST","/v1/groups/{group}/topics/{topic}/extend","json"],
  /** Find a topic's messages by key and time, or browse them */
  findMessages: ["GET","/v1/topics/{topic}/messages","json"],
  /** Show which revision of the rules each broker enforces */
  getAccessStatus: ["GET","/v1/acl/status","json"],
  /** Get an account */
  getAccount: ["GET","/v1/acl/accounts/{key}","json"],
  /** Get the global address list */
  getAddressList: ["GET","/v1/acl/addresses","json"],
  /** Back up a broker */
  getBackup: ["GET","/v1/brokers/{broker}/backup","stream"],
  /** List a broker's settings */
  getBrokerSettings: ["GET","/v1/brokers/{broker}/settings","json"],
  /** Count a broker's traffic over the last minute, hour and day */
  getBrokerStats: ["GET","/v1/brokers/{broker}/stats","json"],
  /** Get a broker's condition */
  getBrokerStatus: ["GET","/v1/brokers/{broker}/status","json"],
  /** List the brokers and their replicas */
  getCluster: ["GET","/v1/cluster","json"],
  /** Get a group's committed offset in a queue */
  getCommittedOffset: ["GET","/v1/groups/{group}/topics/{topic}/queues/{queueId}/offset","json"],
  /** Get the progress of delayed delivery */
  getDelayOffsets: ["GET","/v1/brokers/{broker}/delay-offsets","json"],
  /** Get the time of a queue's oldest message */
  getEarliestTime: ["GET","/v1/topics/{topic}/queues/{queueId}/earliest-time","json"],
  /** Get a group's settings */
  getGroup: ["GET","/v1/groups/{group}","json"],
  /** Get a group's deliveries and lag over time */
  getGroupHistory: ["GET","/v1/groups/{group}/history","json"],
  /** Get what a group has left to do */
  getGroupLag: ["GET","/v1/groups/{group}/lag","json"],
  /** Check that the process is alive */
  getHealth: ["GET","/healthz","json"],
  /** Get all traffic and lag over time */
  getHistory: ["GET","/v1/stats/history","json"],
  /** Show who the caller is and what they may do */
  getIdentity: ["GET","/v1/acl/me","json"],
  /** Get a key's value */
  getKV: ["GET","/v1/kv/{namespace}/{key}","json"],
  /** Get the offset that a queue's next message will have */
  getMaxOffset: ["GET","/v1/topics/{topic}/queues/{queueId}/offsets/max","json"],
  /** Get a message by its id */
  getMessage: ["GET","/v1/messages/{id}","json"],
  /** Get a message's bare body */
  getMessageBody: ["GET","/v1/messages/{id}/body","bytes"],
  /** Get a message's history in each group */
  getMessageTrace: ["GET","/v1/messages/{id}/trace","json"],
  /** Get this process's metrics for Prometheus */
  getMetrics: ["GET","/metrics","text"],
  /** Get a queue's first offset */
  getMinOffset: ["GET","/v1/topics/{topic}/queues/{queueId}/offsets/min","json"],
  /** List this name server's settings */
  getNameServerSettings: ["GET","/v1/namesrv/settings","json"],
  /** Get a profile of this process */
  getProfile: ["GET","/debug/pprof/{profile}","bytes",10000],
  /** Check that the process can serve */
  getReadiness: ["GET","/readyz","json"],
  /** List a broker's replicas */
  getReplicaSet: ["GET","/v1/brokers/{broker}/replicas","json"],
  /** Get this OpenAPI 3 description */
  getSpec: ["GET","/openapi.json","json"],
  /** Get a subscription */
  getSubscription: ["GET","/v1/groups/{group}/topics/{topic}","json"],
  /** Get a topic's settings */
  getTopic: ["GET","/v1/topics/{topic}","json"],
  /** Get a topic's traffic and lag over time */
  getTopicHistory: ["GET","/v1/topics/{topic}/history","json"],
  /** Look up a topic's queues and brokers */
  getTopicRoute: ["GET","/v1/topics/{topic}/route","json"],
  /** Get the offsets and times of a topic's queues */
  getTopicStats: ["GET","/v1/topics/{topic}/stats","json"],
  /** Hand the master's role to another voter */
  handOverMaster: ["POST","/v1/brokers/{broker}/hand-over","json"],
  /** List the accounts */
  listAccounts: ["GET","/v1/acl/accounts","json"],
  /** List every group's lag on a broker */
  listBrokerLag: ["GET","/v1/brokers/{broker}/lag","json"],
  /** List every committed offset on a broker */
  listBrokerOffsets: ["GET","/v1/brokers/{broker}/offsets","json"],
  /** Wait for a client's events */
  listClientEvents: ["GET","/v1/clients/{clientId}/events","json"],
  /** Get the lowest committed offset in each queue of a topic */
  listCorrectionOffsets: ["GET","/v1/topics/{topic}/correction-offsets","json"],
  /** List a group's dead letters */
  listDeadLetters: ["GET","/v1/groups/{group}/dead-letters","json"],
  /** List a group's live clients with their subscriptions */
  listGroupClients: ["GET","/v1/groups/{group}/clients","json"],
  /** List the ids of a group's live clients */
  listGroupMembers: ["GET","/v1/groups/{group}/members","json"],
  /** List groups with their lag and rate */
  listGroupSummaries: ["GET","/v1/stats/groups","json"],
  /** List groups */
  listGroups: ["GET","/v1/groups","json"],
  /** List a namespace's keys and values */
  listKV: ["GET","/v1/kv/{namespace}","json"],
  /** List the messages that are in flight or retrying */
  listPending: ["GET","/v1/groups/{group}/topics/{topic}/pending","json"],
  /** List a producer group's live clients */
  listProducerClients: ["GET","/v1/producer-groups/{producerGroup}/clients","json"],
  /** List the raw entries of a consume queue */
  listQueueEntries: ["GET","/v1/topics/{topic}/queues/{queueId}/entries","json"],
  /** List the topics that have a route */
  listRoutedTopics: ["GET","/v1/namesrv/topics","json"],
  /** List a topic's delayed messages */
  listScheduledMessages: ["GET","/v1/topics/{topic}/scheduled","json"],
  /** List a group's subscriptions */
  listSubscriptions: ["GET","/v1/groups/{group}/topics","json"],
  /** List system topics */
  listSystemTopics: ["GET","/v1/system-topics","json"],
  /** Get how far behind in time a group is in each queue */
  listTimeSpans: ["GET","/v1/groups/{group}/topics/{topic}/time-span","json"],
  /** List the groups that consume a topic */
  listTopicGroups: ["GET","/v1/topics/{topic}/groups","json"],
  /** List topics with their size, rates and lag */
  listTopicSummaries: ["GET","/v1/stats/topics","json"],
  /** List topics */
  listTopics: ["GET","/v1/topics","json"],
  /** List undecided transactions */
  listTransactions: ["GET","/v1/transactions","json"],
  /** Lock queues for one client of a group */
  lockQueues: ["POST","/v1/groups/{group}/locks","json"],
  /** Hand received messages back */
  nack: ["POST","/v1/groups/{group}/topics/{topic}/nack","json"],
  /** Give a learner a vote */
  promoteReplica: ["POST","/v1/brokers/{broker}/replicas/{replicaId}/promote","json"],
  /** Read a queue from an offset */
  pull: ["GET","/v1/topics/{topic}/queues/{queueId}/messages","json"],
  /** Create or change an account */
  putAccount: ["PUT","/v1/acl/accounts/{key}","json"],
  /** Replace the global address list */
  putAddressList: ["PUT","/v1/acl/addresses","json"],
  /** Change a broker's settings */
  putBrokerSettings: ["PUT","/v1/brokers/{broker}/settings","json"],
  /** Create or change a group */
  putGroup: ["PUT","/v1/groups/{group}","json"],
  /** Set a key's value */
  putKV: ["PUT","/v1/kv/{namespace}/{key}","json"],
  /** Change this name server's settings */
  putNameServerSettings: ["PUT","/v1/namesrv/settings","json"],
  /** Create or change a subscription */
  putSubscription: ["PUT","/v1/groups/{group}/topics/{topic}","json"],
  /** Create or change a topic */
  putTopic: ["PUT","/v1/topics/{topic}","json"],
  /** Receive messages */
  receive: ["POST","/v1/groups/{group}/topics/{topic}/receive","json"],
  /** Receive one message as its bare body */
  receiveRaw: ["POST","/v1/groups/{group}/topics/{topic}/receive/raw","bytes"],
  /** Deliver dead letters again */
  redriveDeadLetters: ["POST","/v1/groups/{group}/dead-letters/redrive","json"],
  /** Register a broker's replica */
  registerBroker: ["POST","/v1/namesrv/registrations","json"],
  /** Announce a filter server */
  registerFilterServer: ["POST","/v1/brokers/{broker}/filter-servers","json"],
  /** Take a broker out of every topic */
  removeBrokerFromTopics: ["DELETE","/v1/brokers/{broker}/topics","json"],
  /** Remove a replica */
  removeReplica: ["DELETE","/v1/brokers/{broker}/replicas/{replicaId}","json"],
  /** Take back a change of a broker's setting */
  resetBrokerSetting: ["DELETE","/v1/brokers/{broker}/settings/{key}","json"],
  /** Take back a change of this name server's setting */
  resetNameServerSetting: ["DELETE","/v1/namesrv/settings/{key}","json"],
  /** Move a group's position in a topic */
  resetOffsets: ["POST","/v1/groups/{group}/topics/{topic}/reset","json"],
  /** Have an undecided transaction checked again */
  resumeTransaction: ["POST","/v1/transactions/{id}/resume","json"],
  /** Roll a transaction back */
  rollbackTransaction: ["POST","/v1/transactions/{id}/rollback","json"],
  /** Find a queue's first offset at or after a time */
  searchOffset: ["GET","/v1/topics/{topic}/queues/{queueId}/offsets/search","json"],
  /** Have a pulled message retried */
  sendBack: ["POST","/v1/groups/{group}/topics/{topic}/queues/{queueId}/send-back","json"],
  /** Send several messages */
  sendBatch: ["POST","/v1/topics/{topic}/messages/batch","json"],
  /** Register a client, or keep it alive */
  sendHeartbeat: ["PUT","/v1/clients/{clientId}","json"],
  /** Send a message */
  sendMessage: ["POST","/v1/topics/{topic}/messages","json"],
  /** Send the request's body as a message */
  sendRawMessage: ["POST","/v1/topics/{topic}/messages/raw","json"],
  /** Reply to a request */
  sendReply: ["POST","/v1/replies/{replyTo}","json"],
  /** Send a message and wait for its reply */
  sendRequest: ["POST","/v1/topics/{topic}/requests","json",30000],
  /** Receive continuously, as server-sent events */
  stream: ["GET","/v1/groups/{group}/topics/{topic}/stream","stream"],
  /** Take the undecided transactions of a producer group */
  takeTransactionChecks: ["POST","/v1/producer-groups/{producerGroup}/checks","json"],
  /** Give a drained broker its write permission back */
  undrainBroker: ["DELETE","/v1/brokers/{broker}/drain","json"],
  /** Give up queue locks */
  unlockQueues: ["POST","/v1/groups/{group}/unlocks","json"],
  /** Unregister a broker's replica */
  unregisterBroker: ["DELETE","/v1/namesrv/registrations/{broker}","json"],
  /** Remove a client */
  unregisterClient: ["DELETE","/v1/clients/{clientId}","json"],
} as const;
