# Generated from the spec by `make generate`. Do not edit.
"""A method for each operation of the API."""

from http.client import HTTPResponse
from typing import Any, Literal, cast

from . import models
from .transport import Request, Transport, segment


class Operations:
    """A method whose answer is not JSON returns the open response, for the caller to read and close."""

    _transport: Transport

    def get_profile(
        self,
        profile: Literal["profile", "heap", "allocs", "goroutine", "threadcreate", "block", "mutex", "trace"],
        *,
        seconds: int | None = None,
        debug: int | None = None,
        gc: int | None = None,
    ) -> HTTPResponse:
        """
        Get a profile of this process. For `go tool pprof`, or `go tool trace`. `profile` is the
        CPU's. It, `trace`, `block` and `mutex` are recorded while the request waits, one at a time.
        """
        return self._transport.open(Request("GET", f"/debug/pprof/{segment(profile)}", query={"seconds": seconds, "debug": debug, "gc": gc}, held_ms=1000 * (seconds or 10)))

    def get_health(
        self,
    ) -> models.Health:
        """
        Check that the process is alive. Answers as long as the process serves HTTP, whatever the
        state of its disk or peers.
        """
        return cast(models.Health, self._transport.json(Request("GET", "/healthz")))

    def get_metrics(
        self,
    ) -> HTTPResponse:
        """
        Get this process's metrics for Prometheus. Each process reports only itself, so scrape every
        broker and name server.
        """
        return self._transport.open(Request("GET", "/metrics"))

    def get_spec(
        self,
    ) -> dict[str, Any]:
        """
        Get this OpenAPI 3 description.
        """
        return cast(dict[str, Any], self._transport.json(Request("GET", "/openapi.json")))

    def get_readiness(
        self,
    ) -> models.Health:
        """
        Check that the process can serve. Until it can, the answer is a 503 whose detail says what
        it is waiting for.
        """
        return cast(models.Health, self._transport.json(Request("GET", "/readyz")))

    def list_accounts(
        self,
        *,
        max: int | None = None,
        cursor: str | None = None,
    ) -> models.AccountList:
        """
        List the accounts.
        """
        return cast(models.AccountList, self._transport.json(Request("GET", "/v1/acl/accounts", query={"max": max, "cursor": cursor})))

    def delete_account(
        self,
        key: str,
    ) -> None:
        """
        Delete an account.
        """
        self._transport.json(Request("DELETE", f"/v1/acl/accounts/{segment(key)}"))

    def get_account(
        self,
        key: str,
    ) -> models.Account:
        """
        Get an account.
        """
        return cast(models.Account, self._transport.json(Request("GET", f"/v1/acl/accounts/{segment(key)}")))

    def put_account(
        self,
        key: str,
        body: models.AccountChange,
    ) -> models.Account:
        """
        Create or change an account. The change reaches every process within seconds, and ends open
        streams and polls that it no longer allows.
        """
        return cast(models.Account, self._transport.json(Request("PUT", f"/v1/acl/accounts/{segment(key)}", body=body)))

    def get_address_list(
        self,
    ) -> models.AddressList:
        """
        Get the global address list.
        """
        return cast(models.AddressList, self._transport.json(Request("GET", "/v1/acl/addresses")))

    def put_address_list(
        self,
        body: models.AddressList,
    ) -> models.AddressList:
        """
        Replace the global address list. While it is not empty, callers from other addresses are
        refused, except the adminAccount on loopback.
        """
        return cast(models.AddressList, self._transport.json(Request("PUT", "/v1/acl/addresses", body=body)))

    def get_identity(
        self,
        *,
        topic: str | None = None,
        group: str | None = None,
    ) -> models.Identity:
        """
        Show who the caller is and what they may do. A 401 means that access control is on and the
        credentials are missing or wrong.
        """
        return cast(models.Identity, self._transport.json(Request("GET", "/v1/acl/me", query={"topic": topic, "group": group})))

    def get_access_status(
        self,
    ) -> models.AccessStatus:
        """
        Show which revision of the rules each broker enforces.
        """
        return cast(models.AccessStatus, self._transport.json(Request("GET", "/v1/acl/status")))

    def get_backup(
        self,
        broker: str,
    ) -> HTTPResponse:
        """
        Back up a broker. One archive with every change that was answered before this request, taken
        while the broker serves. `cometmq restore` makes a data directory of it. A failure half-way
        cuts the connection.
        """
        return self._transport.open(Request("GET", f"/v1/brokers/{segment(broker)}/backup"))

    def clean_expired_queues(
        self,
        broker: str,
    ) -> models.CleanResult:
        """
        Drop what has passed retention, now. The broker does this by itself. Asking also overrules a
        retention that waits because the clock stepped forward, so check the clock first.
        """
        return cast(models.CleanResult, self._transport.json(Request("POST", f"/v1/brokers/{segment(broker)}/clean-expired-queues")))

    def clean_unused_topics(
        self,
        broker: str,
    ) -> models.CleanResult:
        """
        Drop the queues of topics that no longer exist. Deleting a topic drops its queues, so this
        normally finds none.
        """
        return cast(models.CleanResult, self._transport.json(Request("POST", f"/v1/brokers/{segment(broker)}/clean-unused-topics")))

    def get_delay_offsets(
        self,
        broker: str,
    ) -> models.DelayOffsets:
        """
        Get the progress of delayed delivery. For each level and in all: how many messages wait on a
        broker, and how many have fallen due.
        """
        return cast(models.DelayOffsets, self._transport.json(Request("GET", f"/v1/brokers/{segment(broker)}/delay-offsets")))

    def undrain_broker(
        self,
        broker: str,
    ) -> None:
        """
        Give a drained broker its write permission back.
        """
        self._transport.json(Request("DELETE", f"/v1/brokers/{segment(broker)}/drain"))

    def drain_broker(
        self,
        broker: str,
    ) -> models.DrainedBroker:
        """
        Drain a broker. Wipes the write permission in its routes, on every name server and for good.
        New topics and sends without a key go to the other brokers. Keys keep their queues until
        their topics leave the broker.
        """
        return cast(models.DrainedBroker, self._transport.json(Request("PUT", f"/v1/brokers/{segment(broker)}/drain")))

    def register_filter_server(
        self,
        broker: str,
        body: models.FilterServer,
    ) -> models.FilterServerLease:
        """
        Announce a filter server. Routes show the address for 30 seconds. Nothing is launched or
        called: brokers filter by themselves.
        """
        return cast(models.FilterServerLease, self._transport.json(Request("POST", f"/v1/brokers/{segment(broker)}/filter-servers", body=body)))

    def hand_over_master(
        self,
        broker: str,
        body: models.HandOverRequest | None = None,
    ) -> models.ReplicaSet:
        """
        Hand the master's role to another voter. Answers once the new master serves.
        """
        return cast(models.ReplicaSet, self._transport.json(Request("POST", f"/v1/brokers/{segment(broker)}/hand-over", body=body)))

    def list_broker_lag(
        self,
        broker: str,
        *,
        max: int | None = None,
        cursor: str | None = None,
    ) -> models.GroupLagList:
        """
        List every group's lag on a broker.
        """
        return cast(models.GroupLagList, self._transport.json(Request("GET", f"/v1/brokers/{segment(broker)}/lag", query={"max": max, "cursor": cursor})))

    def list_broker_offsets(
        self,
        broker: str,
        *,
        max: int | None = None,
        cursor: str | None = None,
    ) -> models.GroupOffsetList:
        """
        List every committed offset on a broker.
        """
        return cast(models.GroupOffsetList, self._transport.json(Request("GET", f"/v1/brokers/{segment(broker)}/offsets", query={"max": max, "cursor": cursor})))

    def get_replica_set(
        self,
        broker: str,
        *,
        broker_id: int | None = None,
    ) -> models.ReplicaSet:
        """
        List a broker's replicas. The master answers, with each replica's lag. With brokerId, that
        replica gives its own view, also while there is no master.
        """
        return cast(models.ReplicaSet, self._transport.json(Request("GET", f"/v1/brokers/{segment(broker)}/replicas", query={"brokerId": broker_id})))

    def add_replica(
        self,
        broker: str,
        body: models.AddReplicaRequest,
    ) -> models.ReplicaSet:
        """
        Add a replica. The process must have been started with an empty directory, the broker's name
        and this id; it may take 30 seconds to answer. It joins as a learner, is filled from the
        master, and then gets a vote unless `learner` is set. Repeating the call changes nothing.
        """
        return cast(models.ReplicaSet, self._transport.json(Request("POST", f"/v1/brokers/{segment(broker)}/replicas", body=body)))

    def remove_replica(
        self,
        broker: str,
        replica_id: int,
    ) -> None:
        """
        Remove a replica. The master hands over before it is removed. It is a 409 if no majority of
        the remaining voters would be answering.
        """
        self._transport.json(Request("DELETE", f"/v1/brokers/{segment(broker)}/replicas/{segment(replica_id)}"))

    def promote_replica(
        self,
        broker: str,
        replica_id: int,
    ) -> models.ReplicaSet:
        """
        Give a learner a vote. Waits up to 30 seconds for the learner to catch up, and is a 409 if
        it does not.
        """
        return cast(models.ReplicaSet, self._transport.json(Request("POST", f"/v1/brokers/{segment(broker)}/replicas/{segment(replica_id)}/promote")))

    def get_broker_settings(
        self,
        broker: str,
        *,
        broker_id: int | None = None,
    ) -> models.SettingList:
        """
        List a broker's settings. The values in force on the master, or on the replica that brokerId
        names. Secrets are hidden.
        """
        return cast(models.SettingList, self._transport.json(Request("GET", f"/v1/brokers/{segment(broker)}/settings", query={"brokerId": broker_id})))

    def put_broker_settings(
        self,
        broker: str,
        body: models.SettingsChange,
    ) -> models.SettingList:
        """
        Change a broker's settings. Only settings marked live can change, never a path, address,
        command or secret. The change reaches every replica, outlasts restarts, and beats flags,
        environment and file until it is reset.
        """
        return cast(models.SettingList, self._transport.json(Request("PUT", f"/v1/brokers/{segment(broker)}/settings", body=body)))

    def reset_broker_setting(
        self,
        broker: str,
        key: str,
    ) -> None:
        """
        Take back a change of a broker's setting. The value from flags, environment, file or default
        is in force again.
        """
        self._transport.json(Request("DELETE", f"/v1/brokers/{segment(broker)}/settings/{segment(key)}"))

    def get_broker_stats(
        self,
        broker: str,
        *,
        topic: str | None = None,
        group: str | None = None,
    ) -> models.BrokerStats:
        """
        Count a broker's traffic over the last minute, hour and day. For the whole broker, or for
        one topic or one group on it.
        """
        return cast(models.BrokerStats, self._transport.json(Request("GET", f"/v1/brokers/{segment(broker)}/stats", query={"topic": topic, "group": group})))

    def get_broker_status(
        self,
        broker: str,
        *,
        broker_id: int | None = None,
    ) -> models.BrokerStatus:
        """
        Get a broker's condition. Problems, traffic, commit log, disk and lanes of the master, or of
        the replica that brokerId names.
        """
        return cast(models.BrokerStatus, self._transport.json(Request("GET", f"/v1/brokers/{segment(broker)}/status", query={"brokerId": broker_id})))

    def remove_broker_from_topics(
        self,
        broker: str,
        *,
        force: bool | None = None,
    ) -> None:
        """
        Take a broker out of every topic. One change, which also drains the broker. A topic that is
        on no other broker moves to all the others. Like a change of one topic's brokers, it is a
        409 while it would strand messages or move keys under an ordered backlog.
        """
        self._transport.json(Request("DELETE", f"/v1/brokers/{segment(broker)}/topics", query={"force": force}))

    def unregister_client(
        self,
        client_id: str,
    ) -> None:
        """
        Remove a client. Its queues go to the other members at their next heartbeat. Its locks stay
        until they are given up or lapse.
        """
        self._transport.json(Request("DELETE", f"/v1/clients/{segment(client_id)}"))

    def send_heartbeat(
        self,
        client_id: str,
        body: models.Heartbeat,
    ) -> models.HeartbeatResult:
        """
        Register a client, or keep it alive. Stores the filters of its subscriptions and assigns it
        queues. Send one every 30 s, and at once after a membersChanged event.
        """
        return cast(models.HeartbeatResult, self._transport.json(Request("PUT", f"/v1/clients/{segment(client_id)}", body=body)))

    def list_client_events(
        self,
        client_id: str,
        *,
        wait_ms: int | None = None,
    ) -> models.ClientEventList:
        """
        Wait for a client's events. An event is listed until it is answered. A heartbeat also clears
        membersChanged.
        """
        return cast(models.ClientEventList, self._transport.json(Request("GET", f"/v1/clients/{segment(client_id)}/events", query={"waitMs": wait_ms}, held_ms=(wait_ms or 0))))

    def answer_client_event(
        self,
        client_id: str,
        event_id: str,
        body: models.EventAnswer | None = None,
    ) -> models.EventAnswerResult:
        """
        Answer a question, or dismiss a notice.
        """
        return cast(models.EventAnswerResult, self._transport.json(Request("POST", f"/v1/clients/{segment(client_id)}/events/{segment(event_id)}/answer", body=body)))

    def get_cluster(
        self,
    ) -> models.ClusterInfo:
        """
        List the brokers and their replicas. With roles, terms and replication lag as of each
        replica's last heartbeat, which is at most a second old while it is online.
        """
        return cast(models.ClusterInfo, self._transport.json(Request("GET", "/v1/cluster")))

    def check_filter(
        self,
        body: models.FilterCheckRequest,
    ) -> models.FilterCheckResult:
        """
        Check that a filter compiles. One that does not is a 400 whose detail gives the position of
        the fault.
        """
        return cast(models.FilterCheckResult, self._transport.json(Request("POST", "/v1/filters/check", body=body)))

    def list_groups(
        self,
        *,
        search: str | None = None,
        max: int | None = None,
        cursor: str | None = None,
    ) -> models.GroupList:
        """
        List groups. By name. An account sees those that it may consume as.
        """
        return cast(models.GroupList, self._transport.json(Request("GET", "/v1/groups", query={"search": search, "max": max, "cursor": cursor})))

    def delete_group(
        self,
        group: str,
    ) -> None:
        """
        Delete a group. Its subscriptions, offsets, retries and dead letters go with it.
        """
        self._transport.json(Request("DELETE", f"/v1/groups/{segment(group)}"))

    def get_group(
        self,
        group: str,
    ) -> models.Group:
        """
        Get a group's settings.
        """
        return cast(models.Group, self._transport.json(Request("GET", f"/v1/groups/{segment(group)}")))

    def put_group(
        self,
        group: str,
        body: models.GroupChange,
    ) -> models.Group:
        """
        Create or change a group. Fields left out keep their values.
        """
        return cast(models.Group, self._transport.json(Request("PUT", f"/v1/groups/{segment(group)}", body=body)))

    def list_group_clients(
        self,
        group: str,
        *,
        max: int | None = None,
        cursor: str | None = None,
    ) -> models.ClientList:
        """
        List a group's live clients with their subscriptions.
        """
        return cast(models.ClientList, self._transport.json(Request("GET", f"/v1/groups/{segment(group)}/clients", query={"max": max, "cursor": cursor})))

    def ask_to_consume_directly(
        self,
        group: str,
        client_id: str,
        body: models.ConsumeDirectlyRequest,
        *,
        timeout_ms: int | None = None,
    ) -> models.ClientAnswer:
        """
        Have one client handle one stored message. The client gets a consumeDirectly event, fetches
        the message by its id and reports the result. No offset moves.
        """
        return cast(models.ClientAnswer, self._transport.json(Request("POST", f"/v1/groups/{segment(group)}/clients/{segment(client_id)}/consume-directly", query={"timeoutMs": timeout_ms}, held_ms=(timeout_ms or 10000), body=body)))

    def ask_running_info(
        self,
        group: str,
        client_id: str,
        *,
        timeout_ms: int | None = None,
    ) -> models.ClientAnswer:
        """
        Ask a client for its diagnostics. The client gets a runningInfo event. If it stays silent,
        the answer is a 504.
        """
        return cast(models.ClientAnswer, self._transport.json(Request("POST", f"/v1/groups/{segment(group)}/clients/{segment(client_id)}/running-info", query={"timeoutMs": timeout_ms}, held_ms=(timeout_ms or 10000))))

    def clone_offsets(
        self,
        group: str,
        body: models.CloneOffsetsRequest,
    ) -> models.CloneOffsetsResult:
        """
        Overwrite a group's offsets with another group's. Each copy acts as a commit, so it voids
        this group's leases in that queue. Subscriptions, retries and dead letters are not copied.
        """
        return cast(models.CloneOffsetsResult, self._transport.json(Request("POST", f"/v1/groups/{segment(group)}/clone-offsets", body=body)))

    def list_dead_letters(
        self,
        group: str,
        *,
        topic: str | None = None,
        from_: str | None = None,
        to: str | None = None,
        max: int | None = None,
        cursor: str | None = None,
        body_encoding: Literal["base64"] | None = None,
    ) -> models.DeadLetterList:
        """
        List a group's dead letters. In the order in which they died, each with its attempts and
        last reason. They stay 14 days.
        """
        return cast(models.DeadLetterList, self._transport.json(Request("GET", f"/v1/groups/{segment(group)}/dead-letters", query={"topic": topic, "from": from_, "to": to, "max": max, "cursor": cursor, "bodyEncoding": body_encoding})))

    def discard_dead_letters(
        self,
        group: str,
        body: models.DeadLetterSelection,
    ) -> models.DeadLetterCount:
        """
        Delete dead letters.
        """
        return cast(models.DeadLetterCount, self._transport.json(Request("POST", f"/v1/groups/{segment(group)}/dead-letters/discard", body=body)))

    def redrive_dead_letters(
        self,
        group: str,
        body: models.DeadLetterSelection,
    ) -> models.DeadLetterCount:
        """
        Deliver dead letters again. They reach this group alone, as attempt 1: through its
        subscription, or through its retry topic if it pulls.
        """
        return cast(models.DeadLetterCount, self._transport.json(Request("POST", f"/v1/groups/{segment(group)}/dead-letters/redrive", body=body)))

    def get_group_history(
        self,
        group: str,
        *,
        window: Literal["minute", "hour", "day"] | None = None,
    ) -> models.History:
        """
        Get a group's deliveries and lag over time. It covers all the group's topics, so the caller
        must be allowed to read them all.
        """
        return cast(models.History, self._transport.json(Request("GET", f"/v1/groups/{segment(group)}/history", query={"window": window})))

    def get_group_lag(
        self,
        group: str,
    ) -> models.GroupLag:
        """
        Get what a group has left to do. Lag is the unfinished messages that the filters accept, in-
        flight ones included: in all, by topic and by queue.
        """
        return cast(models.GroupLag, self._transport.json(Request("GET", f"/v1/groups/{segment(group)}/lag")))

    def lock_queues(
        self,
        group: str,
        body: models.LockRequest,
    ) -> models.LockResult:
        """
        Lock queues for one client of a group. Returns the queues won: those that were free, lapsed
        or already the client's, which are renewed.
        """
        return cast(models.LockResult, self._transport.json(Request("POST", f"/v1/groups/{segment(group)}/locks", body=body)))

    def list_group_members(
        self,
        group: str,
    ) -> models.MemberList:
        """
        List the ids of a group's live clients.
        """
        return cast(models.MemberList, self._transport.json(Request("GET", f"/v1/groups/{segment(group)}/members")))

    def list_subscriptions(
        self,
        group: str,
        *,
        search: str | None = None,
        max: int | None = None,
        cursor: str | None = None,
    ) -> models.SubscriptionList:
        """
        List a group's subscriptions.
        """
        return cast(models.SubscriptionList, self._transport.json(Request("GET", f"/v1/groups/{segment(group)}/topics", query={"search": search, "max": max, "cursor": cursor})))

    def delete_subscription(
        self,
        group: str,
        topic: str,
    ) -> None:
        """
        Delete a subscription. The group's position, leases and retries on the topic go with it. Its
        dead letters stay.
        """
        self._transport.json(Request("DELETE", f"/v1/groups/{segment(group)}/topics/{segment(topic)}"))

    def get_subscription(
        self,
        group: str,
        topic: str,
    ) -> models.Subscription:
        """
        Get a subscription.
        """
        return cast(models.Subscription, self._transport.json(Request("GET", f"/v1/groups/{segment(group)}/topics/{segment(topic)}")))

    def put_subscription(
        self,
        group: str,
        topic: str,
        body: models.SubscriptionChange,
    ) -> models.Subscription:
        """
        Create or change a subscription. Fields left out keep their values. startFrom counts only at
        creation, and a new filter applies to what is not yet delivered. A missing group or topic is
        created as on first use. Only an admin may set a webhook.
        """
        return cast(models.Subscription, self._transport.json(Request("PUT", f"/v1/groups/{segment(group)}/topics/{segment(topic)}", body=body)))

    def ack(
        self,
        group: str,
        topic: str,
        body: models.AckRequest,
    ) -> models.ReceiptResults:
        """
        Finish received messages. Acking twice is ok. A late ack is ok until the message is handed
        out again, and then fails with RECEIPT_EXPIRED. Check each result: a failed one does not
        fail the request.
        """
        return cast(models.ReceiptResults, self._transport.json(Request("POST", f"/v1/groups/{segment(group)}/topics/{segment(topic)}/ack", body=body)))

    def ack_one(
        self,
        group: str,
        topic: str,
        receipt: str,
    ) -> models.ReceiptResults:
        """
        Finish one received message. For shell scripts: a receipt that fails is a 409.
        """
        return cast(models.ReceiptResults, self._transport.json(Request("POST", f"/v1/groups/{segment(group)}/topics/{segment(topic)}/ack/{segment(receipt)}")))

    def ask_consumer_status(
        self,
        group: str,
        topic: str,
        *,
        timeout_ms: int | None = None,
    ) -> models.ClientAnswerList:
        """
        Ask a group's clients for their offsets on a topic. Each live client that pulls the topic
        gets a consumerStatus event. Those that stay silent are listed as unanswered.
        """
        return cast(models.ClientAnswerList, self._transport.json(Request("POST", f"/v1/groups/{segment(group)}/topics/{segment(topic)}/consumer-status", query={"timeoutMs": timeout_ms}, held_ms=(timeout_ms or 10000))))

    def extend(
        self,
        group: str,
        topic: str,
        body: models.ExtendRequest,
    ) -> models.ReceiptResults:
        """
        Renew the leases of received messages. The receipts stay the same. A lapsed lease can be
        renewed until its message is handed out again.
        """
        return cast(models.ReceiptResults, self._transport.json(Request("POST", f"/v1/groups/{segment(group)}/topics/{segment(topic)}/extend", body=body)))

    def nack(
        self,
        group: str,
        topic: str,
        body: models.NackRequest,
    ) -> models.ReceiptResults:
        """
        Hand received messages back. They return after delayMs, else after the group's back-off, and
        become dead letters once retryMaxTimes retries have failed.
        """
        return cast(models.ReceiptResults, self._transport.json(Request("POST", f"/v1/groups/{segment(group)}/topics/{segment(topic)}/nack", body=body)))

    def list_pending(
        self,
        group: str,
        topic: str,
        *,
        max: int | None = None,
        cursor: str | None = None,
    ) -> models.PendingList:
        """
        List the messages that are in flight or retrying. Oldest first, each with a receipt with
        which an operator can ack or nack it.
        """
        return cast(models.PendingList, self._transport.json(Request("GET", f"/v1/groups/{segment(group)}/topics/{segment(topic)}/pending", query={"max": max, "cursor": cursor})))

    def get_committed_offset(
        self,
        group: str,
        topic: str,
        queue_id: int,
        *,
        broker: str | None = None,
    ) -> models.Offset:
        """
        Get a group's committed offset in a queue. The next offset to read. Receiving advances it
        too. It is a 404 before the first commit or delivery.
        """
        return cast(models.Offset, self._transport.json(Request("GET", f"/v1/groups/{segment(group)}/topics/{segment(topic)}/queues/{segment(queue_id)}/offset", query={"broker": broker})))

    def commit_offset(
        self,
        group: str,
        topic: str,
        queue_id: int,
        body: models.CommitOffsetRequest,
        *,
        broker: str | None = None,
    ) -> models.Offset:
        """
        Commit a group's offset in a queue. It may go back. It voids the queue's leases, and is a
        400 past the queue's end.
        """
        return cast(models.Offset, self._transport.json(Request("PUT", f"/v1/groups/{segment(group)}/topics/{segment(topic)}/queues/{segment(queue_id)}/offset", query={"broker": broker}, body=body)))

    def send_back(
        self,
        group: str,
        topic: str,
        queue_id: int,
        body: models.SendBackRequest,
        *,
        broker: str | None = None,
    ) -> models.SendBackResult:
        """
        Have a pulled message retried. A copy appears in the topic %RETRY%group after delayMs, else
        after the group's back-off. Once retryMaxTimes retries have been sent back it becomes a dead
        letter. The committed offset does not move.
        """
        return cast(models.SendBackResult, self._transport.json(Request("POST", f"/v1/groups/{segment(group)}/topics/{segment(topic)}/queues/{segment(queue_id)}/send-back", query={"broker": broker}, body=body)))

    def receive(
        self,
        group: str,
        topic: str,
        *,
        max: int | None = None,
        wait_ms: int | None = None,
        lease_ms: int | None = None,
        tag: str | None = None,
        sql: str | None = None,
        start_from: str | None = None,
        ordered: bool | None = None,
        consumer: str | None = None,
        auto_ack: bool | None = None,
        body_encoding: Literal["base64"] | None = None,
    ) -> models.ReceiveResult:
        """
        Receive messages. Oldest first. Each is hidden from the group until it is acked or its lease
        ends. A missing subscription is made from tag, sql, startFrom and ordered; left out, the
        stored ones apply, and a filter or order that differs from them is a 409. A last attempt
        comes alone.
        """
        return cast(models.ReceiveResult, self._transport.json(Request("POST", f"/v1/groups/{segment(group)}/topics/{segment(topic)}/receive", query={"max": max, "waitMs": wait_ms, "leaseMs": lease_ms, "tag": tag, "sql": sql, "startFrom": start_from, "ordered": ordered, "consumer": consumer, "autoAck": auto_ack, "bodyEncoding": body_encoding}, held_ms=(wait_ms or 0))))

    def receive_raw(
        self,
        group: str,
        topic: str,
        *,
        wait_ms: int | None = None,
        lease_ms: int | None = None,
        tag: str | None = None,
        sql: str | None = None,
        start_from: str | None = None,
        ordered: bool | None = None,
        consumer: str | None = None,
        auto_ack: bool | None = None,
        body_encoding: Literal["base64"] | None = None,
    ) -> HTTPResponse:
        """
        Receive one message as its bare body. For shell scripts. The message's fields are in the
        headers X-Receipt, X-Message-Id, X-Topic, X-Broker, X-Queue-Id, X-Queue-Offset, X-Stored-At,
        X-Attempt, X-Lease-Expires-At, X-Tag, X-Sharding-Key, X-Reply-To, and X-Key and X-Property
        (name=value), which repeat. In users' text, % and all but printable ASCII are percent-
        encoded.
        """
        return self._transport.open(Request("POST", f"/v1/groups/{segment(group)}/topics/{segment(topic)}/receive/raw", query={"waitMs": wait_ms, "leaseMs": lease_ms, "tag": tag, "sql": sql, "startFrom": start_from, "ordered": ordered, "consumer": consumer, "autoAck": auto_ack, "bodyEncoding": body_encoding}, held_ms=(wait_ms or 0)))

    def reset_offsets(
        self,
        group: str,
        topic: str,
        body: models.ResetRequest,
    ) -> models.ResetResult:
        """
        Move a group's position in a topic. Voids the leases, and works while consumers run. Going
        back keeps older unfinished messages. Scheduled messages and dead letters are spared.
        """
        return cast(models.ResetResult, self._transport.json(Request("POST", f"/v1/groups/{segment(group)}/topics/{segment(topic)}/reset", body=body)))

    def stream(
        self,
        group: str,
        topic: str,
        *,
        max: int | None = None,
        lease_ms: int | None = None,
        tag: str | None = None,
        sql: str | None = None,
        start_from: str | None = None,
        ordered: bool | None = None,
        consumer: str | None = None,
        auto_ack: bool | None = None,
        body_encoding: Literal["base64"] | None = None,
    ) -> HTTPResponse:
        """
        Receive continuously, as server-sent events. Each data line is one ReceivedMessage, to be
        acked as after a receive. Comment lines keep the connection alive. If the subscription is
        deleted or paused, a last comment gives the problem and the stream ends.
        """
        return self._transport.open(Request("GET", f"/v1/groups/{segment(group)}/topics/{segment(topic)}/stream", query={"max": max, "leaseMs": lease_ms, "tag": tag, "sql": sql, "startFrom": start_from, "ordered": ordered, "consumer": consumer, "autoAck": auto_ack, "bodyEncoding": body_encoding}))

    def list_time_spans(
        self,
        group: str,
        topic: str,
    ) -> models.TimeSpanList:
        """
        Get how far behind in time a group is in each queue.
        """
        return cast(models.TimeSpanList, self._transport.json(Request("GET", f"/v1/groups/{segment(group)}/topics/{segment(topic)}/time-span")))

    def unlock_queues(
        self,
        group: str,
        body: models.LockRequest,
    ) -> models.LockResult:
        """
        Give up queue locks. Returns the queues that the client held.
        """
        return cast(models.LockResult, self._transport.json(Request("POST", f"/v1/groups/{segment(group)}/unlocks", body=body)))

    def list_kv(
        self,
        namespace: str,
        *,
        max: int | None = None,
        cursor: str | None = None,
    ) -> models.KVList:
        """
        List a namespace's keys and values.
        """
        return cast(models.KVList, self._transport.json(Request("GET", f"/v1/kv/{segment(namespace)}", query={"max": max, "cursor": cursor})))

    def delete_kv(
        self,
        namespace: str,
        key: str,
    ) -> None:
        """
        Delete a key.
        """
        self._transport.json(Request("DELETE", f"/v1/kv/{segment(namespace)}/{segment(key)}"))

    def get_kv(
        self,
        namespace: str,
        key: str,
    ) -> models.KVEntry:
        """
        Get a key's value.
        """
        return cast(models.KVEntry, self._transport.json(Request("GET", f"/v1/kv/{segment(namespace)}/{segment(key)}")))

    def put_kv(
        self,
        namespace: str,
        key: str,
        body: models.KVValue,
    ) -> models.KVEntry:
        """
        Set a key's value. Each name server has its own store: write to all that should have the
        key.
        """
        return cast(models.KVEntry, self._transport.json(Request("PUT", f"/v1/kv/{segment(namespace)}/{segment(key)}", body=body)))

    def cancel_message(
        self,
        id: str,
    ) -> None:
        """
        Cancel a scheduled message. It is then never delivered. Once it has fallen due the answer is
        a 409. It needs PUB on the topic, and SUB too for another account's message.
        """
        self._transport.json(Request("DELETE", f"/v1/messages/{segment(id)}"))

    def get_message(
        self,
        id: str,
        *,
        body_encoding: Literal["base64"] | None = None,
    ) -> models.MessageDetail:
        """
        Get a message by its id. Also one that is delayed, cancelled or in a transaction. Nothing is
        consumed.
        """
        return cast(models.MessageDetail, self._transport.json(Request("GET", f"/v1/messages/{segment(id)}", query={"bodyEncoding": body_encoding})))

    def get_message_body(
        self,
        id: str,
        *,
        body_encoding: Literal["base64"] | None = None,
    ) -> HTTPResponse:
        """
        Get a message's bare body. The exact bytes, with the Content-Type of a raw send. A JSON body
        is its text as it was sent. bodyEncoding changes nothing here.
        """
        return self._transport.open(Request("GET", f"/v1/messages/{segment(id)}/body", query={"bodyEncoding": body_encoding}))

    def get_message_trace(
        self,
        id: str,
    ) -> models.Trace:
        """
        Get a message's history in each group. When it was stored and fell due, and each delivery,
        nack, ack and dead letter. It needs no set-up and lasts as long as the log.
        """
        return cast(models.Trace, self._transport.json(Request("GET", f"/v1/messages/{segment(id)}/trace")))

    def register_broker(
        self,
        body: models.BrokerRegistration,
    ) -> models.RegistrationResult:
        """
        Register a broker's replica. Brokers call this themselves, with the cluster secret. Only a
        master's topic table defines queues.
        """
        return cast(models.RegistrationResult, self._transport.json(Request("POST", "/v1/namesrv/registrations", body=body)))

    def unregister_broker(
        self,
        broker: str,
        *,
        address: str,
    ) -> None:
        """
        Unregister a broker's replica. A broker calls this as it stops, with the cluster secret. One
        that is still running registers again.
        """
        self._transport.json(Request("DELETE", f"/v1/namesrv/registrations/{segment(broker)}", query={"address": address}))

    def check_data_version(
        self,
        broker: str,
        *,
        data_version: str,
    ) -> models.DataVersionCheck:
        """
        Ask whether a broker's topic table has to be sent. Brokers call this before they register,
        with the cluster secret.
        """
        return cast(models.DataVersionCheck, self._transport.json(Request("GET", f"/v1/namesrv/registrations/{segment(broker)}/data-version", query={"dataVersion": data_version})))

    def get_name_server_settings(
        self,
    ) -> models.SettingList:
        """
        List this name server's settings. Secrets are hidden.
        """
        return cast(models.SettingList, self._transport.json(Request("GET", "/v1/namesrv/settings")))

    def put_name_server_settings(
        self,
        body: models.SettingsChange,
    ) -> models.SettingList:
        """
        Change this name server's settings. Only settings marked live can change. The change
        outlasts restarts. Name servers never talk to each other, so make it on each.
        """
        return cast(models.SettingList, self._transport.json(Request("PUT", "/v1/namesrv/settings", body=body)))

    def reset_name_server_setting(
        self,
        key: str,
    ) -> None:
        """
        Take back a change of this name server's setting. The value from flags, environment, file or
        default is in force again.
        """
        self._transport.json(Request("DELETE", f"/v1/namesrv/settings/{segment(key)}"))

    def list_routed_topics(
        self,
        *,
        max: int | None = None,
        cursor: str | None = None,
    ) -> models.RoutedTopicList:
        """
        List the topics that have a route. By name, with the system topics, as this name server has
        them from the brokers.
        """
        return cast(models.RoutedTopicList, self._transport.json(Request("GET", "/v1/namesrv/topics", query={"max": max, "cursor": cursor})))

    def delete_topic_route(
        self,
        topic: str,
    ) -> None:
        """
        Drop a topic's route from this name server. The topic and its messages stay, and the route
        returns when a broker next sends its topics. Deleting a topic drops its route by itself.
        """
        self._transport.json(Request("DELETE", f"/v1/namesrv/topics/{segment(topic)}"))

    def take_transaction_checks(
        self,
        producer_group: str,
        *,
        max: int | None = None,
        wait_ms: int | None = None,
        body_encoding: Literal["base64"] | None = None,
    ) -> models.TransactionChecks:
        """
        Take the undecided transactions of a producer group. Any producer of the group may then
        commit or roll back each one. Only a check that is handed out counts toward parking. An
        account gets those that it may decide: its own, and all of the topics on which it has PUB
        and SUB.
        """
        return cast(models.TransactionChecks, self._transport.json(Request("POST", f"/v1/producer-groups/{segment(producer_group)}/checks", query={"max": max, "waitMs": wait_ms, "bodyEncoding": body_encoding}, held_ms=(wait_ms or 0))))

    def list_producer_clients(
        self,
        producer_group: str,
        *,
        max: int | None = None,
        cursor: str | None = None,
    ) -> models.ClientList:
        """
        List a producer group's live clients. An account that is no admin sees those that it
        registered.
        """
        return cast(models.ClientList, self._transport.json(Request("GET", f"/v1/producer-groups/{segment(producer_group)}/clients", query={"max": max, "cursor": cursor})))

    def send_reply(
        self,
        reply_to: str,
        body: models.MessageContent,
    ) -> models.ReplyResult:
        """
        Reply to a request. The answer is a 404 if the asker has gone. It needs SUB on the request's
        topic.
        """
        return cast(models.ReplyResult, self._transport.json(Request("POST", f"/v1/replies/{segment(reply_to)}", body=body)))

    def list_group_summaries(
        self,
        *,
        search: str | None = None,
        sort: Literal["name", "deadLetters", "inFlight", "lag", "oldestAgeMs", "outPerSecond", "retrying"] | None = None,
        all: bool | None = None,
        max: int | None = None,
        cursor: str | None = None,
    ) -> models.GroupSummaryList:
        """
        List groups with their lag and rate. It holds the groups that the caller may use. Lag is
        sampled: with thousands of groups it can be some seconds old.
        """
        return cast(models.GroupSummaryList, self._transport.json(Request("GET", "/v1/stats/groups", query={"search": search, "sort": sort, "all": all, "max": max, "cursor": cursor})))

    def get_history(
        self,
        *,
        window: Literal["minute", "hour", "day"] | None = None,
    ) -> models.History:
        """
        Get all traffic and lag over time. A minute comes in steps of 5 s, an hour in minutes and a
        day in quarter hours. Brokers keep the history in memory, from their start.
        """
        return cast(models.History, self._transport.json(Request("GET", "/v1/stats/history", query={"window": window})))

    def list_topic_summaries(
        self,
        *,
        search: str | None = None,
        sort: Literal["name", "inPerSecond", "lag", "messages", "outPerSecond"] | None = None,
        all: bool | None = None,
        max: int | None = None,
        cursor: str | None = None,
    ) -> models.TopicSummaryList:
        """
        List topics with their size, rates and lag. It holds the topics that the caller may read,
        without the system topics. Lag is sampled: with thousands of groups it can be some seconds
        old.
        """
        return cast(models.TopicSummaryList, self._transport.json(Request("GET", "/v1/stats/topics", query={"search": search, "sort": sort, "all": all, "max": max, "cursor": cursor})))

    def list_system_topics(
        self,
        *,
        search: str | None = None,
        max: int | None = None,
        cursor: str | None = None,
    ) -> models.TopicList:
        """
        List system topics. The template TBW102, and each group's retry and dead-letter topic.
        """
        return cast(models.TopicList, self._transport.json(Request("GET", "/v1/system-topics", query={"search": search, "max": max, "cursor": cursor})))

    def list_topics(
        self,
        *,
        search: str | None = None,
        max: int | None = None,
        cursor: str | None = None,
    ) -> models.TopicList:
        """
        List topics. By name, without the system topics. An account sees those that it may read.
        """
        return cast(models.TopicList, self._transport.json(Request("GET", "/v1/topics", query={"search": search, "max": max, "cursor": cursor})))

    def delete_topic(
        self,
        topic: str,
    ) -> None:
        """
        Delete a topic. Its messages and subscriptions go with it, on every broker. A topic made
        later under the same name starts empty.
        """
        self._transport.json(Request("DELETE", f"/v1/topics/{segment(topic)}"))

    def get_topic(
        self,
        topic: str,
    ) -> models.Topic:
        """
        Get a topic's settings.
        """
        return cast(models.Topic, self._transport.json(Request("GET", f"/v1/topics/{segment(topic)}")))

    def put_topic(
        self,
        topic: str,
        body: models.TopicChange,
        *,
        force: bool | None = None,
    ) -> models.Topic:
        """
        Create or change a topic. Fields left out keep their values; a new topic has 16 queues on
        each broker. A change of queues or brokers that would strand unfinished messages, or move
        keys under an ordered backlog, is a 409.
        """
        return cast(models.Topic, self._transport.json(Request("PUT", f"/v1/topics/{segment(topic)}", query={"force": force}, body=body)))

    def list_correction_offsets(
        self,
        topic: str,
        *,
        compare_group: str | None = None,
        exclude_group: list[str] | None = None,
    ) -> models.CorrectionOffsetList:
        """
        Get the lowest committed offset in each queue of a topic. Offsets that retention has passed
        do not count. Nothing is changed, for the excluded groups either.
        """
        return cast(models.CorrectionOffsetList, self._transport.json(Request("GET", f"/v1/topics/{segment(topic)}/correction-offsets", query={"compareGroup": compare_group, "excludeGroup": exclude_group})))

    def list_topic_groups(
        self,
        topic: str,
        *,
        search: str | None = None,
        max: int | None = None,
        cursor: str | None = None,
    ) -> models.TopicGroupList:
        """
        List the groups that consume a topic. Those with a subscription, and those that pull it.
        """
        return cast(models.TopicGroupList, self._transport.json(Request("GET", f"/v1/topics/{segment(topic)}/groups", query={"search": search, "max": max, "cursor": cursor})))

    def get_topic_history(
        self,
        topic: str,
        *,
        window: Literal["minute", "hour", "day"] | None = None,
    ) -> models.History:
        """
        Get a topic's traffic and lag over time. The lag is the sum over its groups.
        """
        return cast(models.History, self._transport.json(Request("GET", f"/v1/topics/{segment(topic)}/history", query={"window": window})))

    def find_messages(
        self,
        topic: str,
        *,
        key: str | None = None,
        from_: str | None = None,
        to: str | None = None,
        max: int | None = None,
        cursor: str | None = None,
        body_encoding: Literal["base64"] | None = None,
    ) -> models.MessageList:
        """
        Find a topic's messages by key and time, or browse them. Newest first. A delayed or
        transactional message is found once it is in its queue, by the time at which it got there.
        Nothing is consumed.
        """
        return cast(models.MessageList, self._transport.json(Request("GET", f"/v1/topics/{segment(topic)}/messages", query={"key": key, "from": from_, "to": to, "max": max, "cursor": cursor, "bodyEncoding": body_encoding})))

    def send_message(
        self,
        topic: str,
        body: models.SendRequest,
        *,
        broker: str | None = None,
        idempotency_key: str | None = None,
    ) -> models.SendResult:
        """
        Send a message. A 200 means that the message is kept. A missing topic is created if
        autoCreateTopicEnable is on.
        """
        return cast(models.SendResult, self._transport.json(Request("POST", f"/v1/topics/{segment(topic)}/messages", query={"broker": broker}, headers={"Idempotency-Key": idempotency_key}, body=body)))

    def send_batch(
        self,
        topic: str,
        body: models.BatchRequest,
        *,
        broker: str | None = None,
        idempotency_key: str | None = None,
    ) -> models.BatchResult:
        """
        Send several messages. The body may also be a bare array, or one message per line with the
        type application/x-ndjson. One bad message refuses all. A batch is atomic on a broker; if
        keys spread it over several and one fails, the 504's results say what became of each
        message.
        """
        return cast(models.BatchResult, self._transport.json(Request("POST", f"/v1/topics/{segment(topic)}/messages/batch", query={"broker": broker}, headers={"Idempotency-Key": idempotency_key}, body=body)))

    def send_raw_message(
        self,
        topic: str,
        body: bytes,
        *,
        tag: str | None = None,
        key: list[str] | None = None,
        property: list[str] | None = None,
        sharding_key: str | None = None,
        idempotency_key: str | None = None,
        queue_id: int | None = None,
        delay_ms: int | None = None,
        deliver_at: str | None = None,
        delay_level: int | None = None,
        broker: str | None = None,
        content_type: str = "application/octet-stream",
    ) -> models.SendResult:
        """
        Send the request's body as a message. It comes back with its contentType: JSON types as a
        body value, text and form types as a body string if they are valid UTF-8, and all else as
        bodyBase64.
        """
        return cast(models.SendResult, self._transport.json(Request("POST", f"/v1/topics/{segment(topic)}/messages/raw", query={"tag": tag, "key": key, "property": property, "shardingKey": sharding_key, "idempotencyKey": idempotency_key, "queueId": queue_id, "delayMs": delay_ms, "deliverAt": deliver_at, "delayLevel": delay_level, "broker": broker}, body=body, content_type=content_type)))

    def get_earliest_time(
        self,
        topic: str,
        queue_id: int,
        *,
        broker: str | None = None,
    ) -> models.EarliestTime:
        """
        Get the time of a queue's oldest message.
        """
        return cast(models.EarliestTime, self._transport.json(Request("GET", f"/v1/topics/{segment(topic)}/queues/{segment(queue_id)}/earliest-time", query={"broker": broker})))

    def list_queue_entries(
        self,
        topic: str,
        queue_id: int,
        *,
        broker: str | None = None,
        offset: int | None = None,
        max: int | None = None,
    ) -> models.QueueEntryList:
        """
        List the raw entries of a consume queue. An entry says where a message lies in the commit
        log. No message is read.
        """
        return cast(models.QueueEntryList, self._transport.json(Request("GET", f"/v1/topics/{segment(topic)}/queues/{segment(queue_id)}/entries", query={"broker": broker, "offset": offset, "max": max})))

    def pull(
        self,
        topic: str,
        queue_id: int,
        *,
        broker: str | None = None,
        broker_id: int | None = None,
        offset: int | None = None,
        max: int | None = None,
        wait_ms: int | None = None,
        tag: str | None = None,
        sql: str | None = None,
        group: str | None = None,
        body_encoding: Literal["base64"] | None = None,
    ) -> models.PullResult:
        """
        Read a queue from an offset. Changes nothing: commit the offset with its own call. With a
        filter, the search goes on to the first match or the queue's end. Pull next at nextOffset,
        whatever the status.
        """
        return cast(models.PullResult, self._transport.json(Request("GET", f"/v1/topics/{segment(topic)}/queues/{segment(queue_id)}/messages", query={"broker": broker, "brokerId": broker_id, "offset": offset, "max": max, "waitMs": wait_ms, "tag": tag, "sql": sql, "group": group, "bodyEncoding": body_encoding}, held_ms=(wait_ms or 0))))

    def get_max_offset(
        self,
        topic: str,
        queue_id: int,
        *,
        broker: str | None = None,
    ) -> models.Offset:
        """
        Get the offset that a queue's next message will have.
        """
        return cast(models.Offset, self._transport.json(Request("GET", f"/v1/topics/{segment(topic)}/queues/{segment(queue_id)}/offsets/max", query={"broker": broker})))

    def get_min_offset(
        self,
        topic: str,
        queue_id: int,
        *,
        broker: str | None = None,
    ) -> models.Offset:
        """
        Get a queue's first offset.
        """
        return cast(models.Offset, self._transport.json(Request("GET", f"/v1/topics/{segment(topic)}/queues/{segment(queue_id)}/offsets/min", query={"broker": broker})))

    def search_offset(
        self,
        topic: str,
        queue_id: int,
        *,
        broker: str | None = None,
        time: str,
    ) -> models.Offset:
        """
        Find a queue's first offset at or after a time. If there is none, the offset that the next
        message will have.
        """
        return cast(models.Offset, self._transport.json(Request("GET", f"/v1/topics/{segment(topic)}/queues/{segment(queue_id)}/offsets/search", query={"broker": broker, "time": time})))

    def send_request(
        self,
        topic: str,
        body: models.SendRequest,
        *,
        timeout_ms: int | None = None,
        broker: str | None = None,
        body_encoding: Literal["base64"] | None = None,
        idempotency_key: str | None = None,
    ) -> models.Reply:
        """
        Send a message and wait for its reply. Consumers see the message with a replyTo. With no
        reply in time the answer is a 504 REPLY_TIMEOUT with the message's id; the message stays in
        its queue.
        """
        return cast(models.Reply, self._transport.json(Request("POST", f"/v1/topics/{segment(topic)}/requests", query={"timeoutMs": timeout_ms, "broker": broker, "bodyEncoding": body_encoding}, headers={"Idempotency-Key": idempotency_key}, held_ms=(timeout_ms or 30000), body=body)))

    def get_topic_route(
        self,
        topic: str,
        *,
        zone: str | None = None,
    ) -> models.TopicRoute:
        """
        Look up a topic's queues and brokers. As the brokers have registered them. Clients need no
        route: any name server forwards their requests.
        """
        return cast(models.TopicRoute, self._transport.json(Request("GET", f"/v1/topics/{segment(topic)}/route", query={"zone": zone})))

    def list_scheduled_messages(
        self,
        topic: str,
        *,
        key: str | None = None,
        max: int | None = None,
        cursor: str | None = None,
        body_encoding: Literal["base64"] | None = None,
    ) -> models.MessageList:
        """
        List a topic's delayed messages. Those that still wait, soonest first.
        """
        return cast(models.MessageList, self._transport.json(Request("GET", f"/v1/topics/{segment(topic)}/scheduled", query={"key": key, "max": max, "cursor": cursor, "bodyEncoding": body_encoding})))

    def get_topic_stats(
        self,
        topic: str,
    ) -> models.TopicStats:
        """
        Get the offsets and times of a topic's queues.
        """
        return cast(models.TopicStats, self._transport.json(Request("GET", f"/v1/topics/{segment(topic)}/stats")))

    def begin_transaction(
        self,
        topic: str,
        body: models.TransactionRequest,
        *,
        broker: str | None = None,
        idempotency_key: str | None = None,
    ) -> models.SendResult:
        """
        Store a message unseen until it is committed. The result's id names the transaction. The
        message takes its place in the queue at commit; a delay counts from this call.
        """
        return cast(models.SendResult, self._transport.json(Request("POST", f"/v1/topics/{segment(topic)}/transactions", query={"broker": broker}, headers={"Idempotency-Key": idempotency_key}, body=body)))

    def list_transactions(
        self,
        *,
        topic: str | None = None,
        producer_group: str | None = None,
        state: Literal["prepared", "parked"] | None = None,
        max: int | None = None,
        cursor: str | None = None,
        body_encoding: Literal["base64"] | None = None,
    ) -> models.TransactionList:
        """
        List undecided transactions. Prepared and parked ones, oldest first. An account sees those
        of the topics that it may read.
        """
        return cast(models.TransactionList, self._transport.json(Request("GET", "/v1/transactions", query={"topic": topic, "producerGroup": producer_group, "state": state, "max": max, "cursor": cursor, "bodyEncoding": body_encoding})))

    def commit_transaction(
        self,
        id: str,
    ) -> models.TransactionResult:
        """
        Commit a transaction. Its message enters the queue, or waits out its delay. Repeating is
        fine; after a rollback the answer is a 409. It needs PUB on the topic, and SUB too for
        another account's transaction.
        """
        return cast(models.TransactionResult, self._transport.json(Request("POST", f"/v1/transactions/{segment(id)}/commit")))

    def resume_transaction(
        self,
        id: str,
    ) -> models.TransactionResult:
        """
        Have an undecided transaction checked again. It is due for a check at once, and its count of
        checks starts again. A decided one gives a 409. It needs PUB on the topic, and SUB too for
        another account's transaction.
        """
        return cast(models.TransactionResult, self._transport.json(Request("POST", f"/v1/transactions/{segment(id)}/resume")))

    def rollback_transaction(
        self,
        id: str,
    ) -> models.TransactionResult:
        """
        Roll a transaction back. Its message is never delivered. Repeating is fine; after a commit
        the answer is a 409. It needs PUB on the topic, and SUB too for another account's
        transaction.
        """
        return cast(models.TransactionResult, self._transport.json(Request("POST", f"/v1/transactions/{segment(id)}/rollback")))
