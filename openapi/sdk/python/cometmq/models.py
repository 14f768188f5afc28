# Generated from the spec by `make generate`. Do not edit.
"""The JSON objects of the API. Times are RFC 3339 strings."""

from typing import Any, Literal, NotRequired, TypedDict


class BrokerAccess(TypedDict):
    # Whether the broker asks for credentials.
    accessControl: bool
    # How many accounts there are.
    accountCount: int
    # The broker's name.
    broker: str
    # Differs after each change of an account or the address list.
    revision: int


class AccessStatus(TypedDict):
    brokers: list[BrokerAccess]
    # The brokers that could not be asked, whose share is missing from this answer. Absent when it
    # is whole.
    missingBrokers: NotRequired[list[str]]


Permission = Literal["DENY", "PUB", "SUB", "PUB|SUB"]  # type: ignore[name-defined]


class Account(TypedDict):
    # The addresses that the account may come from. Empty means any.
    addresses: list[str]
    # An admin may call every route, and use every topic and group that it is not denied by name.
    admin: bool
    # For a group that no entry matches.
    defaultGroupPerm: Permission
    # For a topic that no entry matches.
    defaultTopicPerm: Permission
    # Set for the admin of the adminAccount setting, which the API cannot change.
    fromSettings: NotRequired[bool]
    # Permissions by group name, in which * stands for any text. A DENY beats every grant.
    groupPerms: dict[str, Permission]
    # The name that the account signs in with.
    key: str
    # Permissions by topic name, in which * stands for any text. A DENY beats every grant.
    topicPerms: dict[str, Permission]


class AccountChange(TypedDict):
    # The addresses that the account may come from, written as in the global list. Empty means any.
    addresses: NotRequired[list[str]]
    # An admin may call every route, and use every topic and group that it is not denied by name.
    admin: NotRequired[bool]
    # For a group that no entry matches. DENY in a new account.
    defaultGroupPerm: NotRequired[Permission]
    # For a topic that no entry matches. DENY in a new account.
    defaultTopicPerm: NotRequired[Permission]
    # Permissions by group name, in which * stands for any text. A DENY beats every grant.
    groupPerms: NotRequired[dict[str, Permission]]
    # Required for a new account. It is stored as a salted hash.
    secret: NotRequired[str]
    # Permissions by topic name, in which * stands for any text. A DENY beats every grant.
    topicPerms: NotRequired[dict[str, Permission]]


class AccountList(TypedDict):
    accounts: list[Account]
    # Pass it as cursor to get the next page. Absent on the last page.
    nextCursor: NotRequired[str]


class AckRequest(TypedDict):
    receipts: list[str]


class AddReplicaRequest(TypedDict):
    # Where the other replicas reach it: http://HOST:PORT or https://HOST:PORT.
    address: str
    # The --id that it was started with.
    id: int
    # Keep it a learner. Otherwise it gets a vote once it has caught up.
    learner: NotRequired[bool]


class AddressList(TypedDict):
    # IP addresses, CIDR blocks, or RocketMQ's patterns: 10.1.*.*, 10.1.1.1-100, 10.1.1.{1,2}. Empty
    # means any.
    addresses: list[str]


class MessageQueue(TypedDict):
    # May be left out of a request when the topic lives on one broker.
    broker: NotRequired[str]
    queueId: NotRequired[int]
    topic: str


class Assignment(TypedDict):
    # While this is false the group is paused and no queue is assigned.
    consumeEnable: bool
    group: str
    queues: list[MessageQueue]


class BatchOutcome(TypedDict):
    # The id of a stored message.
    id: NotRequired[str]
    # Only a notStored message can be sent again without an idempotency key and without a duplicate.
    outcome: Literal["stored", "notStored", "unknown"]


class SendRequest(TypedDict):
    # Any JSON value, null included. It is never re-encoded. A message has either this or
    # bodyBase64.
    body: NotRequired[Any]
    # The body as bytes, in base64.
    bodyBase64: NotRequired[str]
    # Deliver after the delay of this level, from 1 (1 s) to 18 (2 h). 0 means now.
    delayLevel: NotRequired[int]
    # Deliver after this long.
    delayMs: NotRequired[int]
    # Deliver at this time; a past time means now.
    deliverAt: NotRequired[str]
    # A repeat with this key within the topic's window stores nothing and returns the first result.
    idempotencyKey: NotRequired[str]
    # Strings to look the message up by.
    keys: NotRequired[list[str]]
    # What SQL filters read. In a send, numbers and booleans are taken as their text.
    properties: NotRequired[dict[str, str]]
    # The queue to send to, in place of a shardingKey.
    queueId: NotRequired[int]
    # Messages with the same key go to the same queue.
    shardingKey: NotRequired[str]
    # What subscriptions filter by: any text without ||.
    tag: NotRequired[str]


class BatchRequest(TypedDict):
    messages: list[SendRequest]


class SendResult(TypedDict):
    broker: str
    # When a delayed message is, or was, due.
    deliverAt: NotRequired[str]
    # The idempotency key was seen before: nothing was stored, and this is the first result.
    duplicate: NotRequired[bool]
    # Stays the same through delay, retry and dead letter.
    id: str
    queueId: int
    # Absent while the message is delayed or its transaction undecided.
    queueOffset: NotRequired[int]
    # When the broker took the message.
    storedAt: str
    topic: str


class BatchResult(TypedDict):
    results: list[SendResult]


class BrokerData(TypedDict):
    # Addresses by broker id: 0 is the master, the others go by their replica id.
    brokerAddrs: dict[str, str]
    brokerName: str
    cluster: str
    zoneName: NotRequired[str]


class BrokerProblem(TypedDict):
    # What is wrong and what to do.
    detail: str
    kind: Literal["storeFailed", "diskShort", "diskStalled", "damage", "checkpointFailing", "retentionWaiting", "clockAhead"]


class ReplicaReport(TypedDict):
    address: NotRequired[str]
    id: NotRequired[int]
    # Whether the replica copies the log without voting.
    learner: NotRequired[bool]
    # How many committed log entries it lacks.
    replicationLag: NotRequired[int]


class TopicQueues(TypedDict):
    perm: NotRequired[int]
    readQueueNums: NotRequired[int]
    topic: NotRequired[str]
    # Stored and returned as in RocketMQ; it has no effect.
    topicSysFlag: NotRequired[int]
    writeQueueNums: NotRequired[int]


class TopicTable(TypedDict):
    # CRC-32 (IEEE) of one line per topic: its five fields in order, joined by spaces.
    checksum: NotRequired[int]
    topics: NotRequired[list[TopicQueues]]


class BrokerRegistration(TypedDict):
    address: str
    brokerName: str
    # The broker whose catalog it follows, which must be the name server's too.
    catalogBroker: NotRequired[str]
    # The catalog version that the table reflects.
    catalogVersion: NotRequired[str]
    cluster: str
    # Names the content of the broker's topic table.
    dataVersion: NotRequired[str]
    # Whether the broker's write permission has been wiped.
    drained: NotRequired[bool]
    # The addresses of the broker's filter servers.
    filterServers: NotRequired[list[str]]
    # The replica's own id. The master is listed as broker id 0 instead.
    replicaId: int
    # From a master: all the broker's replicas.
    replicas: NotRequired[list[ReplicaReport]]
    role: Literal["master", "follower", "candidate", "learner"]
    # Tells one run of the process from the next.
    runId: NotRequired[str]
    # Rises with each report of a run, so that one which arrives late is ignored.
    sequence: NotRequired[int]
    term: NotRequired[int]
    # Sent by a master when the name server lacks this data version.
    topicTable: NotRequired[TopicTable]
    # The zone that route lookups may filter by.
    zone: NotRequired[str]


class Traffic(TypedDict):
    # The stored size of those messages.
    bytesIn: int
    inPerSecond: float
    # Messages that entered a queue. A delayed or half message counts when it becomes readable.
    messagesIn: int
    # Deliveries by receive, pull, stream or webhook, each group's and each retry's counted.
    messagesOut: int
    outPerSecond: float


class BrokerStats(TypedDict):
    broker: str
    day: Traffic
    hour: Traffic
    minute: Traffic
    # When this replica began to count. A window reaches back no further.
    since: str


class DiskStatus(TypedDict):
    commitLogBytes: int
    consumeQueueBytes: int
    freeBytes: int
    indexBytes: int
    # With less free than this, sends get 507.
    reservedBytes: int
    # Timers, idempotency keys and other state kept on disk.
    tableBytes: int
    totalBytes: int


class LaneStatus(TypedDict):
    # The size of the request bodies that it holds.
    bytes: int
    lane: Literal["send", "pull", "reply", "query", "admin", "client", "heartbeat", "transaction", "consumer"]
    # Answers of 429 since the start.
    refused: int
    running: int
    # Uploading, queued, or waiting for a commit or a message.
    waiting: int


class LogStatus(TypedDict):
    # Absent until this process has taken a checkpoint.
    checkpointAt: NotRequired[str]
    endPosition: int
    # All before it has expired.
    firstPosition: int
    # Queues that have been written to, the broker's own included.
    queues: int
    # Written and not yet applied to the queues.
    undispatchedBytes: int


class RuntimeStatus(TypedDict):
    goroutines: int
    # Objects on the heap, those not yet collected included.
    heapBytes: int


class BrokerStatus(TypedDict):
    broker: str
    disk: DiskStatus
    groups: int
    # Over the last minute.
    inPerSecond: float
    lanes: list[LaneStatus]
    log: LogStatus
    master: bool
    # Since the start.
    messagesIn: int
    # Since the start.
    messagesOut: int
    # Over the last minute.
    outPerSecond: float
    # What is wrong, worst first. Empty when all is well.
    problems: list[BrokerProblem]
    replicaId: int
    runtime: RuntimeStatus
    startedAt: str
    # In the whole catalog, without the system topics.
    topics: int
    version: str


class CleanResult(TypedDict):
    messages: int
    # Queues that held messages and now hold none.
    queues: int


class ClientAnswer(TypedDict):
    # False when the time ran out first.
    answered: bool
    clientId: str
    # Why the client could not do what was asked.
    error: NotRequired[str]
    # Any JSON value, which the asker gets as it is.
    result: NotRequired[Any]


class ClientAnswerList(TypedDict):
    answers: list[ClientAnswer]


class ClientEvent(TypedDict):
    at: str
    group: str
    id: str
    # For consumeDirectly, the message to fetch and handle.
    messageId: NotRequired[str]
    # RocketMQ's request code for the type: 40, 220, 223, 307 or 309.
    requestCode: int
    topic: NotRequired[str]
    type: Literal["membersChanged", "offsetsReset", "consumerStatus", "runningInfo", "consumeDirectly"]


class ClientEventList(TypedDict):
    events: list[ClientEvent]


class TopicFilter(TypedDict):
    # An SQL92 filter over properties and TAGS.
    sql: NotRequired[str]
    tag: NotRequired[str]
    topic: str


class Membership(TypedDict):
    # How the queues are shared. The default is average.
    allocation: NotRequired[Literal["average", "roundRobin", "consistentHash"]]
    # Each client gets every queue and keeps its own offsets.
    broadcast: NotRequired[bool]
    name: str
    subscriptions: list[TopicFilter]


class ClientInfo(TypedDict):
    # The account that registered it, when access control is on.
    account: NotRequired[str]
    agent: NotRequired[str]
    clientId: str
    expiresAt: str
    groups: list[Membership]
    lastHeartbeatAt: str
    producerGroups: list[str]


class ClientList(TypedDict):
    clients: list[ClientInfo]
    # Pass it as cursor to get the next page. Absent on the last page.
    nextCursor: NotRequired[str]


class CloneOffsetsRequest(TypedDict):
    # The group to copy from.
    fromGroup: str
    # Also copy a topic that the group's live pull clients no longer subscribe to.
    offline: NotRequired[bool]
    # Left out, every topic in which that group has offsets.
    topic: NotRequired[str]


class GroupOffset(TypedDict):
    broker: str
    group: str
    offset: int
    queueId: int
    topic: str


class CloneOffsetsResult(TypedDict):
    offsets: list[GroupOffset]
    # Topics left alone because the live clients of the source subscribe only to others.
    skippedTopics: list[str]


class ClusterReplica(TypedDict):
    address: str
    id: int
    # When this name server last heard from it. Absent if only its master speaks of it.
    lastSeenAt: NotRequired[str]
    # Whether its heartbeat reaches this name server.
    online: bool
    # How many committed log entries it lacks, by its master's count.
    replicationLag: int
    role: Literal["master", "follower", "candidate", "learner"]
    term: int


class ClusterBroker(TypedDict):
    # Whether it has a master that is online.
    available: bool
    # Addresses by broker id: 0 is the master, the others go by their replica id.
    brokerAddrs: dict[str, str]
    cluster: str
    # Whether its write permission has been wiped.
    drained: bool
    name: str
    # The replicas, by id.
    replicas: list[ClusterReplica]
    # The newest election term among its replicas.
    term: int
    zone: NotRequired[str]


class ClusterMembers(TypedDict):
    brokers: list[str]
    name: str


class ClusterInfo(TypedDict):
    # The brokers, by name.
    brokers: list[ClusterBroker]
    # The broker that keeps topics, groups, subscriptions and accounts.
    catalogBroker: str
    # The clusters, by name.
    clusters: list[ClusterMembers]


class CommitOffsetRequest(TypedDict):
    # The next offset to read.
    offset: int


class ConsumeDirectlyRequest(TypedDict):
    messageId: str


class CorrectionOffset(TypedDict):
    broker: str
    # The group in compareGroup has committed a lower offset still.
    compareGroupBehind: bool
    offset: int
    queueId: int


class CorrectionOffsetList(TypedDict):
    # The brokers that could not be asked, whose share is missing from this answer. Absent when it
    # is whole.
    missingBrokers: NotRequired[list[str]]
    queues: list[CorrectionOffset]


class DataVersionCheck(TypedDict):
    # Whether the version asked about differs from the one held.
    changed: bool
    # The version that the name server holds.
    dataVersion: NotRequired[str]


class DeadLetter(TypedDict):
    # In a retry or dead-letter topic: the deliveries that failed.
    attempts: NotRequired[int]
    # Any JSON value, null included. It is never re-encoded. A message has either this or
    # bodyBase64.
    body: NotRequired[Any]
    # The body as bytes, in base64.
    bodyBase64: NotRequired[str]
    broker: str
    # The Content-Type of a raw send.
    contentType: NotRequired[str]
    # When it became a dead letter.
    deadAt: str
    # When a delayed message is, or was, due.
    deliverAt: NotRequired[str]
    # Stays the same through delay, retry and dead letter.
    id: str
    # A repeat with this key within the topic's window stores nothing and returns the first result.
    idempotencyKey: NotRequired[str]
    # Strings to look the message up by.
    keys: NotRequired[list[str]]
    # The message's queue in originTopic.
    originQueueId: NotRequired[int]
    # The message's offset in originTopic.
    originQueueOffset: NotRequired[int]
    # In a retry or dead-letter topic: the topic from which the message was consumed.
    originTopic: NotRequired[str]
    # Set on a message that was sent in a transaction.
    producerGroup: NotRequired[str]
    # What SQL filters read. In a send, numbers and booleans are taken as their text.
    properties: NotRequired[dict[str, str]]
    queueId: int
    # Absent while the message is delayed or its transaction undecided.
    queueOffset: NotRequired[int]
    # When the message entered its queue, if that was after storedAt.
    queuedAt: NotRequired[str]
    # Why the last delivery failed.
    reason: NotRequired[str]
    # Set on a request: answer it with POST /v1/replies/{replyTo}.
    replyTo: NotRequired[str]
    # Messages with the same key go to the same queue.
    shardingKey: NotRequired[str]
    # When the broker took the message.
    storedAt: str
    # What subscriptions filter by: any text without ||.
    tag: NotRequired[str]
    topic: str


class DeadLetterCount(TypedDict):
    count: int


class DeadLetterList(TypedDict):
    messages: list[DeadLetter]
    # The brokers that could not be asked, whose share is missing from this answer. Absent when it
    # is whole.
    missingBrokers: NotRequired[list[str]]
    # Pass it as cursor to get the next page. Absent on the last page.
    nextCursor: NotRequired[str]


DeadLetterSelection = TypedDict("DeadLetterSelection", {
    # Every dead letter of the group, in place of ids.
    "all": NotRequired[bool],
    # Only those that died at or after this time.
    "from": NotRequired[str],
    "ids": NotRequired[list[str]],
    # Only those that died at or before this time.
    "to": NotRequired[str],
    # Only those of this topic.
    "topic": NotRequired[str],
})


class DelayLevel(TypedDict):
    delayMs: int
    delivered: int
    level: int
    waiting: int


class DelayOffsets(TypedDict):
    broker: str
    # The messages that have fallen due, whatever their kind of delay.
    delivered: int
    levels: list[DelayLevel]
    # When the next one falls due. Absent if none waits.
    nextDueAt: NotRequired[str]
    # RocketMQ's form: each level and the number of its messages that have been delivered.
    offsetTable: dict[str, int]
    # The messages that wait, whatever their kind of delay.
    waiting: int


class DrainedBroker(TypedDict):
    broker: str
    # How many topics still have queues on the broker.
    topicCount: int


class EarliestTime(TypedDict):
    # Absent if the queue is empty.
    storedAt: NotRequired[str]


class EventAnswer(TypedDict):
    # Why the client could not do what was asked.
    error: NotRequired[str]
    # Any JSON value, which the asker gets as it is.
    result: NotRequired[Any]


class EventAnswerResult(TypedDict):
    eventId: str


class ExtendRequest(TypedDict):
    # The new lease, counted from now. The default is that of a receive.
    leaseMs: NotRequired[int]
    receipts: list[str]


class FilterCheckRequest(TypedDict):
    sql: NotRequired[str]
    # A tag filter, such as "a || b".
    tag: NotRequired[str]


class FilterCheckResult(TypedDict):
    valid: bool


class FilterServer(TypedDict):
    address: str


class FilterServerLease(TypedDict):
    address: str
    broker: str
    expiresAt: str


class Group(TypedDict):
    # The replica suggested to pull consumers; 0 is the master.
    brokerId: int
    # Pull consumers may each read all queues.
    consumeBroadcastEnable: bool
    # Off pauses the group: its receives and pulls are refused.
    consumeEnable: bool
    # Kept for RocketMQ's tools; it has no effect.
    consumeFromMinEnable: bool
    name: str
    # Members are told when one joins or leaves.
    notifyConsumerIdsChangedEnable: bool
    # The wait before each retry; the last repeats. Empty, the delay levels from 10 s up apply.
    retryBackoffMs: list[int]
    # Retries before a message becomes a dead letter.
    retryMaxTimes: int
    # Queues of the retry topic. With 0, a failed message is dropped and counted.
    retryQueueNums: int
    # The replica suggested to pull consumers that are far behind.
    whichBrokerWhenConsumeSlowly: int


class GroupChange(TypedDict):
    # The replica that pulls are sent to; 0 is the master.
    brokerId: NotRequired[int]
    consumeBroadcastEnable: NotRequired[bool]
    consumeEnable: NotRequired[bool]
    consumeFromMinEnable: NotRequired[bool]
    # Accepted so that a group can be put back as it was read. It must match the path.
    name: NotRequired[str]
    notifyConsumerIdsChangedEnable: NotRequired[bool]
    # An empty list goes back to the delay levels.
    retryBackoffMs: NotRequired[list[int]]
    retryMaxTimes: NotRequired[int]
    retryQueueNums: NotRequired[int]
    whichBrokerWhenConsumeSlowly: NotRequired[int]


class QueueLag(TypedDict):
    broker: str
    # Everything before this offset is finished.
    committedOffset: int
    lag: int
    # The offset that the next message will get.
    maxOffset: int
    queueId: int
    topic: str


class WebhookHealth(TypedDict):
    # Failures since the last success.
    consecutiveFailures: int
    # Calls answered with 2xx.
    delivered: int
    failed: int
    # False if the last call failed.
    healthy: bool
    lastError: NotRequired[str]
    lastFailureAt: NotRequired[str]
    lastSuccessAt: NotRequired[str]


class SubscriptionLag(TypedDict):
    # Keys of an ordered subscription that are held up: by a retry, by a dead letter, or with later
    # messages known to wait.
    blockedKeys: int
    deadLetters: int
    # Failed messages that were dropped because retryQueueNums is 0.
    dropped: int
    # The lag of a large filtered backlog was sampled.
    estimated: bool
    # Messages that passed retention before the group finished them.
    expiredUnread: int
    # Messages under a lease.
    inFlight: int
    # The unfinished messages that the filter accepts, in-flight and retrying ones included.
    lag: int
    # When a receive last asked. Absent if none has.
    lastReceiveAt: NotRequired[str]
    # The age of the oldest unfinished message; 0 without lag.
    oldestAgeMs: int
    # Messages that failed and await another attempt.
    retrying: int
    topic: str
    # Set if the subscription has a webhook.
    webhook: NotRequired[WebhookHealth]


class GroupLag(TypedDict):
    deadLetters: int
    # The lag of a large filtered backlog was sampled.
    estimated: bool
    group: str
    # Messages under a lease.
    inFlight: int
    # The unfinished messages that the filter accepts, in-flight and retrying ones included.
    lag: int
    # The brokers that could not be asked, whose share is missing from this answer. Absent when it
    # is whole.
    missingBrokers: NotRequired[list[str]]
    # The age of the oldest unfinished message; 0 without lag.
    oldestAgeMs: int
    queues: list[QueueLag]
    # Messages that failed and await another attempt.
    retrying: int
    subscriptions: list[SubscriptionLag]


class GroupLagList(TypedDict):
    groups: list[GroupLag]
    # Pass it as cursor to get the next page. Absent on the last page.
    nextCursor: NotRequired[str]


class GroupList(TypedDict):
    groups: list[Group]
    # Pass it as cursor to get the next page. Absent on the last page.
    nextCursor: NotRequired[str]


class GroupOffsetList(TypedDict):
    # Pass it as cursor to get the next page. Absent on the last page.
    nextCursor: NotRequired[str]
    offsets: list[GroupOffset]


class GroupSummary(TypedDict):
    deadLetters: int
    inFlight: int
    lag: int
    name: str
    oldestAgeMs: int
    # Over the last minute.
    outPerSecond: float
    retrying: int


class GroupSummaryList(TypedDict):
    groups: list[GroupSummary]
    # The brokers that could not be asked, whose share is missing from this answer. Absent when it
    # is whole.
    missingBrokers: NotRequired[list[str]]
    # Pass it as cursor to get the next page. Absent on the last page.
    nextCursor: NotRequired[str]
    # How many match, on all pages.
    total: int


class HandOverRequest(TypedDict):
    # A voter's replica id. Left out, it is the voter that is furthest along.
    to: NotRequired[int]


class Health(TypedDict):
    # Always ok; a probe that fails gets a problem instead.
    status: Literal["ok"]


class Heartbeat(TypedDict):
    # What software the client is, for operators.
    agent: NotRequired[str]
    # The groups in which the client pulls.
    groups: NotRequired[list[Membership]]
    # The producer groups that the client belongs to.
    producerGroups: NotRequired[list[str]]


class HeartbeatResult(TypedDict):
    assignments: list[Assignment]
    clientId: str
    # The client is dropped unless it sends another heartbeat before this.
    expiresAt: str


class HistoryPoint(TypedDict):
    # The start of the step.
    at: str
    # The stored size of those messages.
    bytesIn: int
    inPerSecond: float
    # Unfinished messages at the last look in or before this step.
    lag: int
    # Messages that entered a queue. A delayed or half message counts when it becomes readable.
    messagesIn: int
    # Deliveries by receive, pull, stream or webhook, each group's and each retry's counted.
    messagesOut: int
    outPerSecond: float


class History(TypedDict):
    # The brokers that could not be asked, whose share is missing from this answer. Absent when it
    # is whole.
    missingBrokers: NotRequired[list[str]]
    # Oldest first, from when the brokers began to count. The last step is still running.
    points: list[HistoryPoint]
    stepMs: int
    window: Literal["minute", "hour", "day"]


class Identity(TypedDict):
    # While it is off, everyone is an admin.
    accessControl: bool
    # Absent when access control is off.
    account: NotRequired[Account]
    # The caller's address, as the address lists see it.
    address: str
    # Whether the caller may use the admin routes.
    admin: bool
    # What the caller may do with the group in the query.
    groupPerm: NotRequired[Permission]
    # What the caller may do with the topic in the query.
    topicPerm: NotRequired[Permission]


class KVEntry(TypedDict):
    key: str
    value: str


class KVList(TypedDict):
    entries: list[KVEntry]
    # Pass it as cursor to get the next page. Absent on the last page.
    nextCursor: NotRequired[str]


class KVValue(TypedDict):
    value: str


class LockRequest(TypedDict):
    clientId: str
    queues: list[MessageQueue]


class LockResult(TypedDict):
    # When the locks lapse unless they are asked for again. Absent after an unlock.
    expiresAt: NotRequired[str]
    # The brokers that could not be asked, whose share is missing from this answer. Absent when it
    # is whole.
    missingBrokers: NotRequired[list[str]]
    queues: list[MessageQueue]


class MemberList(TypedDict):
    # Sorted, as queue allocation takes them.
    clientIds: list[str]


class Message(TypedDict):
    # In a retry or dead-letter topic: the deliveries that failed.
    attempts: NotRequired[int]
    # Any JSON value, null included. It is never re-encoded. A message has either this or
    # bodyBase64.
    body: NotRequired[Any]
    # The body as bytes, in base64.
    bodyBase64: NotRequired[str]
    broker: str
    # The Content-Type of a raw send.
    contentType: NotRequired[str]
    # When a delayed message is, or was, due.
    deliverAt: NotRequired[str]
    # Stays the same through delay, retry and dead letter.
    id: str
    # A repeat with this key within the topic's window stores nothing and returns the first result.
    idempotencyKey: NotRequired[str]
    # Strings to look the message up by.
    keys: NotRequired[list[str]]
    # The message's queue in originTopic.
    originQueueId: NotRequired[int]
    # The message's offset in originTopic.
    originQueueOffset: NotRequired[int]
    # In a retry or dead-letter topic: the topic from which the message was consumed.
    originTopic: NotRequired[str]
    # Set on a message that was sent in a transaction.
    producerGroup: NotRequired[str]
    # What SQL filters read. In a send, numbers and booleans are taken as their text.
    properties: NotRequired[dict[str, str]]
    queueId: int
    # Absent while the message is delayed or its transaction undecided.
    queueOffset: NotRequired[int]
    # When the message entered its queue, if that was after storedAt.
    queuedAt: NotRequired[str]
    # Why the last delivery failed.
    reason: NotRequired[str]
    # Set on a request: answer it with POST /v1/replies/{replyTo}.
    replyTo: NotRequired[str]
    # Messages with the same key go to the same queue.
    shardingKey: NotRequired[str]
    # When the broker took the message.
    storedAt: str
    # What subscriptions filter by: any text without ||.
    tag: NotRequired[str]
    topic: str


class MessageContent(TypedDict):
    # Any JSON value, null included. It is never re-encoded. A message has either this or
    # bodyBase64.
    body: NotRequired[Any]
    # The body as bytes, in base64.
    bodyBase64: NotRequired[str]
    # A repeat with this key within the topic's window stores nothing and returns the first result.
    idempotencyKey: NotRequired[str]
    # Strings to look the message up by.
    keys: NotRequired[list[str]]
    # What SQL filters read. In a send, numbers and booleans are taken as their text.
    properties: NotRequired[dict[str, str]]
    # Messages with the same key go to the same queue.
    shardingKey: NotRequired[str]
    # What subscriptions filter by: any text without ||.
    tag: NotRequired[str]


class MessageDetail(TypedDict):
    # In a retry or dead-letter topic: the deliveries that failed.
    attempts: NotRequired[int]
    # Any JSON value, null included. It is never re-encoded. A message has either this or
    # bodyBase64.
    body: NotRequired[Any]
    # The body as bytes, in base64.
    bodyBase64: NotRequired[str]
    broker: str
    # The Content-Type of a raw send.
    contentType: NotRequired[str]
    # When a delayed message is, or was, due.
    deliverAt: NotRequired[str]
    # Stays the same through delay, retry and dead letter.
    id: str
    # A repeat with this key within the topic's window stores nothing and returns the first result.
    idempotencyKey: NotRequired[str]
    # Strings to look the message up by.
    keys: NotRequired[list[str]]
    # The message's queue in originTopic.
    originQueueId: NotRequired[int]
    # The message's offset in originTopic.
    originQueueOffset: NotRequired[int]
    # In a retry or dead-letter topic: the topic from which the message was consumed.
    originTopic: NotRequired[str]
    # Set on a message that was sent in a transaction.
    producerGroup: NotRequired[str]
    # What SQL filters read. In a send, numbers and booleans are taken as their text.
    properties: NotRequired[dict[str, str]]
    queueId: int
    # Absent while the message is delayed or its transaction undecided.
    queueOffset: NotRequired[int]
    # When the message entered its queue, if that was after storedAt.
    queuedAt: NotRequired[str]
    # Why the last delivery failed.
    reason: NotRequired[str]
    # Set on a request: answer it with POST /v1/replies/{replyTo}.
    replyTo: NotRequired[str]
    # Messages with the same key go to the same queue.
    shardingKey: NotRequired[str]
    # Only an available message is in a queue.
    state: Literal["scheduled", "cancelled", "prepared", "parked", "rolledBack", "available"]
    # When the broker took the message.
    storedAt: str
    # What subscriptions filter by: any text without ||.
    tag: NotRequired[str]
    topic: str


class MessageList(TypedDict):
    messages: list[Message]
    # The brokers that could not be asked, whose share is missing from this answer. Absent when it
    # is whole.
    missingBrokers: NotRequired[list[str]]
    # Pass it as cursor to get the next page. Absent on the last page.
    nextCursor: NotRequired[str]


class NackRequest(TypedDict):
    # Make dead letters of them now.
    dead: NotRequired[bool]
    # The wait before the next attempt, in place of the group's back-off.
    delayMs: NotRequired[int]
    # Shown with the pending message, in its trace and on its dead letter. The first 1,024 bytes are
    # kept.
    reason: NotRequired[str]
    receipts: list[str]
    # Make them ready at once, at no cost of an attempt.
    release: NotRequired[bool]


class Offset(TypedDict):
    offset: int


class PendingMessage(TypedDict):
    # The deliveries so far.
    attempt: int
    broker: str
    # Who received it last, if the receive named a consumer.
    consumer: NotRequired[str]
    id: str
    # Set while it is in flight.
    leaseExpiresAt: NotRequired[str]
    queueId: int
    queueOffset: int
    # Why the last attempt failed.
    reason: NotRequired[str]
    # Acks or nacks the message until it is handed out again.
    receipt: str
    # Set while it is retrying: when it is, or became, ready.
    retryAt: NotRequired[str]
    shardingKey: NotRequired[str]
    # A blocking message is a dead letter that keeps its key, under "onExhausted":"block".
    state: Literal["inFlight", "retrying", "blocking"]
    # When the message entered its queue.
    storedAt: str
    tag: NotRequired[str]
    topic: str


class PendingList(TypedDict):
    messages: list[PendingMessage]
    # The brokers that could not be asked, whose share is missing from this answer. Absent when it
    # is whole.
    missingBrokers: NotRequired[list[str]]
    # Pass it as cursor to get the next page. Absent on the last page.
    nextCursor: NotRequired[str]


ProblemCode = Literal["INVALID_PARAMETER", "MALFORMED_REQUEST", "MESSAGE_ILLEGAL", "SUBSCRIPTION_PARSE_FAILED", "UNAUTHENTICATED", "NO_PERMISSION", "PATH_NOT_FOUND", "QUERY_NOT_FOUND", "TOPIC_NOT_EXIST", "QUEUE_NOT_EXIST", "SUBSCRIPTION_GROUP_NOT_EXIST", "SUBSCRIPTION_NOT_EXIST", "MESSAGE_NOT_FOUND", "BROKER_NOT_EXIST", "CONSUMER_NOT_ONLINE", "ACCOUNT_NOT_EXIST", "METHOD_NOT_ALLOWED", "REQUEST_TIMEOUT", "ILLEGAL_OPERATION", "IDEMPOTENCY_CONFLICT", "SUBSCRIPTION_CONFLICT", "RECEIPT_INVALID", "RECEIPT_EXPIRED", "WRONG_BROKER", "MESSAGE_TOO_LARGE", "REQUEST_TOO_LARGE", "UNSUPPORTED_ENCODING", "SYSTEM_BUSY", "SYSTEM_ERROR", "DATA_DAMAGED", "SERVICE_NOT_AVAILABLE", "MASTER_NOT_AVAILABLE", "NOT_MASTER", "OUTCOME_UNKNOWN", "REPLY_TIMEOUT", "CONSUMER_TIMEOUT", "DISK_FULL"]


class Problem(TypedDict):
    # The stable name of the error, for programs.
    code: ProblemCode
    # What was wrong and what to do about it.
    detail: str
    # Set on the 403 of a paused group, which passes when the group is resumed.
    groupPaused: NotRequired[bool]
    # The id of the message concerned, such as a request that got no reply.
    id: NotRequired[str]
    # The index of the message that made a batch fail.
    index: NotRequired[int]
    # RocketMQ's response code for the same condition.
    responseCode: int
    # What became of each message of a batch that failed on some of its brokers.
    results: NotRequired[list[BatchOutcome]]
    # Whether the same request may succeed later. After a 504, repeat it with the same idempotency
    # key.
    retriable: bool
    # The HTTP status.
    status: int
    # A fixed phrase for the code.
    title: str


class PullResult(TypedDict):
    # The offset that the next message will get.
    maxOffset: int
    messages: list[Message]
    # The queue's first offset.
    minOffset: int
    # Where to pull next, whatever the status.
    nextOffset: int
    status: Literal["FOUND", "NO_NEW_MSG", "NO_MATCHED_MSG", "OFFSET_ILLEGAL"]
    # The replica to name as brokerId in the next pull; 0 is the master.
    suggestWhichBrokerId: int


class QueueData(TypedDict):
    brokerName: str
    # Read 4, write 2, inherit 1.
    perm: int
    readQueueNums: int
    topicSysFlag: int
    writeQueueNums: int


class QueueEntry(TypedDict):
    offset: int
    # Where the message lies in the commit log, in bytes from its beginning.
    position: int
    sizeBytes: int
    storedAt: str
    # 0 for a message without a tag.
    tagHash: int


class QueueEntryList(TypedDict):
    entries: list[QueueEntry]
    maxOffset: int
    minOffset: int
    nextOffset: int


class QueueStats(TypedDict):
    broker: str
    # The offset that the next message will get.
    maxOffset: int
    # The offset of the oldest message still kept.
    minOffset: int
    # When the newest message was stored. Absent if the queue is empty.
    newestAt: NotRequired[str]
    # When the oldest message was stored. Absent if the queue is empty.
    oldestAt: NotRequired[str]
    queueId: int


class QueueTimeSpan(TypedDict):
    broker: str
    # When the message before the committed offset was stored. Absent if there is none.
    lastConsumedAt: NotRequired[str]
    # The offset that the next message will get.
    maxOffset: int
    # The offset of the oldest message still kept.
    minOffset: int
    # When the newest message was stored. Absent if the queue is empty.
    newestAt: NotRequired[str]
    # The age of the message at the committed offset; 0 if the group has caught up.
    oldestAgeMs: int
    # When the oldest message was stored. Absent if the queue is empty.
    oldestAt: NotRequired[str]
    queueId: int


class ReceiptResult(TypedDict):
    # Why it failed: RECEIPT_EXPIRED, RECEIPT_INVALID, or the error of a broker that did not answer.
    code: NotRequired[ProblemCode]
    # After an extend: when the lease now ends.
    leaseExpiresAt: NotRequired[str]
    ok: bool
    receipt: str


class ReceiptResults(TypedDict):
    results: list[ReceiptResult]


class ReceivedMessage(TypedDict):
    # Counts the deliveries to this group, from 1.
    attempt: int
    # In a retry or dead-letter topic: the deliveries that failed.
    attempts: NotRequired[int]
    # Any JSON value, null included. It is never re-encoded. A message has either this or
    # bodyBase64.
    body: NotRequired[Any]
    # The body as bytes, in base64.
    bodyBase64: NotRequired[str]
    broker: str
    # The Content-Type of a raw send.
    contentType: NotRequired[str]
    # When a delayed message is, or was, due.
    deliverAt: NotRequired[str]
    # Stays the same through delay, retry and dead letter.
    id: str
    # A repeat with this key within the topic's window stores nothing and returns the first result.
    idempotencyKey: NotRequired[str]
    # Strings to look the message up by.
    keys: NotRequired[list[str]]
    # Without an ack, the message is ready again from then on.
    leaseExpiresAt: str
    # The message's queue in originTopic.
    originQueueId: NotRequired[int]
    # The message's offset in originTopic.
    originQueueOffset: NotRequired[int]
    # In a retry or dead-letter topic: the topic from which the message was consumed.
    originTopic: NotRequired[str]
    # Set on a message that was sent in a transaction.
    producerGroup: NotRequired[str]
    # What SQL filters read. In a send, numbers and booleans are taken as their text.
    properties: NotRequired[dict[str, str]]
    queueId: int
    # Absent while the message is delayed or its transaction undecided.
    queueOffset: NotRequired[int]
    # When the message entered its queue, if that was after storedAt.
    queuedAt: NotRequired[str]
    # Why the last delivery failed.
    reason: NotRequired[str]
    # Acks, nacks or extends this delivery, on any node.
    receipt: str
    # Set on a request: answer it with POST /v1/replies/{replyTo}.
    replyTo: NotRequired[str]
    # Messages with the same key go to the same queue.
    shardingKey: NotRequired[str]
    # When the broker took the message.
    storedAt: str
    # What subscriptions filter by: any text without ||.
    tag: NotRequired[str]
    topic: str


class ReceiveResult(TypedDict):
    messages: list[ReceivedMessage]
    # The brokers that could not be asked, whose share is missing from this answer. Absent when it
    # is whole.
    missingBrokers: NotRequired[list[str]]


class RegistrationResult(TypedDict):
    # The id under which the replica is listed: 0 if it is accepted as the master.
    brokerId: int
    # The address of the broker's master, if it has one.
    masterAddress: NotRequired[str]


class ReplicaProgress(TypedDict):
    # Whether it answers the master.
    online: bool
    # How many committed log entries it lacks.
    replicationLag: int
    # The size of those entries.
    replicationLagBytes: int


class Replica(TypedDict):
    address: str
    id: int
    # How far it has got. Only the master knows.
    progress: NotRequired[ReplicaProgress]
    # Whether it is a learner that gets a vote once it has caught up.
    promoting: NotRequired[bool]
    # A follower votes and a learner does not.
    role: Literal["master", "follower", "learner"]


class ReplicaSet(TypedDict):
    # The last log entry that the reporting replica has applied.
    appliedIndex: int
    broker: str
    # The last log entry known to be on a majority.
    commitIndex: int
    # The master's replica id. Absent while there is none.
    masterId: NotRequired[int]
    # The members, by id.
    replicas: list[Replica]
    # The replica that gives this answer.
    reportedBy: int
    # The election term.
    term: int
    # Why the reporting replica is not ready.
    waitingFor: NotRequired[str]


class Reply(TypedDict):
    # Any JSON value, null included. It is never re-encoded. A message has either this or
    # bodyBase64.
    body: NotRequired[Any]
    # The body as bytes, in base64.
    bodyBase64: NotRequired[str]
    # The broker that stored the reply.
    broker: NotRequired[str]
    # The id of the stored reply.
    id: NotRequired[str]
    # A repeat with this key within the topic's window stores nothing and returns the first result.
    idempotencyKey: NotRequired[str]
    # Strings to look the message up by.
    keys: NotRequired[list[str]]
    # What SQL filters read. In a send, numbers and booleans are taken as their text.
    properties: NotRequired[dict[str, str]]
    # The queue that the reply was stored in.
    queueId: NotRequired[int]
    # The stored reply's place in its queue.
    queueOffset: NotRequired[int]
    # The id of the request.
    requestMessageId: str
    # Messages with the same key go to the same queue.
    shardingKey: NotRequired[str]
    storedAt: NotRequired[str]
    # What subscriptions filter by: any text without ||.
    tag: NotRequired[str]
    topic: NotRequired[str]


class ReplyResult(TypedDict):
    # The id of the stored reply, if storeReplyMessageEnable is on.
    id: NotRequired[str]
    # The id of the request.
    requestMessageId: str


class ResetRequest(TypedDict):
    # Give the figures and change nothing.
    dryRun: NotRequired[bool]
    # earliest, latest or a time.
    to: str


class ResetResult(TypedDict):
    # The figures come from a sample of a large filtered backlog.
    estimated: NotRequired[bool]
    # Finished messages that will be delivered again.
    replayed: int
    # Unfinished messages that will not be delivered.
    skipped: int


class RoutedTopicList(TypedDict):
    # Pass it as cursor to get the next page. Absent on the last page.
    nextCursor: NotRequired[str]
    topics: list[str]


class SendBackRequest(TypedDict):
    # Make a dead letter of it now.
    dead: NotRequired[bool]
    # The wait before it appears in the group's retry topic, in place of the group's back-off.
    delayMs: NotRequired[int]
    # The message's offset in the queue.
    offset: int
    # Shown on the retry and the dead letter. The first 1,024 bytes are kept.
    reason: NotRequired[str]


class SendBackResult(TypedDict):
    # The deliveries that have failed, this one included.
    attempts: int
    id: str
    outcome: Literal["retrying", "deadLetter", "dropped"]
    # When a retrying message appears in the group's retry topic.
    retryAt: NotRequired[str]


class Setting(TypedDict):
    # The range or the choices, in words.
    accepts: NotRequired[str]
    # The group of settings that it belongs to.
    area: str
    default: str
    help: str
    key: str
    # Whether the API may change it.
    live: bool
    secret: bool
    # Where the value came from.
    source: Literal["default", "file", "environment", "flag", "api"]
    # The kind of value; for a size or duration, the unit of a bare number.
    type: Literal["boolean", "integer", "bytes", "milliseconds", "seconds", "hours", "enum", "text", "list"]
    # The value in force, as a settings file would spell it. A secret that is set reads (hidden).
    value: str


class SettingList(TypedDict):
    settings: list[Setting]


class SettingsChange(TypedDict):
    # New values by key, each a string, number or boolean. Settings left out keep their values.
    settings: dict[str, Any]


class Webhook(TypedDict):
    # Requests in flight at once, per broker.
    concurrency: int
    # The signing key: whsec_ and base64. Only the reply to a PUT that names the webhook shows it.
    secret: NotRequired[str]
    timeoutMs: int
    url: str


class Subscription(TypedDict):
    group: str
    onExhausted: Literal["deadLetter", "block"]
    # One message per sharding key is out at a time, in send order.
    ordered: bool
    # A SQL92 condition over properties and TAGS.
    sql: NotRequired[str]
    # The time that startFrom was fixed as. Absent for earliest.
    startAt: NotRequired[str]
    # earliest, latest or a time, as asked for at creation.
    startFrom: str
    # Tags with || between them. With neither tag nor sql, all messages are received.
    tag: NotRequired[str]
    topic: str
    webhook: NotRequired[Webhook]


class WebhookChange(TypedDict):
    concurrency: NotRequired[int]
    # whsec_ and the base64 of 24 to 64 bytes. A new webhook without one gets a random one.
    secret: NotRequired[str]
    timeoutMs: NotRequired[int]
    # An empty URL removes the webhook.
    url: NotRequired[str]


class SubscriptionChange(TypedDict):
    # Accepted so that a subscription can be put back as it was read. It must match the path.
    group: NotRequired[str]
    onExhausted: NotRequired[Literal["deadLetter", "block"]]
    # At creation the default is the topic's order.
    ordered: NotRequired[bool]
    # An SQL92 filter over properties and TAGS, instead of tag.
    sql: NotRequired[str]
    # Accepted so that a subscription can be put back as it was read. At creation it overrides
    # startFrom.
    startAt: NotRequired[str]
    # earliest, latest or a time. It counts only at creation.
    startFrom: NotRequired[str]
    # Tags with || between them; * clears either kind of filter.
    tag: NotRequired[str]
    # Accepted so that a subscription can be put back as it was read. It must match the path.
    topic: NotRequired[str]
    webhook: NotRequired[WebhookChange]


class SubscriptionList(TypedDict):
    # Pass it as cursor to get the next page. Absent on the last page.
    nextCursor: NotRequired[str]
    subscriptions: list[Subscription]


class TimeSpanList(TypedDict):
    # The brokers that could not be asked, whose share is missing from this answer. Absent when it
    # is whole.
    missingBrokers: NotRequired[list[str]]
    queues: list[QueueTimeSpan]


class Topic(TypedDict):
    # The brokers that hold its queues, sorted. On TBW102, none means all.
    brokers: list[str]
    # How long an idempotency key is remembered. Absent, the broker's setting applies.
    idempotencyWindowMs: NotRequired[int]
    name: str
    # New subscriptions are ordered unless they say otherwise.
    order: bool
    # The sum of 4 (read), 2 (write) and 1 (inherit, on TBW102).
    perm: int
    # Queues per broker that consumers read.
    readQueueNums: int
    # The template topic, or a group's retry or dead-letter topic.
    system: bool
    # Kept for RocketMQ's tools; it has no effect.
    topicFilterType: Literal["SINGLE_TAG", "MULTI_TAG"]
    # Kept for RocketMQ's tools; it has no effect.
    topicSysFlag: int
    # Queues per broker that take new messages.
    writeQueueNums: int


class TopicChange(TypedDict):
    # An empty list, like none at creation, means all brokers that are not drained.
    brokers: NotRequired[list[str]]
    # 0 goes back to the broker's setting.
    idempotencyWindowMs: NotRequired[int]
    # Accepted so that a topic can be put back as it was read. It must match the path.
    name: NotRequired[str]
    # Whether new subscriptions are ordered.
    order: NotRequired[bool]
    # The sum of 4 (read), 2 (write) and 1 (inherit, on TBW102).
    perm: NotRequired[int]
    readQueueNums: NotRequired[int]
    # Accepted so that a topic can be put back as it was read. It cannot change.
    system: NotRequired[bool]
    topicFilterType: NotRequired[Literal["SINGLE_TAG", "MULTI_TAG"]]
    # Stored and returned as in RocketMQ; it has no effect.
    topicSysFlag: NotRequired[int]
    writeQueueNums: NotRequired[int]


class TopicGroup(TypedDict):
    name: str
    # Absent if the group only pulls.
    subscription: NotRequired[Subscription]


class TopicGroupList(TypedDict):
    groups: list[TopicGroup]
    # Pass it as cursor to get the next page. Absent on the last page.
    nextCursor: NotRequired[str]


class TopicList(TypedDict):
    # Pass it as cursor to get the next page. Absent on the last page.
    nextCursor: NotRequired[str]
    topics: list[Topic]


class TopicRoute(TypedDict):
    brokerDatas: list[BrokerData]
    # Filter servers by broker address.
    filterServerTable: dict[str, list[str]]
    # The topic's value in the KV namespace ORDER_TOPIC_CONFIG, under orderMessageEnable.
    orderTopicConf: NotRequired[str]
    queueDatas: list[QueueData]


class TopicStats(TypedDict):
    # Over the last minute.
    inPerSecond: float
    # Messages that the queues hold, read or not.
    messages: int
    # The brokers that could not be asked, whose share is missing from this answer. Absent when it
    # is whole.
    missingBrokers: NotRequired[list[str]]
    # Over the last minute.
    outPerSecond: float
    queues: list[QueueStats]
    topic: str


class TopicSummary(TypedDict):
    # Over the last minute.
    inPerSecond: float
    # The sum of its groups' lag.
    lag: int
    # Messages that its queues hold, read or not.
    messages: int
    name: str
    # Over the last minute.
    outPerSecond: float


class TopicSummaryList(TypedDict):
    # The brokers that could not be asked, whose share is missing from this answer. Absent when it
    # is whole.
    missingBrokers: NotRequired[list[str]]
    # Pass it as cursor to get the next page. Absent on the last page.
    nextCursor: NotRequired[str]
    topics: list[TopicSummary]
    # How many match, on all pages.
    total: int


class TraceEvent(TypedDict):
    at: str
    attempt: NotRequired[int]
    consumer: NotRequired[str]
    # Absent for what happened before any group saw the message.
    group: NotRequired[str]
    reason: NotRequired[str]
    type: Literal["stored", "due", "committed", "delivered", "extended", "leaseExpired", "released", "nacked", "acked", "sentBack", "dropped", "deadLettered", "redriven", "discarded"]
    # The end of the lease or of the wait that the event began.
    until: NotRequired[str]


class TraceGroup(TypedDict):
    group: str
    state: Literal["waiting", "inFlight", "retrying", "deadLetter", "finished", "filteredOut"]


class Trace(TypedDict):
    # Oldest first.
    events: list[TraceEvent]
    # The groups that consume the topic, by name.
    groups: list[TraceGroup]
    id: str
    topic: str


class Transaction(TypedDict):
    # In a retry or dead-letter topic: the deliveries that failed.
    attempts: NotRequired[int]
    # Any JSON value, null included. It is never re-encoded. A message has either this or
    # bodyBase64.
    body: NotRequired[Any]
    # The body as bytes, in base64.
    bodyBase64: NotRequired[str]
    broker: str
    # How many checks have been handed out.
    checks: int
    # The Content-Type of a raw send.
    contentType: NotRequired[str]
    # When a delayed message is, or was, due.
    deliverAt: NotRequired[str]
    # Stays the same through delay, retry and dead letter.
    id: str
    # A repeat with this key within the topic's window stores nothing and returns the first result.
    idempotencyKey: NotRequired[str]
    # Strings to look the message up by.
    keys: NotRequired[list[str]]
    # When it may next be handed out. Absent if it is parked.
    nextCheckAt: NotRequired[str]
    # The message's queue in originTopic.
    originQueueId: NotRequired[int]
    # The message's offset in originTopic.
    originQueueOffset: NotRequired[int]
    # In a retry or dead-letter topic: the topic from which the message was consumed.
    originTopic: NotRequired[str]
    # Set on a message that was sent in a transaction.
    producerGroup: NotRequired[str]
    # What SQL filters read. In a send, numbers and booleans are taken as their text.
    properties: NotRequired[dict[str, str]]
    queueId: int
    # Absent while the message is delayed or its transaction undecided.
    queueOffset: NotRequired[int]
    # When the message entered its queue, if that was after storedAt.
    queuedAt: NotRequired[str]
    # Why the last delivery failed.
    reason: NotRequired[str]
    # Set on a request: answer it with POST /v1/replies/{replyTo}.
    replyTo: NotRequired[str]
    # Messages with the same key go to the same queue.
    shardingKey: NotRequired[str]
    # A parked transaction has used up its checks. It can still be decided or resumed.
    state: Literal["prepared", "parked"]
    # When the broker took the message.
    storedAt: str
    # What subscriptions filter by: any text without ||.
    tag: NotRequired[str]
    topic: str


class TransactionChecks(TypedDict):
    messages: list[Transaction]


class TransactionList(TypedDict):
    messages: list[Transaction]
    # The brokers that could not be asked, whose share is missing from this answer. Absent when it
    # is whole.
    missingBrokers: NotRequired[list[str]]
    # Pass it as cursor to get the next page. Absent on the last page.
    nextCursor: NotRequired[str]


class TransactionRequest(TypedDict):
    # Any JSON value, null included. It is never re-encoded. A message has either this or
    # bodyBase64.
    body: NotRequired[Any]
    # The body as bytes, in base64.
    bodyBase64: NotRequired[str]
    # How long to wait for a decision before asking. The default is 6000.
    checkAfterMs: NotRequired[int]
    # Deliver after the delay of this level, from 1 (1 s) to 18 (2 h). 0 means now.
    delayLevel: NotRequired[int]
    # Deliver after this long.
    delayMs: NotRequired[int]
    # Deliver at this time; a past time means now.
    deliverAt: NotRequired[str]
    # A repeat with this key within the topic's window stores nothing and returns the first result.
    idempotencyKey: NotRequired[str]
    # Strings to look the message up by.
    keys: NotRequired[list[str]]
    # The producers to ask if the transaction stays undecided.
    producerGroup: str
    # What SQL filters read. In a send, numbers and booleans are taken as their text.
    properties: NotRequired[dict[str, str]]
    # The queue to send to, in place of a shardingKey.
    queueId: NotRequired[int]
    # Messages with the same key go to the same queue.
    shardingKey: NotRequired[str]
    # What subscriptions filter by: any text without ||.
    tag: NotRequired[str]


class TransactionResult(TypedDict):
    broker: str
    # When a delayed message is, or was, due.
    deliverAt: NotRequired[str]
    # Stays the same through delay, retry and dead letter.
    id: str
    queueId: int
    # Absent while the message is delayed or its transaction undecided.
    queueOffset: NotRequired[int]
    # A committed message is available, or scheduled while its delay runs.
    state: Literal["scheduled", "cancelled", "prepared", "parked", "rolledBack", "available"]
    # When the broker took the message.
    storedAt: str
    topic: str
