// Code generated from openapi.json by make generate. DO NOT EDIT.

export interface paths {
    "/debug/pprof/{profile}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Get a profile of this process
         * @description For `go tool pprof`, or `go tool trace`. `profile` is the CPU's. It, `trace`, `block` and `mutex` are recorded while the request waits, one at a time.
         */
        get: operations["getProfile"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/healthz": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Check that the process is alive
         * @description Answers as long as the process serves HTTP, whatever the state of its disk or peers.
         */
        get: operations["getHealth"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/metrics": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Get this process's metrics for Prometheus
         * @description Each process reports only itself, so scrape every broker and name server.
         */
        get: operations["getMetrics"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/openapi.json": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Get this OpenAPI 3 description */
        get: operations["getSpec"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/readyz": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Check that the process can serve
         * @description Until it can, the answer is a 503 whose detail says what it is waiting for.
         */
        get: operations["getReadiness"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/acl/accounts": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List the accounts */
        get: operations["listAccounts"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/acl/accounts/{key}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Get an account */
        get: operations["getAccount"];
        /**
         * Create or change an account
         * @description The change reaches every process within seconds, and ends open streams and polls that it no longer allows.
         */
        put: operations["putAccount"];
        post?: never;
        /** Delete an account */
        delete: operations["deleteAccount"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/acl/addresses": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Get the global address list */
        get: operations["getAddressList"];
        /**
         * Replace the global address list
         * @description While it is not empty, callers from other addresses are refused, except the adminAccount on loopback.
         */
        put: operations["putAddressList"];
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/acl/me": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Show who the caller is and what they may do
         * @description A 401 means that access control is on and the credentials are missing or wrong.
         */
        get: operations["getIdentity"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/acl/status": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Show which revision of the rules each broker enforces */
        get: operations["getAccessStatus"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/brokers/{broker}/backup": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Back up a broker
         * @description One archive with every change that was answered before this request, taken while the broker serves. `cometmq restore` makes a data directory of it. A failure half-way cuts the connection.
         */
        get: operations["getBackup"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/brokers/{broker}/clean-expired-queues": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Drop what has passed retention, now
         * @description The broker does this by itself. Asking also overrules a retention that waits because the clock stepped forward, so check the clock first.
         */
        post: operations["cleanExpiredQueues"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/brokers/{broker}/clean-unused-topics": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Drop the queues of topics that no longer exist
         * @description Deleting a topic drops its queues, so this normally finds none.
         */
        post: operations["cleanUnusedTopics"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/brokers/{broker}/delay-offsets": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Get the progress of delayed delivery
         * @description For each level and in all: how many messages wait on a broker, and how many have fallen due.
         */
        get: operations["getDelayOffsets"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/brokers/{broker}/drain": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        /**
         * Drain a broker
         * @description Wipes the write permission in its routes, on every name server and for good. New topics and sends without a key go to the other brokers. Keys keep their queues until their topics leave the broker.
         */
        put: operations["drainBroker"];
        post?: never;
        /** Give a drained broker its write permission back */
        delete: operations["undrainBroker"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/brokers/{broker}/filter-servers": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Announce a filter server
         * @description Routes show the address for 30 seconds. Nothing is launched or called: brokers filter by themselves.
         */
        post: operations["registerFilterServer"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/brokers/{broker}/hand-over": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Hand the master's role to another voter
         * @description Answers once the new master serves.
         */
        post: operations["handOverMaster"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/brokers/{broker}/lag": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List every group's lag on a broker */
        get: operations["listBrokerLag"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/brokers/{broker}/offsets": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List every committed offset on a broker */
        get: operations["listBrokerOffsets"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/brokers/{broker}/replicas": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List a broker's replicas
         * @description The master answers, with each replica's lag. With brokerId, that replica gives its own view, also while there is no master.
         */
        get: operations["getReplicaSet"];
        put?: never;
        /**
         * Add a replica
         * @description The process must have been started with an empty directory, the broker's name and this id; it may take 30 seconds to answer. It joins as a learner, is filled from the master, and then gets a vote unless `learner` is set. Repeating the call changes nothing.
         */
        post: operations["addReplica"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/brokers/{broker}/replicas/{replicaId}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post?: never;
        /**
         * Remove a replica
         * @description The master hands over before it is removed. It is a 409 if no majority of the remaining voters would be answering.
         */
        delete: operations["removeReplica"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/brokers/{broker}/replicas/{replicaId}/promote": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Give a learner a vote
         * @description Waits up to 30 seconds for the learner to catch up, and is a 409 if it does not.
         */
        post: operations["promoteReplica"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/brokers/{broker}/settings": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List a broker's settings
         * @description The values in force on the master, or on the replica that brokerId names. Secrets are hidden.
         */
        get: operations["getBrokerSettings"];
        /**
         * Change a broker's settings
         * @description Only settings marked live can change, never a path, address, command or secret. The change reaches every replica, outlasts restarts, and beats flags, environment and file until it is reset.
         */
        put: operations["putBrokerSettings"];
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/brokers/{broker}/settings/{key}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post?: never;
        /**
         * Take back a change of a broker's setting
         * @description The value from flags, environment, file or default is in force again.
         */
        delete: operations["resetBrokerSetting"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/brokers/{broker}/stats": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Count a broker's traffic over the last minute, hour and day
         * @description For the whole broker, or for one topic or one group on it.
         */
        get: operations["getBrokerStats"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/brokers/{broker}/status": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Get a broker's condition
         * @description Problems, traffic, commit log, disk and lanes of the master, or of the replica that brokerId names.
         */
        get: operations["getBrokerStatus"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/brokers/{broker}/topics": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post?: never;
        /**
         * Take a broker out of every topic
         * @description One change, which also drains the broker. A topic that is on no other broker moves to all the others. Like a change of one topic's brokers, it is a 409 while it would strand messages or move keys under an ordered backlog.
         */
        delete: operations["removeBrokerFromTopics"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/clients/{clientId}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        /**
         * Register a client, or keep it alive
         * @description Stores the filters of its subscriptions and assigns it queues. Send one every 30 s, and at once after a membersChanged event.
         */
        put: operations["sendHeartbeat"];
        post?: never;
        /**
         * Remove a client
         * @description Its queues go to the other members at their next heartbeat. Its locks stay until they are given up or lapse.
         */
        delete: operations["unregisterClient"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/clients/{clientId}/events": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Wait for a client's events
         * @description An event is listed until it is answered. A heartbeat also clears membersChanged.
         */
        get: operations["listClientEvents"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/clients/{clientId}/events/{eventId}/answer": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Answer a question, or dismiss a notice */
        post: operations["answerClientEvent"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/cluster": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List the brokers and their replicas
         * @description With roles, terms and replication lag as of each replica's last heartbeat, which is at most a second old while it is online.
         */
        get: operations["getCluster"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/filters/check": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Check that a filter compiles
         * @description One that does not is a 400 whose detail gives the position of the fault.
         */
        post: operations["checkFilter"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/groups": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List groups
         * @description By name. An account sees those that it may consume as.
         */
        get: operations["listGroups"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/groups/{group}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Get a group's settings */
        get: operations["getGroup"];
        /**
         * Create or change a group
         * @description Fields left out keep their values.
         */
        put: operations["putGroup"];
        post?: never;
        /**
         * Delete a group
         * @description Its subscriptions, offsets, retries and dead letters go with it.
         */
        delete: operations["deleteGroup"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/groups/{group}/clients": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List a group's live clients with their subscriptions */
        get: operations["listGroupClients"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/groups/{group}/clients/{clientId}/consume-directly": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Have one client handle one stored message
         * @description The client gets a consumeDirectly event, fetches the message by its id and reports the result. No offset moves.
         */
        post: operations["askToConsumeDirectly"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/groups/{group}/clients/{clientId}/running-info": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Ask a client for its diagnostics
         * @description The client gets a runningInfo event. If it stays silent, the answer is a 504.
         */
        post: operations["askRunningInfo"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/groups/{group}/clone-offsets": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Overwrite a group's offsets with another group's
         * @description Each copy acts as a commit, so it voids this group's leases in that queue. Subscriptions, retries and dead letters are not copied.
         */
        post: operations["cloneOffsets"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/groups/{group}/dead-letters": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List a group's dead letters
         * @description In the order in which they died, each with its attempts and last reason. They stay 14 days.
         */
        get: operations["listDeadLetters"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/groups/{group}/dead-letters/discard": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Delete dead letters */
        post: operations["discardDeadLetters"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/groups/{group}/dead-letters/redrive": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Deliver dead letters again
         * @description They reach this group alone, as attempt 1: through its subscription, or through its retry topic if it pulls.
         */
        post: operations["redriveDeadLetters"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/groups/{group}/history": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Get a group's deliveries and lag over time
         * @description It covers all the group's topics, so the caller must be allowed to read them all.
         */
        get: operations["getGroupHistory"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/groups/{group}/lag": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Get what a group has left to do
         * @description Lag is the unfinished messages that the filters accept, in-flight ones included: in all, by topic and by queue.
         */
        get: operations["getGroupLag"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/groups/{group}/locks": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Lock queues for one client of a group
         * @description Returns the queues won: those that were free, lapsed or already the client's, which are renewed.
         */
        post: operations["lockQueues"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/groups/{group}/members": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List the ids of a group's live clients */
        get: operations["listGroupMembers"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/groups/{group}/topics": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List a group's subscriptions */
        get: operations["listSubscriptions"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/groups/{group}/topics/{topic}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Get a subscription */
        get: operations["getSubscription"];
        /**
         * Create or change a subscription
         * @description Fields left out keep their values. startFrom counts only at creation, and a new filter applies to what is not yet delivered. A missing group or topic is created as on first use. Only an admin may set a webhook.
         */
        put: operations["putSubscription"];
        post?: never;
        /**
         * Delete a subscription
         * @description The group's position, leases and retries on the topic go with it. Its dead letters stay.
         */
        delete: operations["deleteSubscription"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/groups/{group}/topics/{topic}/ack": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Finish received messages
         * @description Acking twice is ok. A late ack is ok until the message is handed out again, and then fails with RECEIPT_EXPIRED. Check each result: a failed one does not fail the request.
         */
        post: operations["ack"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/groups/{group}/topics/{topic}/ack/{receipt}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Finish one received message
         * @description For shell scripts: a receipt that fails is a 409.
         */
        post: operations["ackOne"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/groups/{group}/topics/{topic}/consumer-status": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Ask a group's clients for their offsets on a topic
         * @description Each live client that pulls the topic gets a consumerStatus event. Those that stay silent are listed as unanswered.
         */
        post: operations["askConsumerStatus"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/groups/{group}/topics/{topic}/extend": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Renew the leases of received messages
         * @description The receipts stay the same. A lapsed lease can be renewed until its message is handed out again.
         */
        post: operations["extend"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/groups/{group}/topics/{topic}/nack": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Hand received messages back
         * @description They return after delayMs, else after the group's back-off, and become dead letters once retryMaxTimes retries have failed.
         */
        post: operations["nack"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/groups/{group}/topics/{topic}/pending": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List the messages that are in flight or retrying
         * @description Oldest first, each with a receipt with which an operator can ack or nack it.
         */
        get: operations["listPending"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/groups/{group}/topics/{topic}/queues/{queueId}/offset": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Get a group's committed offset in a queue
         * @description The next offset to read. Receiving advances it too. It is a 404 before the first commit or delivery.
         */
        get: operations["getCommittedOffset"];
        /**
         * Commit a group's offset in a queue
         * @description It may go back. It voids the queue's leases, and is a 400 past the queue's end.
         */
        put: operations["commitOffset"];
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/groups/{group}/topics/{topic}/queues/{queueId}/send-back": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Have a pulled message retried
         * @description A copy appears in the topic %RETRY%group after delayMs, else after the group's back-off. Once retryMaxTimes retries have been sent back it becomes a dead letter. The committed offset does not move.
         */
        post: operations["sendBack"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/groups/{group}/topics/{topic}/receive": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Receive messages
         * @description Oldest first. Each is hidden from the group until it is acked or its lease ends. A missing subscription is made from tag, sql, startFrom and ordered; left out, the stored ones apply, and a filter or order that differs from them is a 409. A last attempt comes alone.
         */
        post: operations["receive"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/groups/{group}/topics/{topic}/receive/raw": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Receive one message as its bare body
         * @description For shell scripts. The message's fields are in the headers X-Receipt, X-Message-Id, X-Topic, X-Broker, X-Queue-Id, X-Queue-Offset, X-Stored-At, X-Attempt, X-Lease-Expires-At, X-Tag, X-Sharding-Key, X-Reply-To, and X-Key and X-Property (name=value), which repeat. In users' text, % and all but printable ASCII are percent-encoded.
         */
        post: operations["receiveRaw"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/groups/{group}/topics/{topic}/reset": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Move a group's position in a topic
         * @description Voids the leases, and works while consumers run. Going back keeps older unfinished messages. Scheduled messages and dead letters are spared.
         */
        post: operations["resetOffsets"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/groups/{group}/topics/{topic}/stream": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Receive continuously, as server-sent events
         * @description Each data line is one ReceivedMessage, to be acked as after a receive. Comment lines keep the connection alive. If the subscription is deleted or paused, a last comment gives the problem and the stream ends.
         */
        get: operations["stream"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/groups/{group}/topics/{topic}/time-span": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Get how far behind in time a group is in each queue */
        get: operations["listTimeSpans"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/groups/{group}/unlocks": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Give up queue locks
         * @description Returns the queues that the client held.
         */
        post: operations["unlockQueues"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/kv/{namespace}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List a namespace's keys and values */
        get: operations["listKV"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/kv/{namespace}/{key}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Get a key's value */
        get: operations["getKV"];
        /**
         * Set a key's value
         * @description Each name server has its own store: write to all that should have the key.
         */
        put: operations["putKV"];
        post?: never;
        /** Delete a key */
        delete: operations["deleteKV"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/messages/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Get a message by its id
         * @description Also one that is delayed, cancelled or in a transaction. Nothing is consumed.
         */
        get: operations["getMessage"];
        put?: never;
        post?: never;
        /**
         * Cancel a scheduled message
         * @description It is then never delivered. Once it has fallen due the answer is a 409. It needs PUB on the topic, and SUB too for another account's message.
         */
        delete: operations["cancelMessage"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/messages/{id}/body": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Get a message's bare body
         * @description The exact bytes, with the Content-Type of a raw send. A JSON body is its text as it was sent. bodyEncoding changes nothing here.
         */
        get: operations["getMessageBody"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/messages/{id}/trace": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Get a message's history in each group
         * @description When it was stored and fell due, and each delivery, nack, ack and dead letter. It needs no set-up and lasts as long as the log.
         */
        get: operations["getMessageTrace"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/namesrv/registrations": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Register a broker's replica
         * @description Brokers call this themselves, with the cluster secret. Only a master's topic table defines queues.
         */
        post: operations["registerBroker"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/namesrv/registrations/{broker}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post?: never;
        /**
         * Unregister a broker's replica
         * @description A broker calls this as it stops, with the cluster secret. One that is still running registers again.
         */
        delete: operations["unregisterBroker"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/namesrv/registrations/{broker}/data-version": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Ask whether a broker's topic table has to be sent
         * @description Brokers call this before they register, with the cluster secret.
         */
        get: operations["checkDataVersion"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/namesrv/settings": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List this name server's settings
         * @description Secrets are hidden.
         */
        get: operations["getNameServerSettings"];
        /**
         * Change this name server's settings
         * @description Only settings marked live can change. The change outlasts restarts. Name servers never talk to each other, so make it on each.
         */
        put: operations["putNameServerSettings"];
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/namesrv/settings/{key}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post?: never;
        /**
         * Take back a change of this name server's setting
         * @description The value from flags, environment, file or default is in force again.
         */
        delete: operations["resetNameServerSetting"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/namesrv/topics": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List the topics that have a route
         * @description By name, with the system topics, as this name server has them from the brokers.
         */
        get: operations["listRoutedTopics"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/namesrv/topics/{topic}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post?: never;
        /**
         * Drop a topic's route from this name server
         * @description The topic and its messages stay, and the route returns when a broker next sends its topics. Deleting a topic drops its route by itself.
         */
        delete: operations["deleteTopicRoute"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/producer-groups/{producerGroup}/checks": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Take the undecided transactions of a producer group
         * @description Any producer of the group may then commit or roll back each one. Only a check that is handed out counts toward parking. An account gets those that it may decide: its own, and all of the topics on which it has PUB and SUB.
         */
        post: operations["takeTransactionChecks"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/producer-groups/{producerGroup}/clients": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List a producer group's live clients
         * @description An account that is no admin sees those that it registered.
         */
        get: operations["listProducerClients"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/replies/{replyTo}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Reply to a request
         * @description The answer is a 404 if the asker has gone. It needs SUB on the request's topic.
         */
        post: operations["sendReply"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/stats/groups": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List groups with their lag and rate
         * @description It holds the groups that the caller may use. Lag is sampled: with thousands of groups it can be some seconds old.
         */
        get: operations["listGroupSummaries"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/stats/history": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Get all traffic and lag over time
         * @description A minute comes in steps of 5 s, an hour in minutes and a day in quarter hours. Brokers keep the history in memory, from their start.
         */
        get: operations["getHistory"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/stats/topics": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List topics with their size, rates and lag
         * @description It holds the topics that the caller may read, without the system topics. Lag is sampled: with thousands of groups it can be some seconds old.
         */
        get: operations["listTopicSummaries"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/system-topics": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List system topics
         * @description The template TBW102, and each group's retry and dead-letter topic.
         */
        get: operations["listSystemTopics"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/topics": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List topics
         * @description By name, without the system topics. An account sees those that it may read.
         */
        get: operations["listTopics"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/topics/{topic}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Get a topic's settings */
        get: operations["getTopic"];
        /**
         * Create or change a topic
         * @description Fields left out keep their values; a new topic has 16 queues on each broker. A change of queues or brokers that would strand unfinished messages, or move keys under an ordered backlog, is a 409.
         */
        put: operations["putTopic"];
        post?: never;
        /**
         * Delete a topic
         * @description Its messages and subscriptions go with it, on every broker. A topic made later under the same name starts empty.
         */
        delete: operations["deleteTopic"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/topics/{topic}/correction-offsets": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Get the lowest committed offset in each queue of a topic
         * @description Offsets that retention has passed do not count. Nothing is changed, for the excluded groups either.
         */
        get: operations["listCorrectionOffsets"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/topics/{topic}/groups": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List the groups that consume a topic
         * @description Those with a subscription, and those that pull it.
         */
        get: operations["listTopicGroups"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/topics/{topic}/history": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Get a topic's traffic and lag over time
         * @description The lag is the sum over its groups.
         */
        get: operations["getTopicHistory"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/topics/{topic}/messages": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Find a topic's messages by key and time, or browse them
         * @description Newest first. A delayed or transactional message is found once it is in its queue, by the time at which it got there. Nothing is consumed.
         */
        get: operations["findMessages"];
        put?: never;
        /**
         * Send a message
         * @description A 200 means that the message is kept. A missing topic is created if autoCreateTopicEnable is on.
         */
        post: operations["sendMessage"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/topics/{topic}/messages/batch": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Send several messages
         * @description The body may also be a bare array, or one message per line with the type application/x-ndjson. One bad message refuses all. A batch is atomic on a broker; if keys spread it over several and one fails, the 504's results say what became of each message.
         */
        post: operations["sendBatch"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/topics/{topic}/messages/raw": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Send the request's body as a message
         * @description It comes back with its contentType: JSON types as a body value, text and form types as a body string if they are valid UTF-8, and all else as bodyBase64.
         */
        post: operations["sendRawMessage"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/topics/{topic}/queues/{queueId}/earliest-time": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Get the time of a queue's oldest message */
        get: operations["getEarliestTime"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/topics/{topic}/queues/{queueId}/entries": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List the raw entries of a consume queue
         * @description An entry says where a message lies in the commit log. No message is read.
         */
        get: operations["listQueueEntries"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/topics/{topic}/queues/{queueId}/messages": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Read a queue from an offset
         * @description Changes nothing: commit the offset with its own call. With a filter, the search goes on to the first match or the queue's end. Pull next at nextOffset, whatever the status.
         */
        get: operations["pull"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/topics/{topic}/queues/{queueId}/offsets/max": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Get the offset that a queue's next message will have */
        get: operations["getMaxOffset"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/topics/{topic}/queues/{queueId}/offsets/min": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Get a queue's first offset */
        get: operations["getMinOffset"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/topics/{topic}/queues/{queueId}/offsets/search": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Find a queue's first offset at or after a time
         * @description If there is none, the offset that the next message will have.
         */
        get: operations["searchOffset"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/topics/{topic}/requests": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Send a message and wait for its reply
         * @description Consumers see the message with a replyTo. With no reply in time the answer is a 504 REPLY_TIMEOUT with the message's id; the message stays in its queue.
         */
        post: operations["sendRequest"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/topics/{topic}/route": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Look up a topic's queues and brokers
         * @description As the brokers have registered them. Clients need no route: any name server forwards their requests.
         */
        get: operations["getTopicRoute"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/topics/{topic}/scheduled": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List a topic's delayed messages
         * @description Those that still wait, soonest first.
         */
        get: operations["listScheduledMessages"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/topics/{topic}/stats": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Get the offsets and times of a topic's queues */
        get: operations["getTopicStats"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/topics/{topic}/transactions": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Store a message unseen until it is committed
         * @description The result's id names the transaction. The message takes its place in the queue at commit; a delay counts from this call.
         */
        post: operations["beginTransaction"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/transactions": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List undecided transactions
         * @description Prepared and parked ones, oldest first. An account sees those of the topics that it may read.
         */
        get: operations["listTransactions"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/transactions/{id}/commit": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Commit a transaction
         * @description Its message enters the queue, or waits out its delay. Repeating is fine; after a rollback the answer is a 409. It needs PUB on the topic, and SUB too for another account's transaction.
         */
        post: operations["commitTransaction"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/transactions/{id}/resume": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Have an undecided transaction checked again
         * @description It is due for a check at once, and its count of checks starts again. A decided one gives a 409. It needs PUB on the topic, and SUB too for another account's transaction.
         */
        post: operations["resumeTransaction"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/transactions/{id}/rollback": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Roll a transaction back
         * @description Its message is never delivered. Repeating is fine; after a commit the answer is a 409. It needs PUB on the topic, and SUB too for another account's transaction.
         */
        post: operations["rollbackTransaction"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
}
export type webhooks = Record<string, never>;
export interface components {
    schemas: {
        /** @description Shows whether the brokers enforce the same rules. */
        AccessStatus: {
            brokers: components["schemas"]["BrokerAccess"][];
            /** @description The brokers that could not be asked, whose share is missing from this answer. Absent when it is whole. */
            missingBrokers?: string[];
        };
        /** @description A key that may sign in, and what it may do. Its secret is never returned. */
        Account: {
            /**
             * @description The addresses that the account may come from. Empty means any.
             * @example [
             *       "10.0.0.0/8"
             *     ]
             */
            addresses: string[];
            /**
             * @description An admin may call every route, and use every topic and group that it is not denied by name.
             * @example false
             */
            admin: boolean;
            /**
             * @description For a group that no entry matches.
             * @example DENY
             */
            defaultGroupPerm: components["schemas"]["Permission"];
            /**
             * @description For a topic that no entry matches.
             * @example DENY
             */
            defaultTopicPerm: components["schemas"]["Permission"];
            /** @description Set for the admin of the adminAccount setting, which the API cannot change. */
            fromSettings?: boolean;
            /** @description Permissions by group name, in which * stands for any text. A DENY beats every grant. */
            groupPerms: {
                [key: string]: components["schemas"]["Permission"];
            };
            /**
             * @description The name that the account signs in with.
             * @example billing-service
             */
            key: string;
            /** @description Permissions by topic name, in which * stands for any text. A DENY beats every grant. */
            topicPerms: {
                [key: string]: components["schemas"]["Permission"];
            };
        };
        /** @description Creates an account or changes the fields given. A map or list replaces the stored one. */
        AccountChange: {
            /**
             * @description The addresses that the account may come from, written as in the global list. Empty means any.
             * @example [
             *       "10.0.0.0/8"
             *     ]
             */
            addresses?: string[];
            /**
             * @description An admin may call every route, and use every topic and group that it is not denied by name.
             * @example false
             */
            admin?: boolean;
            /**
             * @description For a group that no entry matches. DENY in a new account.
             * @example DENY
             */
            defaultGroupPerm?: components["schemas"]["Permission"];
            /**
             * @description For a topic that no entry matches. DENY in a new account.
             * @example DENY
             */
            defaultTopicPerm?: components["schemas"]["Permission"];
            /** @description Permissions by group name, in which * stands for any text. A DENY beats every grant. */
            groupPerms?: {
                [key: string]: components["schemas"]["Permission"];
            };
            /**
             * @description Required for a new account. It is stored as a salted hash.
             * @example correct-horse-battery-staple
             */
            secret?: string;
            /** @description Permissions by topic name, in which * stands for any text. A DENY beats every grant. */
            topicPerms?: {
                [key: string]: components["schemas"]["Permission"];
            };
        };
        /** @description A page of accounts, by key. */
        AccountList: {
            accounts: components["schemas"]["Account"][];
            /** @description Pass it as cursor to get the next page. Absent on the last page. */
            nextCursor?: string;
        };
        /** @description Finishes received messages. */
        AckRequest: {
            /**
             * @example [
             *       "Awhicm9rZXItYQkEBQEAkx4"
             *     ]
             */
            receipts: string[];
        };
        /** @description A broker process to take into a replica set. */
        AddReplicaRequest: {
            /**
             * @description Where the other replicas reach it: http://HOST:PORT or https://HOST:PORT.
             * @example http://127.0.0.1:10912
             */
            address: string;
            /**
             * @description The --id that it was started with.
             * @example 2
             */
            id: number;
            /** @description Keep it a learner. Otherwise it gets a vote once it has caught up. */
            learner?: boolean;
        };
        /** @description The addresses that may use the API at all. */
        AddressList: {
            /**
             * @description IP addresses, CIDR blocks, or RocketMQ's patterns: 10.1.*.*, 10.1.1.1-100, 10.1.1.{1,2}. Empty means any.
             * @example [
             *       "10.0.0.0/8"
             *     ]
             */
            addresses: string[];
        };
        /** @description A client's share of one group's queues. */
        Assignment: {
            /** @description While this is false the group is paused and no queue is assigned. */
            consumeEnable: boolean;
            /** @example billing */
            group: string;
            queues: components["schemas"]["MessageQueue"][];
        };
        /** @description Tells what became of one message of a batch that failed on some of its brokers. */
        BatchOutcome: {
            /** @description The id of a stored message. */
            id?: string;
            /**
             * @description Only a notStored message can be sent again without an idempotency key and without a duplicate.
             * @example stored
             * @enum {string}
             */
            outcome: "stored" | "notStored" | "unknown";
        };
        /** @description Several messages for one topic. */
        BatchRequest: {
            messages: components["schemas"]["SendRequest"][];
        };
        /** @description Has a result for each message of a batch, in order. */
        BatchResult: {
            results: components["schemas"]["SendResult"][];
        };
        /** @description The state of access control on one broker. */
        BrokerAccess: {
            /**
             * @description Whether the broker asks for credentials.
             * @example true
             */
            accessControl: boolean;
            /**
             * @description How many accounts there are.
             * @example 3
             */
            accountCount: number;
            /**
             * @description The broker's name.
             * @example broker-a
             */
            broker: string;
            /**
             * Format: int64
             * @description Differs after each change of an account or the address list.
             * @example 12
             */
            revision: number;
        };
        /** @description A broker's addresses. */
        BrokerData: {
            /** @description Addresses by broker id: 0 is the master, the others go by their replica id. */
            brokerAddrs: {
                [key: string]: string;
            };
            /** @example broker-a */
            brokerName: string;
            /** @example DefaultCluster */
            cluster: string;
            /** @example eu-1 */
            zoneName?: string;
        };
        /** @description Something that needs an operator. */
        BrokerProblem: {
            /**
             * @description What is wrong and what to do.
             * @example sends are refused: 300 MiB are free and 512 MiB are reserved
             */
            detail: string;
            /**
             * @example diskShort
             * @enum {string}
             */
            kind: "storeFailed" | "diskShort" | "diskStalled" | "damage" | "checkpointFailing" | "retentionWaiting" | "clockAhead";
        };
        /** @description Adds a replica to a name server or refreshes it. */
        BrokerRegistration: {
            /** @example http://127.0.0.1:10911 */
            address: string;
            /** @example broker-a */
            brokerName: string;
            /**
             * @description The broker whose catalog it follows, which must be the name server's too.
             * @example broker-a
             */
            catalogBroker?: string;
            /** @description The catalog version that the table reflects. */
            catalogVersion?: string;
            /** @example DefaultCluster */
            cluster: string;
            /** @description Names the content of the broker's topic table. */
            dataVersion?: string;
            /** @description Whether the broker's write permission has been wiped. */
            drained?: boolean;
            /** @description The addresses of the broker's filter servers. */
            filterServers?: string[];
            /**
             * Format: int64
             * @description The replica's own id. The master is listed as broker id 0 instead.
             * @example 1
             */
            replicaId: number;
            /** @description From a master: all the broker's replicas. */
            replicas?: components["schemas"]["ReplicaReport"][];
            /**
             * @example master
             * @enum {string}
             */
            role: "master" | "follower" | "candidate" | "learner";
            /** @description Tells one run of the process from the next. */
            runId?: string;
            /**
             * Format: int64
             * @description Rises with each report of a run, so that one which arrives late is ignored.
             */
            sequence?: number;
            /**
             * Format: int64
             * @example 2
             */
            term?: number;
            /** @description Sent by a master when the name server lacks this data version. */
            topicTable?: components["schemas"]["TopicTable"];
            /** @description The zone that route lookups may filter by. */
            zone?: string;
        };
        /** @description The traffic of a broker, or of one topic or group on it. */
        BrokerStats: {
            /** @example broker-a */
            broker: string;
            day: components["schemas"]["Traffic"];
            hour: components["schemas"]["Traffic"];
            minute: components["schemas"]["Traffic"];
            /**
             * Format: date-time
             * @description When this replica began to count. A window reaches back no further.
             * @example 2026-01-31T09:00:00.000Z
             */
            since: string;
        };
        /** @description The condition of one replica of a broker. */
        BrokerStatus: {
            /** @example broker-a */
            broker: string;
            disk: components["schemas"]["DiskStatus"];
            /** @example 5 */
            groups: number;
            /**
             * Format: double
             * @description Over the last minute.
             * @example 20
             */
            inPerSecond: number;
            lanes: components["schemas"]["LaneStatus"][];
            log: components["schemas"]["LogStatus"];
            /** @example true */
            master: boolean;
            /**
             * Format: int64
             * @description Since the start.
             * @example 52000
             */
            messagesIn: number;
            /**
             * Format: int64
             * @description Since the start.
             * @example 51000
             */
            messagesOut: number;
            /**
             * Format: double
             * @description Over the last minute.
             * @example 19
             */
            outPerSecond: number;
            /** @description What is wrong, worst first. Empty when all is well. */
            problems: components["schemas"]["BrokerProblem"][];
            /** @example 1 */
            replicaId: number;
            runtime: components["schemas"]["RuntimeStatus"];
            /**
             * Format: date-time
             * @example 2026-01-31T09:00:00.000Z
             */
            startedAt: string;
            /**
             * @description In the whole catalog, without the system topics.
             * @example 12
             */
            topics: number;
            /** @example 1.0.0 */
            version: string;
        };
        /** @description Says what a clean-up dropped. */
        CleanResult: {
            /**
             * Format: int64
             * @example 52000
             */
            messages: number;
            /**
             * @description Queues that held messages and now hold none.
             * @example 4
             */
            queues: number;
        };
        /** @description What a client said to a question. */
        ClientAnswer: {
            /** @description False when the time ran out first. */
            answered: boolean;
            /** @example billing-1 */
            clientId: string;
            /**
             * @description Why the client could not do what was asked.
             * @example the handler failed
             */
            error?: string;
            /** @description Any JSON value, which the asker gets as it is. */
            result?: unknown;
        };
        /** @description Has an entry for each client that was asked. */
        ClientAnswerList: {
            answers: components["schemas"]["ClientAnswer"][];
        };
        /** @description A notice or a question for a client. It is listed until it is answered. */
        ClientEvent: {
            /**
             * Format: date-time
             * @example 2026-01-31T09:00:00.000Z
             */
            at: string;
            /** @example billing */
            group: string;
            /** @example n42 */
            id: string;
            /** @description For consumeDirectly, the message to fetch and handle. */
            messageId?: string;
            /**
             * @description RocketMQ's request code for the type: 40, 220, 223, 307 or 309.
             * @example 40
             */
            requestCode: number;
            /** @example orders */
            topic?: string;
            /** @enum {string} */
            type: "membersChanged" | "offsetsReset" | "consumerStatus" | "runningInfo" | "consumeDirectly";
        };
        /** @description A client's unanswered events, oldest first. */
        ClientEventList: {
            events: components["schemas"]["ClientEvent"][];
        };
        /** @description A live client. */
        ClientInfo: {
            /**
             * @description The account that registered it, when access control is on.
             * @example billing-service
             */
            account?: string;
            /** @example billing/2.1 (Go) */
            agent?: string;
            /** @example billing-1 */
            clientId: string;
            /**
             * Format: date-time
             * @example 2026-01-31T09:00:00.000Z
             */
            expiresAt: string;
            groups: components["schemas"]["Membership"][];
            /**
             * Format: date-time
             * @example 2026-01-31T09:00:00.000Z
             */
            lastHeartbeatAt: string;
            /**
             * @example [
             *       "checkout"
             *     ]
             */
            producerGroups: string[];
        };
        /** @description A page of clients, in order of their ids. */
        ClientList: {
            clients: components["schemas"]["ClientInfo"][];
            /** @description Pass it as cursor to get the next page. Absent on the last page. */
            nextCursor?: string;
        };
        /** @description Copies another group's committed offsets. */
        CloneOffsetsRequest: {
            /**
             * @description The group to copy from.
             * @example billing
             */
            fromGroup: string;
            /**
             * @description Also copy a topic that the group's live pull clients no longer subscribe to.
             * @example false
             */
            offline?: boolean;
            /**
             * @description Left out, every topic in which that group has offsets.
             * @example orders
             */
            topic?: string;
        };
        /** @description Says what was copied. */
        CloneOffsetsResult: {
            offsets: components["schemas"]["GroupOffset"][];
            /** @description Topics left alone because the live clients of the source subscribe only to others. */
            skippedTopics: string[];
        };
        /** @description A broker and its replicas. */
        ClusterBroker: {
            /** @description Whether it has a master that is online. */
            available: boolean;
            /** @description Addresses by broker id: 0 is the master, the others go by their replica id. */
            brokerAddrs: {
                [key: string]: string;
            };
            /** @example DefaultCluster */
            cluster: string;
            /** @description Whether its write permission has been wiped. */
            drained: boolean;
            /** @example broker-a */
            name: string;
            /** @description The replicas, by id. */
            replicas: components["schemas"]["ClusterReplica"][];
            /**
             * Format: int64
             * @description The newest election term among its replicas.
             * @example 2
             */
            term: number;
            /** @example eu-1 */
            zone?: string;
        };
        /** @description Every broker that a name server knows. */
        ClusterInfo: {
            /** @description The brokers, by name. */
            brokers: components["schemas"]["ClusterBroker"][];
            /**
             * @description The broker that keeps topics, groups, subscriptions and accounts.
             * @example broker-a
             */
            catalogBroker: string;
            /** @description The clusters, by name. */
            clusters: components["schemas"]["ClusterMembers"][];
        };
        /** @description The brokers that share a brokerClusterName. */
        ClusterMembers: {
            /**
             * @example [
             *       "broker-a",
             *       "broker-b"
             *     ]
             */
            brokers: string[];
            /** @example DefaultCluster */
            name: string;
        };
        /** @description One process of a broker, as it last reported. */
        ClusterReplica: {
            /** @example http://127.0.0.1:10911 */
            address: string;
            /**
             * Format: int64
             * @example 1
             */
            id: number;
            /**
             * Format: date-time
             * @description When this name server last heard from it. Absent if only its master speaks of it.
             * @example 2026-01-31T09:00:00.000Z
             */
            lastSeenAt?: string;
            /** @description Whether its heartbeat reaches this name server. */
            online: boolean;
            /**
             * Format: int64
             * @description How many committed log entries it lacks, by its master's count.
             * @example 0
             */
            replicationLag: number;
            /**
             * @example master
             * @enum {string}
             */
            role: "master" | "follower" | "candidate" | "learner";
            /**
             * Format: int64
             * @example 2
             */
            term: number;
        };
        /** @description Sets a group's position in a queue. */
        CommitOffsetRequest: {
            /**
             * Format: int64
             * @description The next offset to read.
             * @example 32
             */
            offset: number;
        };
        /** @description Names the message that a client is to handle. */
        ConsumeDirectlyRequest: {
            /** @example AQhicm9rZXItYQEAAA */
            messageId: string;
        };
        /** @description The lowest offset that any group has committed in a queue. */
        CorrectionOffset: {
            /** @example broker-a */
            broker: string;
            /**
             * @description The group in compareGroup has committed a lower offset still.
             * @example false
             */
            compareGroupBehind: boolean;
            /**
             * Format: int64
             * @example 470
             */
            offset: number;
            /** @example 2 */
            queueId: number;
        };
        /** @description Holds the queues in which some group has an offset that has not expired. */
        CorrectionOffsetList: {
            /** @description The brokers that could not be asked, whose share is missing from this answer. Absent when it is whole. */
            missingBrokers?: string[];
            queues: components["schemas"]["CorrectionOffset"][];
        };
        /** @description Says whether a name server needs a broker's topic table. */
        DataVersionCheck: {
            /** @description Whether the version asked about differs from the one held. */
            changed: boolean;
            /** @description The version that the name server holds. */
            dataVersion?: string;
        };
        /** @description A message that a group gave up on. Its topic, queue and offset are those at which it was first consumed. */
        DeadLetter: {
            /** @description In a retry or dead-letter topic: the deliveries that failed. */
            attempts?: number;
            /** @description Any JSON value, null included. It is never re-encoded. A message has either this or bodyBase64. */
            body?: unknown;
            /**
             * @description The body as bytes, in base64.
             * @example AAEC
             */
            bodyBase64?: string;
            /** @example broker-a */
            broker: string;
            /**
             * @description The Content-Type of a raw send.
             * @example text/plain
             */
            contentType?: string;
            /**
             * Format: date-time
             * @description When it became a dead letter.
             * @example 2026-01-31T09:00:00.000Z
             */
            deadAt: string;
            /**
             * Format: date-time
             * @description When a delayed message is, or was, due.
             * @example 2026-01-31T09:00:00.000Z
             */
            deliverAt?: string;
            /**
             * @description Stays the same through delay, retry and dead letter.
             * @example AQhicm9rZXItYQcCBQ
             */
            id: string;
            /**
             * @description A repeat with this key within the topic's window stores nothing and returns the first result.
             * @example order-1-paid
             */
            idempotencyKey?: string;
            /**
             * @description Strings to look the message up by.
             * @example [
             *       "order-1"
             *     ]
             */
            keys?: string[];
            /** @description The message's queue in originTopic. */
            originQueueId?: number;
            /**
             * Format: int64
             * @description The message's offset in originTopic.
             */
            originQueueOffset?: number;
            /** @description In a retry or dead-letter topic: the topic from which the message was consumed. */
            originTopic?: string;
            /** @description Set on a message that was sent in a transaction. */
            producerGroup?: string;
            /** @description What SQL filters read. In a send, numbers and booleans are taken as their text. */
            properties?: {
                [key: string]: string;
            };
            /**
             * Format: date-time
             * @description When the message entered its queue, if that was after storedAt.
             * @example 2026-01-31T09:00:00.000Z
             */
            queuedAt?: string;
            /** @example 2 */
            queueId: number;
            /**
             * Format: int64
             * @description Absent while the message is delayed or its transaction undecided.
             * @example 5
             */
            queueOffset?: number;
            /** @description Why the last delivery failed. */
            reason?: string;
            /** @description Set on a request: answer it with POST /v1/replies/{replyTo}. */
            replyTo?: string;
            /**
             * @description Messages with the same key go to the same queue.
             * @example customer-7
             */
            shardingKey?: string;
            /**
             * Format: date-time
             * @description When the broker took the message.
             * @example 2026-01-31T09:00:00.000Z
             */
            storedAt: string;
            /**
             * @description What subscriptions filter by: any text without ||.
             * @example paid
             */
            tag?: string;
            /** @example orders */
            topic: string;
        };
        /** @description The number of dead letters that were redriven or discarded. */
        DeadLetterCount: {
            /**
             * Format: int64
             * @example 3
             */
            count: number;
        };
        /** @description A page of dead letters, in the order in which they died. */
        DeadLetterList: {
            messages: components["schemas"]["DeadLetter"][];
            /** @description The brokers that could not be asked, whose share is missing from this answer. Absent when it is whole. */
            missingBrokers?: string[];
            /** @description Pass it as cursor to get the next page. Absent on the last page. */
            nextCursor?: string;
        };
        /** @description Picks dead letters, by either ids or all. */
        DeadLetterSelection: {
            /** @description Every dead letter of the group, in place of ids. */
            all?: boolean;
            /**
             * Format: date-time
             * @description Only those that died at or after this time.
             * @example 2026-01-31T09:00:00.000Z
             */
            from?: string;
            /**
             * @example [
             *       "AQhicm9rZXItYQcCBQ"
             *     ]
             */
            ids?: string[];
            /**
             * Format: date-time
             * @description Only those that died at or before this time.
             * @example 2026-01-31T09:00:00.000Z
             */
            to?: string;
            /**
             * @description Only those of this topic.
             * @example orders
             */
            topic?: string;
        };
        /** @description One of the delays that a send's delayLevel picks from. */
        DelayLevel: {
            /**
             * Format: int64
             * @example 10000
             */
            delayMs: number;
            /**
             * Format: int64
             * @example 40
             */
            delivered: number;
            /** @example 3 */
            level: number;
            /**
             * Format: int64
             * @example 2
             */
            waiting: number;
        };
        /** @description Tells how far delayed delivery has come on a broker. */
        DelayOffsets: {
            /** @example broker-a */
            broker: string;
            /**
             * Format: int64
             * @description The messages that have fallen due, whatever their kind of delay.
             * @example 340
             */
            delivered: number;
            levels: components["schemas"]["DelayLevel"][];
            /**
             * Format: date-time
             * @description When the next one falls due. Absent if none waits.
             * @example 2026-01-31T09:00:00.000Z
             */
            nextDueAt?: string;
            /** @description RocketMQ's form: each level and the number of its messages that have been delivered. */
            offsetTable: {
                [key: string]: number;
            };
            /**
             * Format: int64
             * @description The messages that wait, whatever their kind of delay.
             * @example 12
             */
            waiting: number;
        };
        /** @description The data directory's volume, and what the broker has put on it. */
        DiskStatus: {
            /**
             * Format: int64
             * @example 67108864
             */
            commitLogBytes: number;
            /**
             * Format: int64
             * @example 2097152
             */
            consumeQueueBytes: number;
            /**
             * Format: int64
             * @example 80000000000
             */
            freeBytes: number;
            /**
             * Format: int64
             * @example 1048576
             */
            indexBytes: number;
            /**
             * Format: int64
             * @description With less free than this, sends get 507.
             * @example 536870912
             */
            reservedBytes: number;
            /**
             * Format: int64
             * @description Timers, idempotency keys and other state kept on disk.
             * @example 65536
             */
            tableBytes: number;
            /**
             * Format: int64
             * @example 107374182400
             */
            totalBytes: number;
        };
        /** @description A broker whose write permission has been wiped. */
        DrainedBroker: {
            /** @example broker-b */
            broker: string;
            /**
             * @description How many topics still have queues on the broker.
             * @example 3
             */
            topicCount: number;
        };
        /** @description When a queue's oldest message was stored. */
        EarliestTime: {
            /**
             * Format: date-time
             * @description Absent if the queue is empty.
             * @example 2026-01-31T09:00:00.000Z
             */
            storedAt?: string;
        };
        /** @description Answers an event. For a notice it may be empty. */
        EventAnswer: {
            /**
             * @description Why the client could not do what was asked.
             * @example the handler failed
             */
            error?: string;
            /** @description Any JSON value, which the asker gets as it is. */
            result?: unknown;
        };
        /** @description Says that an event's answer was taken. */
        EventAnswerResult: {
            /** @example n42 */
            eventId: string;
        };
        /** @description Renews leases. The receipts stay the same. */
        ExtendRequest: {
            /**
             * Format: int64
             * @description The new lease, counted from now. The default is that of a receive.
             * @example 60000
             */
            leaseMs?: number;
            /**
             * @example [
             *       "Awhicm9rZXItYQkEBQEAkx4"
             *     ]
             */
            receipts: string[];
        };
        /** @description A filter to compile: a tag list or an SQL92 condition. */
        FilterCheckRequest: {
            /** @example amount > 100 AND TAGS = 'paid' */
            sql?: string;
            /** @description A tag filter, such as "a || b". */
            tag?: string;
        };
        /** @description Says that a filter compiles. One that does not is a 400. */
        FilterCheckResult: {
            /** @example true */
            valid: boolean;
        };
        /** @description A filter process that announces itself to a broker. */
        FilterServer: {
            /** @example 10.0.0.7:30000 */
            address: string;
        };
        /** @description Says how long a filter server's address stays in routes. */
        FilterServerLease: {
            /** @example 10.0.0.7:30000 */
            address: string;
            /** @example broker-a */
            broker: string;
            /**
             * Format: date-time
             * @example 2026-01-31T09:00:00.000Z
             */
            expiresAt: string;
        };
        /** @description A consumer group's settings. */
        Group: {
            /**
             * Format: int64
             * @description The replica suggested to pull consumers; 0 is the master.
             */
            brokerId: number;
            /**
             * @description Pull consumers may each read all queues.
             * @example true
             */
            consumeBroadcastEnable: boolean;
            /**
             * @description Off pauses the group: its receives and pulls are refused.
             * @example true
             */
            consumeEnable: boolean;
            /**
             * @description Kept for RocketMQ's tools; it has no effect.
             * @example true
             */
            consumeFromMinEnable: boolean;
            /** @example billing */
            name: string;
            /**
             * @description Members are told when one joins or leaves.
             * @example true
             */
            notifyConsumerIdsChangedEnable: boolean;
            /**
             * @description The wait before each retry; the last repeats. Empty, the delay levels from 10 s up apply.
             * @example [
             *       1000,
             *       5000
             *     ]
             */
            retryBackoffMs: number[];
            /**
             * @description Retries before a message becomes a dead letter.
             * @example 16
             */
            retryMaxTimes: number;
            /**
             * @description Queues of the retry topic. With 0, a failed message is dropped and counted.
             * @example 1
             */
            retryQueueNums: number;
            /**
             * Format: int64
             * @description The replica suggested to pull consumers that are far behind.
             * @example 1
             */
            whichBrokerWhenConsumeSlowly: number;
        };
        /** @description Creates a group or changes the fields that it gives. */
        GroupChange: {
            /**
             * Format: int64
             * @description The replica that pulls are sent to; 0 is the master.
             */
            brokerId?: number;
            /** @example true */
            consumeBroadcastEnable?: boolean;
            /** @example true */
            consumeEnable?: boolean;
            /** @example true */
            consumeFromMinEnable?: boolean;
            /**
             * @description Accepted so that a group can be put back as it was read. It must match the path.
             * @example billing
             */
            name?: string;
            /** @example true */
            notifyConsumerIdsChangedEnable?: boolean;
            /**
             * @description An empty list goes back to the delay levels.
             * @example [
             *       1000,
             *       5000
             *     ]
             */
            retryBackoffMs?: number[];
            /** @example 16 */
            retryMaxTimes?: number;
            /** @example 1 */
            retryQueueNums?: number;
            /**
             * Format: int64
             * @example 1
             */
            whichBrokerWhenConsumeSlowly?: number;
        };
        /** @description A group's lag in all its topics. */
        GroupLag: {
            /**
             * Format: int64
             * @example 0
             */
            deadLetters: number;
            /** @description The lag of a large filtered backlog was sampled. */
            estimated: boolean;
            /** @example billing */
            group: string;
            /**
             * Format: int64
             * @description Messages under a lease.
             * @example 10
             */
            inFlight: number;
            /**
             * Format: int64
             * @description The unfinished messages that the filter accepts, in-flight and retrying ones included.
             * @example 120
             */
            lag: number;
            /** @description The brokers that could not be asked, whose share is missing from this answer. Absent when it is whole. */
            missingBrokers?: string[];
            /**
             * Format: int64
             * @description The age of the oldest unfinished message; 0 without lag.
             * @example 4200
             */
            oldestAgeMs: number;
            queues: components["schemas"]["QueueLag"][];
            /**
             * Format: int64
             * @description Messages that failed and await another attempt.
             * @example 2
             */
            retrying: number;
            subscriptions: components["schemas"]["SubscriptionLag"][];
        };
        /** @description A page of the lag of a broker's groups, by name. */
        GroupLagList: {
            groups: components["schemas"]["GroupLag"][];
            /** @description Pass it as cursor to get the next page. Absent on the last page. */
            nextCursor?: string;
        };
        /** @description A page of groups, by name. */
        GroupList: {
            groups: components["schemas"]["Group"][];
            /** @description Pass it as cursor to get the next page. Absent on the last page. */
            nextCursor?: string;
        };
        /** @description A group's committed offset in one queue. */
        GroupOffset: {
            /** @example broker-a */
            broker: string;
            /** @example billing */
            group: string;
            /**
             * Format: int64
             * @example 470
             */
            offset: number;
            /** @example 2 */
            queueId: number;
            /** @example orders */
            topic: string;
        };
        /** @description A page of a broker's committed offsets, by group, topic and queue. */
        GroupOffsetList: {
            /** @description Pass it as cursor to get the next page. Absent on the last page. */
            nextCursor?: string;
            offsets: components["schemas"]["GroupOffset"][];
        };
        /** @description A group's row in a list. The figures mean what they do in its lag. */
        GroupSummary: {
            /**
             * Format: int64
             * @example 0
             */
            deadLetters: number;
            /**
             * Format: int64
             * @example 8
             */
            inFlight: number;
            /**
             * Format: int64
             * @example 60
             */
            lag: number;
            /** @example billing */
            name: string;
            /**
             * Format: int64
             * @example 3100
             */
            oldestAgeMs: number;
            /**
             * Format: double
             * @description Over the last minute.
             * @example 19
             */
            outPerSecond: number;
            /**
             * Format: int64
             * @example 2
             */
            retrying: number;
        };
        /** @description A page of groups. */
        GroupSummaryList: {
            groups: components["schemas"]["GroupSummary"][];
            /** @description The brokers that could not be asked, whose share is missing from this answer. Absent when it is whole. */
            missingBrokers?: string[];
            /** @description Pass it as cursor to get the next page. Absent on the last page. */
            nextCursor?: string;
            /**
             * @description How many match, on all pages.
             * @example 1
             */
            total: number;
        };
        /** @description Names the next master. */
        HandOverRequest: {
            /**
             * @description A voter's replica id. Left out, it is the voter that is furthest along.
             * @example 2
             */
            to?: number;
        };
        /** @description The answer to a probe that passed. */
        Health: {
            /**
             * @description Always ok; a probe that fails gets a problem instead.
             * @example ok
             * @enum {string}
             */
            status: "ok";
        };
        /** @description Announces a client. A field left out keeps its value from the last one. */
        Heartbeat: {
            /**
             * @description What software the client is, for operators.
             * @example billing/2.1 (Go)
             */
            agent?: string;
            /** @description The groups in which the client pulls. */
            groups?: components["schemas"]["Membership"][];
            /**
             * @description The producer groups that the client belongs to.
             * @example [
             *       "checkout"
             *     ]
             */
            producerGroups?: string[];
        };
        /** @description Tells a client which queues are its own. */
        HeartbeatResult: {
            assignments: components["schemas"]["Assignment"][];
            /** @example billing-1 */
            clientId: string;
            /**
             * Format: date-time
             * @description The client is dropped unless it sends another heartbeat before this.
             * @example 2026-01-31T09:00:00.000Z
             */
            expiresAt: string;
        };
        /** @description Traffic and lag over time. */
        History: {
            /** @description The brokers that could not be asked, whose share is missing from this answer. Absent when it is whole. */
            missingBrokers?: string[];
            /** @description Oldest first, from when the brokers began to count. The last step is still running. */
            points: components["schemas"]["HistoryPoint"][];
            /**
             * Format: int64
             * @example 60000
             */
            stepMs: number;
            /**
             * @example hour
             * @enum {string}
             */
            window: "minute" | "hour" | "day";
        };
        /** @description One step of a History. */
        HistoryPoint: {
            /**
             * Format: date-time
             * @description The start of the step.
             * @example 2026-01-31T09:00:00.000Z
             */
            at: string;
            /**
             * Format: int64
             * @description The stored size of those messages.
             * @example 1290000
             */
            bytesIn: number;
            /**
             * Format: double
             * @example 20
             */
            inPerSecond: number;
            /**
             * Format: int64
             * @description Unfinished messages at the last look in or before this step.
             * @example 60
             */
            lag: number;
            /**
             * Format: int64
             * @description Messages that entered a queue. A delayed or half message counts when it becomes readable.
             * @example 1200
             */
            messagesIn: number;
            /**
             * Format: int64
             * @description Deliveries by receive, pull, stream or webhook, each group's and each retry's counted.
             * @example 1140
             */
            messagesOut: number;
            /**
             * Format: double
             * @example 19
             */
            outPerSecond: number;
        };
        /** @description Tells the caller who they are and what they may do. */
        Identity: {
            /**
             * @description While it is off, everyone is an admin.
             * @example true
             */
            accessControl: boolean;
            /** @description Absent when access control is off. */
            account?: components["schemas"]["Account"];
            /**
             * @description The caller's address, as the address lists see it.
             * @example 10.0.0.7
             */
            address: string;
            /**
             * @description Whether the caller may use the admin routes.
             * @example false
             */
            admin: boolean;
            /**
             * @description What the caller may do with the group in the query.
             * @example SUB
             */
            groupPerm?: components["schemas"]["Permission"];
            /**
             * @description What the caller may do with the topic in the query.
             * @example PUB
             */
            topicPerm?: components["schemas"]["Permission"];
        };
        /** @description A key and its value. */
        KVEntry: {
            /** @example orders */
            key: string;
            /** @example broker-a:8;broker-b:8 */
            value: string;
        };
        /** @description A namespace's entries, by key. */
        KVList: {
            entries: components["schemas"]["KVEntry"][];
            /** @description Pass it as cursor to get the next page. Absent on the last page. */
            nextCursor?: string;
        };
        /** @description The value to keep under a key. */
        KVValue: {
            /** @example broker-a:8;broker-b:8 */
            value: string;
        };
        /** @description The load of one class of requests. */
        LaneStatus: {
            /**
             * Format: int64
             * @description The size of the request bodies that it holds.
             * @example 13000
             */
            bytes: number;
            /**
             * @example send
             * @enum {string}
             */
            lane: "send" | "pull" | "reply" | "query" | "admin" | "client" | "heartbeat" | "transaction" | "consumer";
            /**
             * Format: int64
             * @description Answers of 429 since the start.
             * @example 0
             */
            refused: number;
            /** @example 1 */
            running: number;
            /**
             * @description Uploading, queued, or waiting for a commit or a message.
             * @example 12
             */
            waiting: number;
        };
        /** @description Asks for queue locks, or gives them up. */
        LockRequest: {
            /** @example billing-1 */
            clientId: string;
            queues: components["schemas"]["MessageQueue"][];
        };
        /** @description Lists the queues that were locked, or unlocked. */
        LockResult: {
            /**
             * Format: date-time
             * @description When the locks lapse unless they are asked for again. Absent after an unlock.
             * @example 2026-01-31T09:00:00.000Z
             */
            expiresAt?: string;
            /** @description The brokers that could not be asked, whose share is missing from this answer. Absent when it is whole. */
            missingBrokers?: string[];
            queues: components["schemas"]["MessageQueue"][];
        };
        /** @description The extent of a commit log. Positions are bytes from its beginning. */
        LogStatus: {
            /**
             * Format: date-time
             * @description Absent until this process has taken a checkpoint.
             * @example 2026-01-31T09:00:00.000Z
             */
            checkpointAt?: string;
            /**
             * Format: int64
             * @example 56000000
             */
            endPosition: number;
            /**
             * Format: int64
             * @description All before it has expired.
             * @example 0
             */
            firstPosition: number;
            /**
             * @description Queues that have been written to, the broker's own included.
             * @example 48
             */
            queues: number;
            /**
             * Format: int64
             * @description Written and not yet applied to the queues.
             * @example 0
             */
            undispatchedBytes: number;
        };
        /** @description All of a group's live clients. */
        MemberList: {
            /**
             * @description Sorted, as queue allocation takes them.
             * @example [
             *       "billing-1",
             *       "billing-2"
             *     ]
             */
            clientIds: string[];
        };
        /** @description A client's part in one group. */
        Membership: {
            /**
             * @description How the queues are shared. The default is average.
             * @enum {string}
             */
            allocation?: "average" | "roundRobin" | "consistentHash";
            /** @description Each client gets every queue and keeps its own offsets. */
            broadcast?: boolean;
            /** @example billing */
            name: string;
            subscriptions: components["schemas"]["TopicFilter"][];
        };
        /** @description A message as it is read back. */
        Message: {
            /** @description In a retry or dead-letter topic: the deliveries that failed. */
            attempts?: number;
            /** @description Any JSON value, null included. It is never re-encoded. A message has either this or bodyBase64. */
            body?: unknown;
            /**
             * @description The body as bytes, in base64.
             * @example AAEC
             */
            bodyBase64?: string;
            /** @example broker-a */
            broker: string;
            /**
             * @description The Content-Type of a raw send.
             * @example text/plain
             */
            contentType?: string;
            /**
             * Format: date-time
             * @description When a delayed message is, or was, due.
             * @example 2026-01-31T09:00:00.000Z
             */
            deliverAt?: string;
            /**
             * @description Stays the same through delay, retry and dead letter.
             * @example AQhicm9rZXItYQcCBQ
             */
            id: string;
            /**
             * @description A repeat with this key within the topic's window stores nothing and returns the first result.
             * @example order-1-paid
             */
            idempotencyKey?: string;
            /**
             * @description Strings to look the message up by.
             * @example [
             *       "order-1"
             *     ]
             */
            keys?: string[];
            /** @description The message's queue in originTopic. */
            originQueueId?: number;
            /**
             * Format: int64
             * @description The message's offset in originTopic.
             */
            originQueueOffset?: number;
            /** @description In a retry or dead-letter topic: the topic from which the message was consumed. */
            originTopic?: string;
            /** @description Set on a message that was sent in a transaction. */
            producerGroup?: string;
            /** @description What SQL filters read. In a send, numbers and booleans are taken as their text. */
            properties?: {
                [key: string]: string;
            };
            /**
             * Format: date-time
             * @description When the message entered its queue, if that was after storedAt.
             * @example 2026-01-31T09:00:00.000Z
             */
            queuedAt?: string;
            /** @example 2 */
            queueId: number;
            /**
             * Format: int64
             * @description Absent while the message is delayed or its transaction undecided.
             * @example 5
             */
            queueOffset?: number;
            /** @description Why the last delivery failed. */
            reason?: string;
            /** @description Set on a request: answer it with POST /v1/replies/{replyTo}. */
            replyTo?: string;
            /**
             * @description Messages with the same key go to the same queue.
             * @example customer-7
             */
            shardingKey?: string;
            /**
             * Format: date-time
             * @description When the broker took the message.
             * @example 2026-01-31T09:00:00.000Z
             */
            storedAt: string;
            /**
             * @description What subscriptions filter by: any text without ||.
             * @example paid
             */
            tag?: string;
            /** @example orders */
            topic: string;
        };
        /** @description What a sender gives and a reader gets back. */
        MessageContent: {
            /** @description Any JSON value, null included. It is never re-encoded. A message has either this or bodyBase64. */
            body?: unknown;
            /**
             * @description The body as bytes, in base64.
             * @example AAEC
             */
            bodyBase64?: string;
            /**
             * @description A repeat with this key within the topic's window stores nothing and returns the first result.
             * @example order-1-paid
             */
            idempotencyKey?: string;
            /**
             * @description Strings to look the message up by.
             * @example [
             *       "order-1"
             *     ]
             */
            keys?: string[];
            /** @description What SQL filters read. In a send, numbers and booleans are taken as their text. */
            properties?: {
                [key: string]: string;
            };
            /**
             * @description Messages with the same key go to the same queue.
             * @example customer-7
             */
            shardingKey?: string;
            /**
             * @description What subscriptions filter by: any text without ||.
             * @example paid
             */
            tag?: string;
        };
        /** @description A message and what has become of it. */
        MessageDetail: {
            /** @description In a retry or dead-letter topic: the deliveries that failed. */
            attempts?: number;
            /** @description Any JSON value, null included. It is never re-encoded. A message has either this or bodyBase64. */
            body?: unknown;
            /**
             * @description The body as bytes, in base64.
             * @example AAEC
             */
            bodyBase64?: string;
            /** @example broker-a */
            broker: string;
            /**
             * @description The Content-Type of a raw send.
             * @example text/plain
             */
            contentType?: string;
            /**
             * Format: date-time
             * @description When a delayed message is, or was, due.
             * @example 2026-01-31T09:00:00.000Z
             */
            deliverAt?: string;
            /**
             * @description Stays the same through delay, retry and dead letter.
             * @example AQhicm9rZXItYQcCBQ
             */
            id: string;
            /**
             * @description A repeat with this key within the topic's window stores nothing and returns the first result.
             * @example order-1-paid
             */
            idempotencyKey?: string;
            /**
             * @description Strings to look the message up by.
             * @example [
             *       "order-1"
             *     ]
             */
            keys?: string[];
            /** @description The message's queue in originTopic. */
            originQueueId?: number;
            /**
             * Format: int64
             * @description The message's offset in originTopic.
             */
            originQueueOffset?: number;
            /** @description In a retry or dead-letter topic: the topic from which the message was consumed. */
            originTopic?: string;
            /** @description Set on a message that was sent in a transaction. */
            producerGroup?: string;
            /** @description What SQL filters read. In a send, numbers and booleans are taken as their text. */
            properties?: {
                [key: string]: string;
            };
            /**
             * Format: date-time
             * @description When the message entered its queue, if that was after storedAt.
             * @example 2026-01-31T09:00:00.000Z
             */
            queuedAt?: string;
            /** @example 2 */
            queueId: number;
            /**
             * Format: int64
             * @description Absent while the message is delayed or its transaction undecided.
             * @example 5
             */
            queueOffset?: number;
            /** @description Why the last delivery failed. */
            reason?: string;
            /** @description Set on a request: answer it with POST /v1/replies/{replyTo}. */
            replyTo?: string;
            /**
             * @description Messages with the same key go to the same queue.
             * @example customer-7
             */
            shardingKey?: string;
            /**
             * @description Only an available message is in a queue.
             * @example available
             * @enum {string}
             */
            state: "scheduled" | "cancelled" | "prepared" | "parked" | "rolledBack" | "available";
            /**
             * Format: date-time
             * @description When the broker took the message.
             * @example 2026-01-31T09:00:00.000Z
             */
            storedAt: string;
            /**
             * @description What subscriptions filter by: any text without ||.
             * @example paid
             */
            tag?: string;
            /** @example orders */
            topic: string;
        };
        /** @description A page of messages. */
        MessageList: {
            messages: components["schemas"]["Message"][];
            /** @description The brokers that could not be asked, whose share is missing from this answer. Absent when it is whole. */
            missingBrokers?: string[];
            /** @description Pass it as cursor to get the next page. Absent on the last page. */
            nextCursor?: string;
        };
        /** @description Names one queue. */
        MessageQueue: {
            /**
             * @description May be left out of a request when the topic lives on one broker.
             * @example broker-a
             */
            broker?: string;
            /** @example 0 */
            queueId?: number;
            /** @example orders */
            topic: string;
        };
        /** @description Hands received messages back. It takes at most one of delayMs, dead and release. */
        NackRequest: {
            /** @description Make dead letters of them now. */
            dead?: boolean;
            /**
             * Format: int64
             * @description The wait before the next attempt, in place of the group's back-off.
             * @example 5000
             */
            delayMs?: number;
            /**
             * @description Shown with the pending message, in its trace and on its dead letter. The first 1,024 bytes are kept.
             * @example the card was declined
             */
            reason?: string;
            /**
             * @example [
             *       "Awhicm9rZXItYQkEBQEAkx4"
             *     ]
             */
            receipts: string[];
            /** @description Make them ready at once, at no cost of an attempt. */
            release?: boolean;
        };
        /** @description A position in a queue. */
        Offset: {
            /**
             * Format: int64
             * @example 32
             */
            offset: number;
        };
        /** @description A page of pending messages, oldest first. */
        PendingList: {
            messages: components["schemas"]["PendingMessage"][];
            /** @description The brokers that could not be asked, whose share is missing from this answer. Absent when it is whole. */
            missingBrokers?: string[];
            /** @description Pass it as cursor to get the next page. Absent on the last page. */
            nextCursor?: string;
        };
        /** @description A message that was delivered and is not finished. */
        PendingMessage: {
            /**
             * @description The deliveries so far.
             * @example 1
             */
            attempt: number;
            /** @example broker-a */
            broker: string;
            /**
             * @description Who received it last, if the receive named a consumer.
             * @example worker-3
             */
            consumer?: string;
            /** @example AQhicm9rZXItYQcCBQ */
            id: string;
            /**
             * Format: date-time
             * @description Set while it is in flight.
             * @example 2026-01-31T09:00:00.000Z
             */
            leaseExpiresAt?: string;
            /** @example 2 */
            queueId: number;
            /**
             * Format: int64
             * @example 5
             */
            queueOffset: number;
            /** @description Why the last attempt failed. */
            reason?: string;
            /**
             * @description Acks or nacks the message until it is handed out again.
             * @example Awhicm9rZXItYQkEBQEAkx4
             */
            receipt: string;
            /**
             * Format: date-time
             * @description Set while it is retrying: when it is, or became, ready.
             * @example 2026-01-31T09:00:00.000Z
             */
            retryAt?: string;
            /** @example customer-7 */
            shardingKey?: string;
            /**
             * @description A blocking message is a dead letter that keeps its key, under "onExhausted":"block".
             * @example inFlight
             * @enum {string}
             */
            state: "inFlight" | "retrying" | "blocking";
            /**
             * Format: date-time
             * @description When the message entered its queue.
             * @example 2026-01-31T09:00:00.000Z
             */
            storedAt: string;
            /** @example paid */
            tag?: string;
            /** @example orders */
            topic: string;
        };
        /** @enum {string} */
        Permission: "DENY" | "PUB" | "SUB" | "PUB|SUB";
        /** @description An RFC 9457 problem, the body of every answer with a status of 400 or more. */
        Problem: {
            /**
             * @description The stable name of the error, for programs.
             * @example TOPIC_NOT_EXIST
             */
            code: components["schemas"]["ProblemCode"];
            /**
             * @description What was wrong and what to do about it.
             * @example topic "orders" does not exist; create it with PUT /v1/topics/orders
             */
            detail: string;
            /** @description Set on the 403 of a paused group, which passes when the group is resumed. */
            groupPaused?: boolean;
            /** @description The id of the message concerned, such as a request that got no reply. */
            id?: string;
            /** @description The index of the message that made a batch fail. */
            index?: number;
            /**
             * @description RocketMQ's response code for the same condition.
             * @example 17
             */
            responseCode: number;
            /** @description What became of each message of a batch that failed on some of its brokers. */
            results?: components["schemas"]["BatchOutcome"][];
            /**
             * @description Whether the same request may succeed later. After a 504, repeat it with the same idempotency key.
             * @example false
             */
            retriable: boolean;
            /**
             * @description The HTTP status.
             * @example 404
             */
            status: number;
            /**
             * @description A fixed phrase for the code.
             * @example Topic does not exist
             */
            title: string;
        };
        /** @enum {string} */
        ProblemCode: "INVALID_PARAMETER" | "MALFORMED_REQUEST" | "MESSAGE_ILLEGAL" | "SUBSCRIPTION_PARSE_FAILED" | "UNAUTHENTICATED" | "NO_PERMISSION" | "PATH_NOT_FOUND" | "QUERY_NOT_FOUND" | "TOPIC_NOT_EXIST" | "QUEUE_NOT_EXIST" | "SUBSCRIPTION_GROUP_NOT_EXIST" | "SUBSCRIPTION_NOT_EXIST" | "MESSAGE_NOT_FOUND" | "BROKER_NOT_EXIST" | "CONSUMER_NOT_ONLINE" | "ACCOUNT_NOT_EXIST" | "METHOD_NOT_ALLOWED" | "REQUEST_TIMEOUT" | "ILLEGAL_OPERATION" | "IDEMPOTENCY_CONFLICT" | "SUBSCRIPTION_CONFLICT" | "RECEIPT_INVALID" | "RECEIPT_EXPIRED" | "WRONG_BROKER" | "MESSAGE_TOO_LARGE" | "REQUEST_TOO_LARGE" | "UNSUPPORTED_ENCODING" | "SYSTEM_BUSY" | "SYSTEM_ERROR" | "DATA_DAMAGED" | "SERVICE_NOT_AVAILABLE" | "MASTER_NOT_AVAILABLE" | "NOT_MASTER" | "OUTCOME_UNKNOWN" | "REPLY_TIMEOUT" | "CONSUMER_TIMEOUT" | "DISK_FULL";
        /** @description A stretch of one queue. */
        PullResult: {
            /**
             * Format: int64
             * @description The offset that the next message will get.
             * @example 500
             */
            maxOffset: number;
            messages: components["schemas"]["Message"][];
            /**
             * Format: int64
             * @description The queue's first offset.
             * @example 0
             */
            minOffset: number;
            /**
             * Format: int64
             * @description Where to pull next, whatever the status.
             * @example 32
             */
            nextOffset: number;
            /**
             * @example FOUND
             * @enum {string}
             */
            status: "FOUND" | "NO_NEW_MSG" | "NO_MATCHED_MSG" | "OFFSET_ILLEGAL";
            /**
             * Format: int64
             * @description The replica to name as brokerId in the next pull; 0 is the master.
             * @example 0
             */
            suggestWhichBrokerId: number;
        };
        /** @description A topic's queues on one broker. */
        QueueData: {
            /** @example broker-a */
            brokerName: string;
            /**
             * @description Read 4, write 2, inherit 1.
             * @example 6
             */
            perm: number;
            /** @example 4 */
            readQueueNums: number;
            /** @example 0 */
            topicSysFlag: number;
            /** @example 4 */
            writeQueueNums: number;
        };
        /** @description A message's entry in a consume queue. */
        QueueEntry: {
            /**
             * Format: int64
             * @example 17
             */
            offset: number;
            /**
             * Format: int64
             * @description Where the message lies in the commit log, in bytes from its beginning.
             * @example 18432
             */
            position: number;
            /**
             * Format: int64
             * @example 1075
             */
            sizeBytes: number;
            /**
             * Format: date-time
             * @example 2026-01-31T09:00:00.000Z
             */
            storedAt: string;
            /**
             * Format: int64
             * @description 0 for a message without a tag.
             * @example 2864434397
             */
            tagHash: number;
        };
        /** @description A stretch of a consume queue. */
        QueueEntryList: {
            entries: components["schemas"]["QueueEntry"][];
            /**
             * Format: int64
             * @example 500
             */
            maxOffset: number;
            /**
             * Format: int64
             * @example 0
             */
            minOffset: number;
            /**
             * Format: int64
             * @example 18
             */
            nextOffset: number;
        };
        /** @description A group's position in one queue. */
        QueueLag: {
            /** @example broker-a */
            broker: string;
            /**
             * Format: int64
             * @description Everything before this offset is finished.
             * @example 470
             */
            committedOffset: number;
            /**
             * Format: int64
             * @example 30
             */
            lag: number;
            /**
             * Format: int64
             * @description The offset that the next message will get.
             * @example 500
             */
            maxOffset: number;
            /** @example 2 */
            queueId: number;
            /** @example orders */
            topic: string;
        };
        /** @description The extent of one queue. */
        QueueStats: {
            /** @example broker-a */
            broker: string;
            /**
             * Format: int64
             * @description The offset that the next message will get.
             * @example 500
             */
            maxOffset: number;
            /**
             * Format: int64
             * @description The offset of the oldest message still kept.
             * @example 0
             */
            minOffset: number;
            /**
             * Format: date-time
             * @description When the newest message was stored. Absent if the queue is empty.
             * @example 2026-01-31T09:00:00.000Z
             */
            newestAt?: string;
            /**
             * Format: date-time
             * @description When the oldest message was stored. Absent if the queue is empty.
             * @example 2026-01-31T09:00:00.000Z
             */
            oldestAt?: string;
            /** @example 2 */
            queueId: number;
        };
        /** @description A group's place in time in one queue. */
        QueueTimeSpan: {
            /** @example broker-a */
            broker: string;
            /**
             * Format: date-time
             * @description When the message before the committed offset was stored. Absent if there is none.
             * @example 2026-01-31T09:00:00.000Z
             */
            lastConsumedAt?: string;
            /**
             * Format: int64
             * @description The offset that the next message will get.
             * @example 500
             */
            maxOffset: number;
            /**
             * Format: int64
             * @description The offset of the oldest message still kept.
             * @example 0
             */
            minOffset: number;
            /**
             * Format: date-time
             * @description When the newest message was stored. Absent if the queue is empty.
             * @example 2026-01-31T09:00:00.000Z
             */
            newestAt?: string;
            /**
             * Format: int64
             * @description The age of the message at the committed offset; 0 if the group has caught up.
             * @example 4200
             */
            oldestAgeMs: number;
            /**
             * Format: date-time
             * @description When the oldest message was stored. Absent if the queue is empty.
             * @example 2026-01-31T09:00:00.000Z
             */
            oldestAt?: string;
            /** @example 2 */
            queueId: number;
        };
        /** @description Says what an ack, nack or extend did with one receipt. */
        ReceiptResult: {
            /** @description Why it failed: RECEIPT_EXPIRED, RECEIPT_INVALID, or the error of a broker that did not answer. */
            code?: components["schemas"]["ProblemCode"];
            /**
             * Format: date-time
             * @description After an extend: when the lease now ends.
             * @example 2026-01-31T09:00:00.000Z
             */
            leaseExpiresAt?: string;
            /** @example true */
            ok: boolean;
            /** @example Awhicm9rZXItYQkEBQEAkx4 */
            receipt: string;
        };
        /** @description Has a result for each receipt, in the request's order. */
        ReceiptResults: {
            results: components["schemas"]["ReceiptResult"][];
        };
        /** @description A message that is leased to its receiver. */
        ReceivedMessage: {
            /**
             * @description Counts the deliveries to this group, from 1.
             * @example 1
             */
            attempt: number;
            /** @description In a retry or dead-letter topic: the deliveries that failed. */
            attempts?: number;
            /** @description Any JSON value, null included. It is never re-encoded. A message has either this or bodyBase64. */
            body?: unknown;
            /**
             * @description The body as bytes, in base64.
             * @example AAEC
             */
            bodyBase64?: string;
            /** @example broker-a */
            broker: string;
            /**
             * @description The Content-Type of a raw send.
             * @example text/plain
             */
            contentType?: string;
            /**
             * Format: date-time
             * @description When a delayed message is, or was, due.
             * @example 2026-01-31T09:00:00.000Z
             */
            deliverAt?: string;
            /**
             * @description Stays the same through delay, retry and dead letter.
             * @example AQhicm9rZXItYQcCBQ
             */
            id: string;
            /**
             * @description A repeat with this key within the topic's window stores nothing and returns the first result.
             * @example order-1-paid
             */
            idempotencyKey?: string;
            /**
             * @description Strings to look the message up by.
             * @example [
             *       "order-1"
             *     ]
             */
            keys?: string[];
            /**
             * Format: date-time
             * @description Without an ack, the message is ready again from then on.
             * @example 2026-01-31T09:00:00.000Z
             */
            leaseExpiresAt: string;
            /** @description The message's queue in originTopic. */
            originQueueId?: number;
            /**
             * Format: int64
             * @description The message's offset in originTopic.
             */
            originQueueOffset?: number;
            /** @description In a retry or dead-letter topic: the topic from which the message was consumed. */
            originTopic?: string;
            /** @description Set on a message that was sent in a transaction. */
            producerGroup?: string;
            /** @description What SQL filters read. In a send, numbers and booleans are taken as their text. */
            properties?: {
                [key: string]: string;
            };
            /**
             * Format: date-time
             * @description When the message entered its queue, if that was after storedAt.
             * @example 2026-01-31T09:00:00.000Z
             */
            queuedAt?: string;
            /** @example 2 */
            queueId: number;
            /**
             * Format: int64
             * @description Absent while the message is delayed or its transaction undecided.
             * @example 5
             */
            queueOffset?: number;
            /** @description Why the last delivery failed. */
            reason?: string;
            /**
             * @description Acks, nacks or extends this delivery, on any node.
             * @example Awhicm9rZXItYQkEBQEAkx4
             */
            receipt: string;
            /** @description Set on a request: answer it with POST /v1/replies/{replyTo}. */
            replyTo?: string;
            /**
             * @description Messages with the same key go to the same queue.
             * @example customer-7
             */
            shardingKey?: string;
            /**
             * Format: date-time
             * @description When the broker took the message.
             * @example 2026-01-31T09:00:00.000Z
             */
            storedAt: string;
            /**
             * @description What subscriptions filter by: any text without ||.
             * @example paid
             */
            tag?: string;
            /** @example orders */
            topic: string;
        };
        /** @description What one receive took, oldest first. */
        ReceiveResult: {
            messages: components["schemas"]["ReceivedMessage"][];
            /** @description The brokers that could not be asked, whose share is missing from this answer. Absent when it is whole. */
            missingBrokers?: string[];
        };
        /** @description A name server's answer to a registration. */
        RegistrationResult: {
            /**
             * Format: int64
             * @description The id under which the replica is listed: 0 if it is accepted as the master.
             * @example 0
             */
            brokerId: number;
            /**
             * @description The address of the broker's master, if it has one.
             * @example http://127.0.0.1:10911
             */
            masterAddress?: string;
        };
        /** @description A member of a broker's replica set. */
        Replica: {
            /** @example http://127.0.0.1:10912 */
            address: string;
            /** @example 2 */
            id: number;
            /** @description How far it has got. Only the master knows. */
            progress?: components["schemas"]["ReplicaProgress"];
            /** @description Whether it is a learner that gets a vote once it has caught up. */
            promoting?: boolean;
            /**
             * @description A follower votes and a learner does not.
             * @example follower
             * @enum {string}
             */
            role: "master" | "follower" | "learner";
        };
        /** @description How far a replica has copied the master's log. */
        ReplicaProgress: {
            /** @description Whether it answers the master. */
            online: boolean;
            /**
             * Format: int64
             * @description How many committed log entries it lacks.
             * @example 0
             */
            replicationLag: number;
            /**
             * Format: int64
             * @description The size of those entries.
             * @example 0
             */
            replicationLagBytes: number;
        };
        /** @description A replica as its master sees it. */
        ReplicaReport: {
            /** @example http://127.0.0.1:10912 */
            address?: string;
            /**
             * Format: int64
             * @example 2
             */
            id?: number;
            /** @description Whether the replica copies the log without voting. */
            learner?: boolean;
            /**
             * Format: int64
             * @description How many committed log entries it lacks.
             */
            replicationLag?: number;
        };
        /** @description A broker's replicas, as one of them sees them. */
        ReplicaSet: {
            /**
             * Format: int64
             * @description The last log entry that the reporting replica has applied.
             * @example 1042
             */
            appliedIndex: number;
            /** @example broker-a */
            broker: string;
            /**
             * Format: int64
             * @description The last log entry known to be on a majority.
             * @example 1042
             */
            commitIndex: number;
            /**
             * @description The master's replica id. Absent while there is none.
             * @example 1
             */
            masterId?: number;
            /** @description The members, by id. */
            replicas: components["schemas"]["Replica"][];
            /**
             * @description The replica that gives this answer.
             * @example 1
             */
            reportedBy: number;
            /**
             * Format: int64
             * @description The election term.
             * @example 2
             */
            term: number;
            /**
             * @description Why the reporting replica is not ready.
             * @example waiting for a majority of the replicas to elect a master
             */
            waitingFor?: string;
        };
        /** @description The answer to a request. Where it was stored is absent unless storeReplyMessageEnable is on. */
        Reply: {
            /** @description Any JSON value, null included. It is never re-encoded. A message has either this or bodyBase64. */
            body?: unknown;
            /**
             * @description The body as bytes, in base64.
             * @example AAEC
             */
            bodyBase64?: string;
            /** @description The broker that stored the reply. */
            broker?: string;
            /** @description The id of the stored reply. */
            id?: string;
            /**
             * @description A repeat with this key within the topic's window stores nothing and returns the first result.
             * @example order-1-paid
             */
            idempotencyKey?: string;
            /**
             * @description Strings to look the message up by.
             * @example [
             *       "order-1"
             *     ]
             */
            keys?: string[];
            /** @description What SQL filters read. In a send, numbers and booleans are taken as their text. */
            properties?: {
                [key: string]: string;
            };
            /** @description The queue that the reply was stored in. */
            queueId?: number;
            /**
             * Format: int64
             * @description The stored reply's place in its queue.
             */
            queueOffset?: number;
            /**
             * @description The id of the request.
             * @example AQhicm9rZXItYQcCBQ
             */
            requestMessageId: string;
            /**
             * @description Messages with the same key go to the same queue.
             * @example customer-7
             */
            shardingKey?: string;
            /**
             * Format: date-time
             * @example 2026-01-31T09:00:00.000Z
             */
            storedAt?: string;
            /**
             * @description What subscriptions filter by: any text without ||.
             * @example paid
             */
            tag?: string;
            /** @example DefaultCluster_REPLY_TOPIC */
            topic?: string;
        };
        /** @description Says that a reply was handed to the asker. */
        ReplyResult: {
            /** @description The id of the stored reply, if storeReplyMessageEnable is on. */
            id?: string;
            /**
             * @description The id of the request.
             * @example AQhicm9rZXItYQcCBQ
             */
            requestMessageId: string;
        };
        /** @description Moves a group's position in a topic. */
        ResetRequest: {
            /** @description Give the figures and change nothing. */
            dryRun?: boolean;
            /**
             * @description earliest, latest or a time.
             * @example earliest
             */
            to: string;
        };
        /** @description Counts the messages that the subscription's filter accepts. */
        ResetResult: {
            /** @description The figures come from a sample of a large filtered backlog. */
            estimated?: boolean;
            /**
             * Format: int64
             * @description Finished messages that will be delivered again.
             * @example 120
             */
            replayed: number;
            /**
             * Format: int64
             * @description Unfinished messages that will not be delivered.
             * @example 0
             */
            skipped: number;
        };
        /** @description The topics for which a name server has a route. */
        RoutedTopicList: {
            /** @description Pass it as cursor to get the next page. Absent on the last page. */
            nextCursor?: string;
            /**
             * @example [
             *       "orders"
             *     ]
             */
            topics: string[];
        };
        /** @description What the process uses. */
        RuntimeStatus: {
            /** @example 40 */
            goroutines: number;
            /**
             * Format: int64
             * @description Objects on the heap, those not yet collected included.
             * @example 8000000
             */
            heapBytes: number;
        };
        /** @description Reports that a pulled message failed. */
        SendBackRequest: {
            /** @description Make a dead letter of it now. */
            dead?: boolean;
            /**
             * Format: int64
             * @description The wait before it appears in the group's retry topic, in place of the group's back-off.
             * @example 5000
             */
            delayMs?: number;
            /**
             * Format: int64
             * @description The message's offset in the queue.
             * @example 5
             */
            offset: number;
            /**
             * @description Shown on the retry and the dead letter. The first 1,024 bytes are kept.
             * @example the card was declined
             */
            reason?: string;
        };
        /** @description Says what became of a message that was sent back. */
        SendBackResult: {
            /**
             * @description The deliveries that have failed, this one included.
             * @example 1
             */
            attempts: number;
            /** @example AQhicm9rZXItYQcCBQ */
            id: string;
            /**
             * @example retrying
             * @enum {string}
             */
            outcome: "retrying" | "deadLetter" | "dropped";
            /**
             * Format: date-time
             * @description When a retrying message appears in the group's retry topic.
             * @example 2026-01-31T09:00:00.000Z
             */
            retryAt?: string;
        };
        /** @description A message to send. */
        SendRequest: {
            /** @description Any JSON value, null included. It is never re-encoded. A message has either this or bodyBase64. */
            body?: unknown;
            /**
             * @description The body as bytes, in base64.
             * @example AAEC
             */
            bodyBase64?: string;
            /** @description Deliver after the delay of this level, from 1 (1 s) to 18 (2 h). 0 means now. */
            delayLevel?: number;
            /**
             * Format: int64
             * @description Deliver after this long.
             */
            delayMs?: number;
            /**
             * Format: date-time
             * @description Deliver at this time; a past time means now.
             * @example 2026-01-31T09:00:00.000Z
             */
            deliverAt?: string;
            /**
             * @description A repeat with this key within the topic's window stores nothing and returns the first result.
             * @example order-1-paid
             */
            idempotencyKey?: string;
            /**
             * @description Strings to look the message up by.
             * @example [
             *       "order-1"
             *     ]
             */
            keys?: string[];
            /** @description What SQL filters read. In a send, numbers and booleans are taken as their text. */
            properties?: {
                [key: string]: string;
            };
            /** @description The queue to send to, in place of a shardingKey. */
            queueId?: number;
            /**
             * @description Messages with the same key go to the same queue.
             * @example customer-7
             */
            shardingKey?: string;
            /**
             * @description What subscriptions filter by: any text without ||.
             * @example paid
             */
            tag?: string;
        };
        /** @description Says where a message was stored. */
        SendResult: {
            /** @example broker-a */
            broker: string;
            /**
             * Format: date-time
             * @description When a delayed message is, or was, due.
             * @example 2026-01-31T09:00:00.000Z
             */
            deliverAt?: string;
            /** @description The idempotency key was seen before: nothing was stored, and this is the first result. */
            duplicate?: boolean;
            /**
             * @description Stays the same through delay, retry and dead letter.
             * @example AQhicm9rZXItYQcCBQ
             */
            id: string;
            /** @example 2 */
            queueId: number;
            /**
             * Format: int64
             * @description Absent while the message is delayed or its transaction undecided.
             * @example 5
             */
            queueOffset?: number;
            /**
             * Format: date-time
             * @description When the broker took the message.
             * @example 2026-01-31T09:00:00.000Z
             */
            storedAt: string;
            /** @example orders */
            topic: string;
        };
        /** @description One setting of a running process. */
        Setting: {
            /**
             * @description The range or the choices, in words.
             * @example 1h to 3650d
             */
            accepts?: string;
            /**
             * @description The group of settings that it belongs to.
             * @example Storage
             */
            area: string;
            /** @example 72 */
            default: string;
            /** @example How long messages are kept, read or not. */
            help: string;
            /** @example fileReservedTime */
            key: string;
            /**
             * @description Whether the API may change it.
             * @example true
             */
            live: boolean;
            /** @example false */
            secret: boolean;
            /**
             * @description Where the value came from.
             * @example api
             * @enum {string}
             */
            source: "default" | "file" | "environment" | "flag" | "api";
            /**
             * @description The kind of value; for a size or duration, the unit of a bare number.
             * @example hours
             * @enum {string}
             */
            type: "boolean" | "integer" | "bytes" | "milliseconds" | "seconds" | "hours" | "enum" | "text" | "list";
            /**
             * @description The value in force, as a settings file would spell it. A secret that is set reads (hidden).
             * @example 168
             */
            value: string;
        };
        /** @description The settings of one process, by key. */
        SettingList: {
            settings: components["schemas"]["Setting"][];
        };
        /** @description Changes settings, all or none. */
        SettingsChange: {
            /** @description New values by key, each a string, number or boolean. Settings left out keep their values. */
            settings: Record<string, unknown>;
        };
        /** @description Says which of a topic's messages a group receives, and how. */
        Subscription: {
            /** @example billing */
            group: string;
            /** @enum {string} */
            onExhausted: "deadLetter" | "block";
            /** @description One message per sharding key is out at a time, in send order. */
            ordered: boolean;
            /**
             * @description A SQL92 condition over properties and TAGS.
             * @example amount > 100
             */
            sql?: string;
            /**
             * Format: date-time
             * @description The time that startFrom was fixed as. Absent for earliest.
             * @example 2026-01-31T09:00:00.000Z
             */
            startAt?: string;
            /**
             * @description earliest, latest or a time, as asked for at creation.
             * @example earliest
             */
            startFrom: string;
            /**
             * @description Tags with || between them. With neither tag nor sql, all messages are received.
             * @example paid || refunded
             */
            tag?: string;
            /** @example orders */
            topic: string;
            webhook?: components["schemas"]["Webhook"];
        };
        /** @description Creates a subscription or changes the fields that it gives. */
        SubscriptionChange: {
            /**
             * @description Accepted so that a subscription can be put back as it was read. It must match the path.
             * @example billing
             */
            group?: string;
            /** @enum {string} */
            onExhausted?: "deadLetter" | "block";
            /** @description At creation the default is the topic's order. */
            ordered?: boolean;
            /** @description An SQL92 filter over properties and TAGS, instead of tag. */
            sql?: string;
            /**
             * Format: date-time
             * @description Accepted so that a subscription can be put back as it was read. At creation it overrides startFrom.
             * @example 2026-01-31T09:00:00.000Z
             */
            startAt?: string;
            /**
             * @description earliest, latest or a time. It counts only at creation.
             * @example earliest
             */
            startFrom?: string;
            /**
             * @description Tags with || between them; * clears either kind of filter.
             * @example paid || refunded
             */
            tag?: string;
            /**
             * @description Accepted so that a subscription can be put back as it was read. It must match the path.
             * @example orders
             */
            topic?: string;
            webhook?: components["schemas"]["WebhookChange"];
        };
        /** @description A group's lag in one topic. */
        SubscriptionLag: {
            /**
             * Format: int64
             * @description Keys of an ordered subscription that are held up: by a retry, by a dead letter, or with later messages known to wait.
             * @example 0
             */
            blockedKeys: number;
            /**
             * Format: int64
             * @example 0
             */
            deadLetters: number;
            /**
             * Format: int64
             * @description Failed messages that were dropped because retryQueueNums is 0.
             * @example 0
             */
            dropped: number;
            /** @description The lag of a large filtered backlog was sampled. */
            estimated: boolean;
            /**
             * Format: int64
             * @description Messages that passed retention before the group finished them.
             * @example 0
             */
            expiredUnread: number;
            /**
             * Format: int64
             * @description Messages under a lease.
             * @example 10
             */
            inFlight: number;
            /**
             * Format: int64
             * @description The unfinished messages that the filter accepts, in-flight and retrying ones included.
             * @example 120
             */
            lag: number;
            /**
             * Format: date-time
             * @description When a receive last asked. Absent if none has.
             * @example 2026-01-31T09:00:00.000Z
             */
            lastReceiveAt?: string;
            /**
             * Format: int64
             * @description The age of the oldest unfinished message; 0 without lag.
             * @example 4200
             */
            oldestAgeMs: number;
            /**
             * Format: int64
             * @description Messages that failed and await another attempt.
             * @example 2
             */
            retrying: number;
            /** @example orders */
            topic: string;
            /** @description Set if the subscription has a webhook. */
            webhook?: components["schemas"]["WebhookHealth"];
        };
        /** @description A page of subscriptions. */
        SubscriptionList: {
            /** @description Pass it as cursor to get the next page. Absent on the last page. */
            nextCursor?: string;
            subscriptions: components["schemas"]["Subscription"][];
        };
        /** @description A group's place in time in each queue of a topic. */
        TimeSpanList: {
            /** @description The brokers that could not be asked, whose share is missing from this answer. Absent when it is whole. */
            missingBrokers?: string[];
            queues: components["schemas"]["QueueTimeSpan"][];
        };
        /** @description A topic's settings and placement. */
        Topic: {
            /**
             * @description The brokers that hold its queues, sorted. On TBW102, none means all.
             * @example [
             *       "broker-a"
             *     ]
             */
            brokers: string[];
            /**
             * Format: int64
             * @description How long an idempotency key is remembered. Absent, the broker's setting applies.
             * @example 3600000
             */
            idempotencyWindowMs?: number;
            /** @example orders */
            name: string;
            /** @description New subscriptions are ordered unless they say otherwise. */
            order: boolean;
            /**
             * @description The sum of 4 (read), 2 (write) and 1 (inherit, on TBW102).
             * @example 6
             */
            perm: number;
            /**
             * @description Queues per broker that consumers read.
             * @example 16
             */
            readQueueNums: number;
            /** @description The template topic, or a group's retry or dead-letter topic. */
            system: boolean;
            /**
             * @description Kept for RocketMQ's tools; it has no effect.
             * @enum {string}
             */
            topicFilterType: "SINGLE_TAG" | "MULTI_TAG";
            /** @description Kept for RocketMQ's tools; it has no effect. */
            topicSysFlag: number;
            /**
             * @description Queues per broker that take new messages.
             * @example 16
             */
            writeQueueNums: number;
        };
        /** @description Creates a topic or changes the fields that it gives. */
        TopicChange: {
            /**
             * @description An empty list, like none at creation, means all brokers that are not drained.
             * @example [
             *       "broker-a"
             *     ]
             */
            brokers?: string[];
            /**
             * Format: int64
             * @description 0 goes back to the broker's setting.
             * @example 3600000
             */
            idempotencyWindowMs?: number;
            /**
             * @description Accepted so that a topic can be put back as it was read. It must match the path.
             * @example orders
             */
            name?: string;
            /** @description Whether new subscriptions are ordered. */
            order?: boolean;
            /**
             * @description The sum of 4 (read), 2 (write) and 1 (inherit, on TBW102).
             * @example 6
             */
            perm?: number;
            /** @example 16 */
            readQueueNums?: number;
            /** @description Accepted so that a topic can be put back as it was read. It cannot change. */
            system?: boolean;
            /** @enum {string} */
            topicFilterType?: "SINGLE_TAG" | "MULTI_TAG";
            /** @description Stored and returned as in RocketMQ; it has no effect. */
            topicSysFlag?: number;
            /** @example 16 */
            writeQueueNums?: number;
        };
        /** @description A topic, and the filter with which a client pulls it. */
        TopicFilter: {
            /** @description An SQL92 filter over properties and TAGS. */
            sql?: string;
            /** @example paid || refunded */
            tag?: string;
            /** @example orders */
            topic: string;
        };
        /** @description A group that consumes a topic. */
        TopicGroup: {
            /** @example billing */
            name: string;
            /** @description Absent if the group only pulls. */
            subscription?: components["schemas"]["Subscription"];
        };
        /** @description A page of a topic's groups, by name. */
        TopicGroupList: {
            groups: components["schemas"]["TopicGroup"][];
            /** @description Pass it as cursor to get the next page. Absent on the last page. */
            nextCursor?: string;
        };
        /** @description A page of topics, by name. */
        TopicList: {
            /** @description Pass it as cursor to get the next page. Absent on the last page. */
            nextCursor?: string;
            topics: components["schemas"]["Topic"][];
        };
        /** @description One topic of a broker. */
        TopicQueues: {
            /** @example 6 */
            perm?: number;
            /** @example 4 */
            readQueueNums?: number;
            /** @example orders */
            topic?: string;
            /** @description Stored and returned as in RocketMQ; it has no effect. */
            topicSysFlag?: number;
            /** @example 4 */
            writeQueueNums?: number;
        };
        /** @description Says where a topic's queues are. */
        TopicRoute: {
            brokerDatas: components["schemas"]["BrokerData"][];
            /** @description Filter servers by broker address. */
            filterServerTable: {
                [key: string]: string[];
            };
            /**
             * @description The topic's value in the KV namespace ORDER_TOPIC_CONFIG, under orderMessageEnable.
             * @example broker-a:8;broker-b:8
             */
            orderTopicConf?: string;
            queueDatas: components["schemas"]["QueueData"][];
        };
        /** @description The extent of a topic's queues. */
        TopicStats: {
            /**
             * Format: double
             * @description Over the last minute.
             * @example 20
             */
            inPerSecond: number;
            /**
             * Format: int64
             * @description Messages that the queues hold, read or not.
             * @example 2000
             */
            messages: number;
            /** @description The brokers that could not be asked, whose share is missing from this answer. Absent when it is whole. */
            missingBrokers?: string[];
            /**
             * Format: double
             * @description Over the last minute.
             * @example 19
             */
            outPerSecond: number;
            queues: components["schemas"]["QueueStats"][];
            /** @example orders */
            topic: string;
        };
        /** @description A topic's row in a list. */
        TopicSummary: {
            /**
             * Format: double
             * @description Over the last minute.
             * @example 20
             */
            inPerSecond: number;
            /**
             * Format: int64
             * @description The sum of its groups' lag.
             * @example 60
             */
            lag: number;
            /**
             * Format: int64
             * @description Messages that its queues hold, read or not.
             * @example 52000
             */
            messages: number;
            /** @example orders */
            name: string;
            /**
             * Format: double
             * @description Over the last minute.
             * @example 19
             */
            outPerSecond: number;
        };
        /** @description A page of topics. */
        TopicSummaryList: {
            /** @description The brokers that could not be asked, whose share is missing from this answer. Absent when it is whole. */
            missingBrokers?: string[];
            /** @description Pass it as cursor to get the next page. Absent on the last page. */
            nextCursor?: string;
            topics: components["schemas"]["TopicSummary"][];
            /**
             * @description How many match, on all pages.
             * @example 1
             */
            total: number;
        };
        /** @description All of a broker's topics. */
        TopicTable: {
            /**
             * Format: int64
             * @description CRC-32 (IEEE) of one line per topic: its five fields in order, joined by spaces.
             */
            checksum?: number;
            topics?: components["schemas"]["TopicQueues"][];
        };
        /** @description A message's history, for as far back as the log goes. */
        Trace: {
            /** @description Oldest first. */
            events: components["schemas"]["TraceEvent"][];
            /** @description The groups that consume the topic, by name. */
            groups: components["schemas"]["TraceGroup"][];
            /** @example AQhicm9rZXItYQcCBQ */
            id: string;
            /** @example orders */
            topic: string;
        };
        /** @description One thing that happened to a message. */
        TraceEvent: {
            /**
             * Format: date-time
             * @example 2026-01-31T09:00:00.000Z
             */
            at: string;
            /** @example 1 */
            attempt?: number;
            /** @example worker-3 */
            consumer?: string;
            /**
             * @description Absent for what happened before any group saw the message.
             * @example billing
             */
            group?: string;
            /** @example the card was declined */
            reason?: string;
            /**
             * @example delivered
             * @enum {string}
             */
            type: "stored" | "due" | "committed" | "delivered" | "extended" | "leaseExpired" | "released" | "nacked" | "acked" | "sentBack" | "dropped" | "deadLettered" | "redriven" | "discarded";
            /**
             * Format: date-time
             * @description The end of the lease or of the wait that the event began.
             * @example 2026-01-31T09:00:00.000Z
             */
            until?: string;
        };
        /** @description Where a message stands in one group now. */
        TraceGroup: {
            /** @example billing */
            group: string;
            /**
             * @example finished
             * @enum {string}
             */
            state: "waiting" | "inFlight" | "retrying" | "deadLetter" | "finished" | "filteredOut";
        };
        /** @description Counts messages over a span of time. */
        Traffic: {
            /**
             * Format: int64
             * @description The stored size of those messages.
             * @example 1290000
             */
            bytesIn: number;
            /**
             * Format: double
             * @example 20
             */
            inPerSecond: number;
            /**
             * Format: int64
             * @description Messages that entered a queue. A delayed or half message counts when it becomes readable.
             * @example 1200
             */
            messagesIn: number;
            /**
             * Format: int64
             * @description Deliveries by receive, pull, stream or webhook, each group's and each retry's counted.
             * @example 1140
             */
            messagesOut: number;
            /**
             * Format: double
             * @example 19
             */
            outPerSecond: number;
        };
        /** @description An undecided transaction's message. */
        Transaction: {
            /** @description In a retry or dead-letter topic: the deliveries that failed. */
            attempts?: number;
            /** @description Any JSON value, null included. It is never re-encoded. A message has either this or bodyBase64. */
            body?: unknown;
            /**
             * @description The body as bytes, in base64.
             * @example AAEC
             */
            bodyBase64?: string;
            /** @example broker-a */
            broker: string;
            /**
             * @description How many checks have been handed out.
             * @example 1
             */
            checks: number;
            /**
             * @description The Content-Type of a raw send.
             * @example text/plain
             */
            contentType?: string;
            /**
             * Format: date-time
             * @description When a delayed message is, or was, due.
             * @example 2026-01-31T09:00:00.000Z
             */
            deliverAt?: string;
            /**
             * @description Stays the same through delay, retry and dead letter.
             * @example AQhicm9rZXItYQcCBQ
             */
            id: string;
            /**
             * @description A repeat with this key within the topic's window stores nothing and returns the first result.
             * @example order-1-paid
             */
            idempotencyKey?: string;
            /**
             * @description Strings to look the message up by.
             * @example [
             *       "order-1"
             *     ]
             */
            keys?: string[];
            /**
             * Format: date-time
             * @description When it may next be handed out. Absent if it is parked.
             * @example 2026-01-31T09:00:00.000Z
             */
            nextCheckAt?: string;
            /** @description The message's queue in originTopic. */
            originQueueId?: number;
            /**
             * Format: int64
             * @description The message's offset in originTopic.
             */
            originQueueOffset?: number;
            /** @description In a retry or dead-letter topic: the topic from which the message was consumed. */
            originTopic?: string;
            /** @description Set on a message that was sent in a transaction. */
            producerGroup?: string;
            /** @description What SQL filters read. In a send, numbers and booleans are taken as their text. */
            properties?: {
                [key: string]: string;
            };
            /**
             * Format: date-time
             * @description When the message entered its queue, if that was after storedAt.
             * @example 2026-01-31T09:00:00.000Z
             */
            queuedAt?: string;
            /** @example 2 */
            queueId: number;
            /**
             * Format: int64
             * @description Absent while the message is delayed or its transaction undecided.
             * @example 5
             */
            queueOffset?: number;
            /** @description Why the last delivery failed. */
            reason?: string;
            /** @description Set on a request: answer it with POST /v1/replies/{replyTo}. */
            replyTo?: string;
            /**
             * @description Messages with the same key go to the same queue.
             * @example customer-7
             */
            shardingKey?: string;
            /**
             * @description A parked transaction has used up its checks. It can still be decided or resumed.
             * @example prepared
             * @enum {string}
             */
            state: "prepared" | "parked";
            /**
             * Format: date-time
             * @description When the broker took the message.
             * @example 2026-01-31T09:00:00.000Z
             */
            storedAt: string;
            /**
             * @description What subscriptions filter by: any text without ||.
             * @example paid
             */
            tag?: string;
            /** @example orders */
            topic: string;
        };
        /** @description The transactions that a producer is asked to decide. */
        TransactionChecks: {
            messages: components["schemas"]["Transaction"][];
        };
        /** @description A page of undecided transactions. */
        TransactionList: {
            messages: components["schemas"]["Transaction"][];
            /** @description The brokers that could not be asked, whose share is missing from this answer. Absent when it is whole. */
            missingBrokers?: string[];
            /** @description Pass it as cursor to get the next page. Absent on the last page. */
            nextCursor?: string;
        };
        /** @description A message that stays unseen until it is committed. */
        TransactionRequest: {
            /** @description Any JSON value, null included. It is never re-encoded. A message has either this or bodyBase64. */
            body?: unknown;
            /**
             * @description The body as bytes, in base64.
             * @example AAEC
             */
            bodyBase64?: string;
            /**
             * Format: int64
             * @description How long to wait for a decision before asking. The default is 6000.
             */
            checkAfterMs?: number;
            /** @description Deliver after the delay of this level, from 1 (1 s) to 18 (2 h). 0 means now. */
            delayLevel?: number;
            /**
             * Format: int64
             * @description Deliver after this long.
             */
            delayMs?: number;
            /**
             * Format: date-time
             * @description Deliver at this time; a past time means now.
             * @example 2026-01-31T09:00:00.000Z
             */
            deliverAt?: string;
            /**
             * @description A repeat with this key within the topic's window stores nothing and returns the first result.
             * @example order-1-paid
             */
            idempotencyKey?: string;
            /**
             * @description Strings to look the message up by.
             * @example [
             *       "order-1"
             *     ]
             */
            keys?: string[];
            /**
             * @description The producers to ask if the transaction stays undecided.
             * @example checkout
             */
            producerGroup: string;
            /** @description What SQL filters read. In a send, numbers and booleans are taken as their text. */
            properties?: {
                [key: string]: string;
            };
            /** @description The queue to send to, in place of a shardingKey. */
            queueId?: number;
            /**
             * @description Messages with the same key go to the same queue.
             * @example customer-7
             */
            shardingKey?: string;
            /**
             * @description What subscriptions filter by: any text without ||.
             * @example paid
             */
            tag?: string;
        };
        /** @description A transaction's message after a decision. */
        TransactionResult: {
            /** @example broker-a */
            broker: string;
            /**
             * Format: date-time
             * @description When a delayed message is, or was, due.
             * @example 2026-01-31T09:00:00.000Z
             */
            deliverAt?: string;
            /**
             * @description Stays the same through delay, retry and dead letter.
             * @example AQhicm9rZXItYQcCBQ
             */
            id: string;
            /** @example 2 */
            queueId: number;
            /**
             * Format: int64
             * @description Absent while the message is delayed or its transaction undecided.
             * @example 5
             */
            queueOffset?: number;
            /**
             * @description A committed message is available, or scheduled while its delay runs.
             * @example available
             * @enum {string}
             */
            state: "scheduled" | "cancelled" | "prepared" | "parked" | "rolledBack" | "available";
            /**
             * Format: date-time
             * @description When the broker took the message.
             * @example 2026-01-31T09:00:00.000Z
             */
            storedAt: string;
            /** @example orders */
            topic: string;
        };
        /** @description Makes the broker POST a subscription's messages to a URL. */
        Webhook: {
            /**
             * @description Requests in flight at once, per broker.
             * @example 8
             */
            concurrency: number;
            /** @description The signing key: whsec_ and base64. Only the reply to a PUT that names the webhook shows it. */
            secret?: string;
            /**
             * Format: int64
             * @example 15000
             */
            timeoutMs: number;
            /** @example https://billing.example.com/hooks/orders */
            url: string;
        };
        /** @description Sets a webhook or changes the fields that it gives. */
        WebhookChange: {
            /** @example 8 */
            concurrency?: number;
            /** @description whsec_ and the base64 of 24 to 64 bytes. A new webhook without one gets a random one. */
            secret?: string;
            /**
             * Format: int64
             * @example 15000
             */
            timeoutMs?: number;
            /**
             * @description An empty URL removes the webhook.
             * @example https://billing.example.com/hooks/orders
             */
            url?: string;
        };
        /** @description How a webhook has answered since its brokers' masters took office. */
        WebhookHealth: {
            /**
             * Format: int64
             * @description Failures since the last success.
             * @example 0
             */
            consecutiveFailures: number;
            /**
             * Format: int64
             * @description Calls answered with 2xx.
             * @example 1200
             */
            delivered: number;
            /**
             * Format: int64
             * @example 3
             */
            failed: number;
            /**
             * @description False if the last call failed.
             * @example true
             */
            healthy: boolean;
            /** @example the webhook answered 503 */
            lastError?: string;
            /**
             * Format: date-time
             * @example 2026-01-31T09:00:00.000Z
             */
            lastFailureAt?: string;
            /**
             * Format: date-time
             * @example 2026-01-31T09:00:00.000Z
             */
            lastSuccessAt?: string;
        };
    };
    responses: {
        /** @description 4xx: the request's fault. 429, 503, 507: nothing changed, try again after Retry-After. 504: the outcome is unknown. */
        Problem: {
            headers: {
                /** @description Seconds to wait, on 429, 503 and 507. */
                "Retry-After"?: number;
                [name: string]: unknown;
            };
            content: {
                "application/problem+json": components["schemas"]["Problem"];
            };
        };
    };
    parameters: never;
    requestBodies: never;
    headers: never;
    pathItems: never;
}
export type $defs = Record<string, never>;
export interface operations {
    getProfile: {
        parameters: {
            query?: {
                /** @description 1 or 2 gives text */
                debug?: number;
                /** @description 1 collects garbage first */
                gc?: number;
                /** @description How long to record: up to 120, for a trace up to 10 */
                seconds?: number;
            };
            header?: never;
            path: {
                /** @description The kind */
                profile: "profile" | "heap" | "allocs" | "goroutine" | "threadcreate" | "block" | "mutex" | "trace";
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The profile */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/octet-stream": Uint8Array;
                    "text/plain": Uint8Array;
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    getHealth: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Health"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    getMetrics: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The Prometheus text format */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "text/plain": string;
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    getSpec: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The description */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": Record<string, unknown>;
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    getReadiness: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Health"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    listAccounts: {
        parameters: {
            query?: {
                /** @description The nextCursor of the page before. */
                cursor?: string;
                /** @description The most items to return, up to 1,000 unless the server is set otherwise. */
                max?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["AccountList"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    getAccount: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The account's key. */
                key: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Account"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    putAccount: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The account's key. */
                key: string;
            };
            cookie?: never;
        };
        /** @description The fields to set. */
        requestBody: {
            content: {
                "application/json": components["schemas"]["AccountChange"];
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Account"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    deleteAccount: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The account's key. */
                key: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The account is gone. */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            default: components["responses"]["Problem"];
        };
    };
    getAddressList: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["AddressList"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    putAddressList: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** @description The whole list. */
        requestBody: {
            content: {
                "application/json": components["schemas"]["AddressList"];
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["AddressList"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    getIdentity: {
        parameters: {
            query?: {
                /** @description A group on which to work out the caller's permission. */
                group?: string;
                /** @description A topic on which to work out the caller's permission. */
                topic?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Identity"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    getAccessStatus: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["AccessStatus"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    getBackup: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description The broker's name.
                 * @example broker-a
                 */
                broker: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/octet-stream": Uint8Array;
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    cleanExpiredQueues: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description The broker's name.
                 * @example broker-a
                 */
                broker: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["CleanResult"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    cleanUnusedTopics: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description The broker's name.
                 * @example broker-a
                 */
                broker: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["CleanResult"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    getDelayOffsets: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description The broker's name.
                 * @example broker-a
                 */
                broker: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["DelayOffsets"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    drainBroker: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description The broker's name.
                 * @example broker-a
                 */
                broker: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["DrainedBroker"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    undrainBroker: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description The broker's name.
                 * @example broker-a
                 */
                broker: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description No Content */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            default: components["responses"]["Problem"];
        };
    };
    registerFilterServer: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description The broker's name.
                 * @example broker-a
                 */
                broker: string;
            };
            cookie?: never;
        };
        /** @description The filter server */
        requestBody: {
            content: {
                "application/json": components["schemas"]["FilterServer"];
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["FilterServerLease"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    handOverMaster: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description The broker's name.
                 * @example broker-a
                 */
                broker: string;
            };
            cookie?: never;
        };
        /** @description The next master */
        requestBody?: {
            content: {
                "application/json": components["schemas"]["HandOverRequest"];
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ReplicaSet"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    listBrokerLag: {
        parameters: {
            query?: {
                /** @description The nextCursor of the page before. */
                cursor?: string;
                /** @description The most items to return, up to 1,000 unless the server is set otherwise. */
                max?: number;
            };
            header?: never;
            path: {
                /**
                 * @description The broker's name.
                 * @example broker-a
                 */
                broker: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["GroupLagList"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    listBrokerOffsets: {
        parameters: {
            query?: {
                /** @description The nextCursor of the page before. */
                cursor?: string;
                /** @description The most items to return, up to 1,000 unless the server is set otherwise. */
                max?: number;
            };
            header?: never;
            path: {
                /**
                 * @description The broker's name.
                 * @example broker-a
                 */
                broker: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["GroupOffsetList"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    getReplicaSet: {
        parameters: {
            query?: {
                /** @description The replica to ask; 0 is the master. */
                brokerId?: number;
            };
            header?: never;
            path: {
                /**
                 * @description The broker's name.
                 * @example broker-a
                 */
                broker: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ReplicaSet"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    addReplica: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description The broker's name.
                 * @example broker-a
                 */
                broker: string;
            };
            cookie?: never;
        };
        /** @description The process */
        requestBody: {
            content: {
                "application/json": components["schemas"]["AddReplicaRequest"];
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ReplicaSet"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    removeReplica: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description The broker's name.
                 * @example broker-a
                 */
                broker: string;
                /** @description The replica's id */
                replicaId: number;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description No Content */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            default: components["responses"]["Problem"];
        };
    };
    promoteReplica: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description The broker's name.
                 * @example broker-a
                 */
                broker: string;
                /** @description The replica's id */
                replicaId: number;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ReplicaSet"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    getBrokerSettings: {
        parameters: {
            query?: {
                /** @description The replica to ask; 0 is the master. */
                brokerId?: number;
            };
            header?: never;
            path: {
                /**
                 * @description The broker's name.
                 * @example broker-a
                 */
                broker: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SettingList"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    putBrokerSettings: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description The broker's name.
                 * @example broker-a
                 */
                broker: string;
            };
            cookie?: never;
        };
        /** @description The new values */
        requestBody: {
            content: {
                "application/json": components["schemas"]["SettingsChange"];
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SettingList"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    resetBrokerSetting: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description The broker's name.
                 * @example broker-a
                 */
                broker: string;
                /** @description The setting */
                key: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description No Content */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            default: components["responses"]["Problem"];
        };
    };
    getBrokerStats: {
        parameters: {
            query?: {
                /** @description Only this group */
                group?: string;
                /** @description Only this topic */
                topic?: string;
            };
            header?: never;
            path: {
                /**
                 * @description The broker's name.
                 * @example broker-a
                 */
                broker: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["BrokerStats"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    getBrokerStatus: {
        parameters: {
            query?: {
                /** @description The replica to ask; 0 is the master. */
                brokerId?: number;
            };
            header?: never;
            path: {
                /**
                 * @description The broker's name.
                 * @example broker-a
                 */
                broker: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["BrokerStatus"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    removeBrokerFromTopics: {
        parameters: {
            query?: {
                /** @description Make the change whatever the backlog, or though the broker is down */
                force?: boolean;
            };
            header?: never;
            path: {
                /**
                 * @description The broker's name.
                 * @example broker-a
                 */
                broker: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description No Content */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            default: components["responses"]["Problem"];
        };
    };
    sendHeartbeat: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The client's own choice of id */
                clientId: string;
            };
            cookie?: never;
        };
        /** @description What the client consumes and produces */
        requestBody: {
            content: {
                "application/json": components["schemas"]["Heartbeat"];
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["HeartbeatResult"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    unregisterClient: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The client */
                clientId: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The client is gone */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            default: components["responses"]["Problem"];
        };
    };
    listClientEvents: {
        parameters: {
            query?: {
                /** @description How long to wait when there is nothing yet, up to 60,000 unless the server is set otherwise. */
                waitMs?: number;
            };
            header?: never;
            path: {
                /** @description The client */
                clientId: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ClientEventList"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    answerClientEvent: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The client */
                clientId: string;
                /** @description The event's id */
                eventId: string;
            };
            cookie?: never;
        };
        /** @description The answer */
        requestBody?: {
            content: {
                "application/json": components["schemas"]["EventAnswer"];
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EventAnswerResult"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    getCluster: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ClusterInfo"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    checkFilter: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** @description The filter */
        requestBody: {
            content: {
                "application/json": components["schemas"]["FilterCheckRequest"];
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["FilterCheckResult"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    listGroups: {
        parameters: {
            query?: {
                /** @description The nextCursor of the page before. */
                cursor?: string;
                /** @description The most items to return, up to 1,000 unless the server is set otherwise. */
                max?: number;
                /** @description Keep the names that contain this, in any letter case */
                search?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["GroupList"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    getGroup: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description The consumer group's name.
                 * @example billing
                 */
                group: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Group"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    putGroup: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description The consumer group's name.
                 * @example billing
                 */
                group: string;
            };
            cookie?: never;
        };
        /** @description The fields to set */
        requestBody: {
            content: {
                "application/json": components["schemas"]["GroupChange"];
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Group"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    deleteGroup: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description The consumer group's name.
                 * @example billing
                 */
                group: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description No Content */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            default: components["responses"]["Problem"];
        };
    };
    listGroupClients: {
        parameters: {
            query?: {
                /** @description The nextCursor of the page before. */
                cursor?: string;
                /** @description The most items to return, up to 1,000 unless the server is set otherwise. */
                max?: number;
            };
            header?: never;
            path: {
                /**
                 * @description The consumer group's name.
                 * @example billing
                 */
                group: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ClientList"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    askToConsumeDirectly: {
        parameters: {
            query?: {
                /** @description How long to wait for the answer */
                timeoutMs?: number;
            };
            header?: never;
            path: {
                /** @description The client */
                clientId: string;
                /**
                 * @description The consumer group's name.
                 * @example billing
                 */
                group: string;
            };
            cookie?: never;
        };
        /** @description The message */
        requestBody: {
            content: {
                "application/json": components["schemas"]["ConsumeDirectlyRequest"];
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ClientAnswer"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    askRunningInfo: {
        parameters: {
            query?: {
                /** @description How long to wait for the answer */
                timeoutMs?: number;
            };
            header?: never;
            path: {
                /** @description The client */
                clientId: string;
                /**
                 * @description The consumer group's name.
                 * @example billing
                 */
                group: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ClientAnswer"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    cloneOffsets: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description The consumer group's name.
                 * @example billing
                 */
                group: string;
            };
            cookie?: never;
        };
        /** @description What to copy */
        requestBody: {
            content: {
                "application/json": components["schemas"]["CloneOffsetsRequest"];
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["CloneOffsetsResult"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    listDeadLetters: {
        parameters: {
            query?: {
                /** @description base64 gives every body as its exact bytes, in bodyBase64. */
                bodyEncoding?: "base64";
                /** @description The nextCursor of the page before. */
                cursor?: string;
                /** @description Only those that died at or after this time */
                from?: string;
                /** @description The most items to return, up to 1,000 unless the server is set otherwise. */
                max?: number;
                /** @description Only those that died at or before this time */
                to?: string;
                /** @description Only those of this topic */
                topic?: string;
            };
            header?: never;
            path: {
                /**
                 * @description The consumer group's name.
                 * @example billing
                 */
                group: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["DeadLetterList"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    discardDeadLetters: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description The consumer group's name.
                 * @example billing
                 */
                group: string;
            };
            cookie?: never;
        };
        /** @description Which ones */
        requestBody: {
            content: {
                "application/json": components["schemas"]["DeadLetterSelection"];
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["DeadLetterCount"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    redriveDeadLetters: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description The consumer group's name.
                 * @example billing
                 */
                group: string;
            };
            cookie?: never;
        };
        /** @description Which ones */
        requestBody: {
            content: {
                "application/json": components["schemas"]["DeadLetterSelection"];
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["DeadLetterCount"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    getGroupHistory: {
        parameters: {
            query?: {
                /** @description How far back */
                window?: "minute" | "hour" | "day";
            };
            header?: never;
            path: {
                /**
                 * @description The consumer group's name.
                 * @example billing
                 */
                group: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["History"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    getGroupLag: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description The consumer group's name.
                 * @example billing
                 */
                group: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["GroupLag"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    lockQueues: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description The consumer group's name.
                 * @example billing
                 */
                group: string;
            };
            cookie?: never;
        };
        /** @description The client and the queues */
        requestBody: {
            content: {
                "application/json": components["schemas"]["LockRequest"];
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["LockResult"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    listGroupMembers: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description The consumer group's name.
                 * @example billing
                 */
                group: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["MemberList"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    listSubscriptions: {
        parameters: {
            query?: {
                /** @description The nextCursor of the page before. */
                cursor?: string;
                /** @description The most items to return, up to 1,000 unless the server is set otherwise. */
                max?: number;
                /** @description Keep the topics whose names contain this, in any letter case */
                search?: string;
            };
            header?: never;
            path: {
                /**
                 * @description The consumer group's name.
                 * @example billing
                 */
                group: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SubscriptionList"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    getSubscription: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description The consumer group's name.
                 * @example billing
                 */
                group: string;
                /**
                 * @description The topic's name.
                 * @example orders
                 */
                topic: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Subscription"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    putSubscription: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description The consumer group's name.
                 * @example billing
                 */
                group: string;
                /**
                 * @description The topic's name.
                 * @example orders
                 */
                topic: string;
            };
            cookie?: never;
        };
        /** @description The fields to set */
        requestBody: {
            content: {
                "application/json": components["schemas"]["SubscriptionChange"];
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Subscription"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    deleteSubscription: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description The consumer group's name.
                 * @example billing
                 */
                group: string;
                /**
                 * @description The topic's name.
                 * @example orders
                 */
                topic: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description No Content */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            default: components["responses"]["Problem"];
        };
    };
    ack: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description The consumer group's name.
                 * @example billing
                 */
                group: string;
                /**
                 * @description The topic's name.
                 * @example orders
                 */
                topic: string;
            };
            cookie?: never;
        };
        /** @description The receipts */
        requestBody: {
            content: {
                "application/json": components["schemas"]["AckRequest"];
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ReceiptResults"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    ackOne: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description The consumer group's name.
                 * @example billing
                 */
                group: string;
                /** @description The receipt of the delivery */
                receipt: string;
                /**
                 * @description The topic's name.
                 * @example orders
                 */
                topic: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ReceiptResults"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    askConsumerStatus: {
        parameters: {
            query?: {
                /** @description How long to wait for the answers */
                timeoutMs?: number;
            };
            header?: never;
            path: {
                /**
                 * @description The consumer group's name.
                 * @example billing
                 */
                group: string;
                /**
                 * @description The topic's name.
                 * @example orders
                 */
                topic: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ClientAnswerList"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    extend: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description The consumer group's name.
                 * @example billing
                 */
                group: string;
                /**
                 * @description The topic's name.
                 * @example orders
                 */
                topic: string;
            };
            cookie?: never;
        };
        /** @description The receipts and the new lease */
        requestBody: {
            content: {
                "application/json": components["schemas"]["ExtendRequest"];
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ReceiptResults"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    nack: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description The consumer group's name.
                 * @example billing
                 */
                group: string;
                /**
                 * @description The topic's name.
                 * @example orders
                 */
                topic: string;
            };
            cookie?: never;
        };
        /** @description The receipts, and what is to happen */
        requestBody: {
            content: {
                "application/json": components["schemas"]["NackRequest"];
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ReceiptResults"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    listPending: {
        parameters: {
            query?: {
                /** @description The nextCursor of the page before. */
                cursor?: string;
                /** @description The most items to return, up to 1,000 unless the server is set otherwise. */
                max?: number;
            };
            header?: never;
            path: {
                /**
                 * @description The consumer group's name.
                 * @example billing
                 */
                group: string;
                /**
                 * @description The topic's name.
                 * @example orders
                 */
                topic: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["PendingList"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    getCommittedOffset: {
        parameters: {
            query?: {
                /** @description The broker's name. It may be left out when only one can be meant. */
                broker?: string;
            };
            header?: never;
            path: {
                /**
                 * @description The consumer group's name.
                 * @example billing
                 */
                group: string;
                /**
                 * @description The queue's number on its broker.
                 * @example 0
                 */
                queueId: number;
                /**
                 * @description The topic's name.
                 * @example orders
                 */
                topic: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Offset"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    commitOffset: {
        parameters: {
            query?: {
                /** @description The broker's name. It may be left out when only one can be meant. */
                broker?: string;
            };
            header?: never;
            path: {
                /**
                 * @description The consumer group's name.
                 * @example billing
                 */
                group: string;
                /**
                 * @description The queue's number on its broker.
                 * @example 0
                 */
                queueId: number;
                /**
                 * @description The topic's name.
                 * @example orders
                 */
                topic: string;
            };
            cookie?: never;
        };
        /** @description The next offset to read */
        requestBody: {
            content: {
                "application/json": components["schemas"]["CommitOffsetRequest"];
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Offset"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    sendBack: {
        parameters: {
            query?: {
                /** @description The broker's name. It may be left out when only one can be meant. */
                broker?: string;
            };
            header?: never;
            path: {
                /**
                 * @description The consumer group's name.
                 * @example billing
                 */
                group: string;
                /**
                 * @description The queue's number on its broker.
                 * @example 0
                 */
                queueId: number;
                /**
                 * @description The topic's name.
                 * @example orders
                 */
                topic: string;
            };
            cookie?: never;
        };
        /** @description The message, and what is to happen */
        requestBody: {
            content: {
                "application/json": components["schemas"]["SendBackRequest"];
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SendBackResult"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    receive: {
        parameters: {
            query?: {
                /** @description Ack on delivery: at most once */
                autoAck?: boolean;
                /** @description base64 gives every body as its exact bytes, in bodyBase64. */
                bodyEncoding?: "base64";
                /** @description The caller's name, for the pending list and traces */
                consumer?: string;
                /** @description How long the messages stay hidden: 30,000 unless given, from 100 to 12 hours */
                leaseMs?: number;
                /** @description The most messages to return */
                max?: number;
                /** @description One message per sharding key at a time, in send order */
                ordered?: boolean;
                /** @description A SQL92 condition over properties and TAGS */
                sql?: string;
                /** @description Where a new subscription starts: earliest, latest or a time */
                startFrom?: string;
                /** @description Tags with || between them, or * for all */
                tag?: string;
                /** @description How long to wait when there is nothing yet, up to 60,000 unless the server is set otherwise. */
                waitMs?: number;
            };
            header?: never;
            path: {
                /**
                 * @description The consumer group's name.
                 * @example billing
                 */
                group: string;
                /**
                 * @description The topic's name.
                 * @example orders
                 */
                topic: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ReceiveResult"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    receiveRaw: {
        parameters: {
            query?: {
                /** @description Ack on delivery: at most once */
                autoAck?: boolean;
                /** @description base64 gives every body as its exact bytes, in bodyBase64. */
                bodyEncoding?: "base64";
                /** @description The caller's name, for the pending list and traces */
                consumer?: string;
                /** @description How long the message stays hidden: 30,000 unless given, from 100 to 12 hours */
                leaseMs?: number;
                /** @description One message per sharding key at a time, in send order */
                ordered?: boolean;
                /** @description A SQL92 condition over properties and TAGS */
                sql?: string;
                /** @description Where a new subscription starts: earliest, latest or a time */
                startFrom?: string;
                /** @description Tags with || between them, or * for all */
                tag?: string;
                /** @description How long to wait when there is nothing yet, up to 60,000 unless the server is set otherwise. */
                waitMs?: number;
            };
            header?: never;
            path: {
                /**
                 * @description The consumer group's name.
                 * @example billing
                 */
                group: string;
                /**
                 * @description The topic's name.
                 * @example orders
                 */
                topic: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    /** @description Counts the deliveries, from 1 */
                    "X-Attempt"?: number;
                    /** @description The message's id */
                    "X-Message-Id"?: string;
                    /** @description Acks, nacks or extends this delivery */
                    "X-Receipt"?: string;
                    [name: string]: unknown;
                };
                content: {
                    "*/*": Uint8Array;
                };
            };
            /** @description There is no message */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            default: components["responses"]["Problem"];
        };
    };
    resetOffsets: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description The consumer group's name.
                 * @example billing
                 */
                group: string;
                /**
                 * @description The topic's name.
                 * @example orders
                 */
                topic: string;
            };
            cookie?: never;
        };
        /** @description Where to */
        requestBody: {
            content: {
                "application/json": components["schemas"]["ResetRequest"];
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ResetResult"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    stream: {
        parameters: {
            query?: {
                /** @description Ack on delivery: at most once */
                autoAck?: boolean;
                /** @description base64 gives every body as its exact bytes, in bodyBase64. */
                bodyEncoding?: "base64";
                /** @description The caller's name, for the pending list and traces */
                consumer?: string;
                /** @description How long each message stays hidden: 30,000 unless given, from 100 to 12 hours */
                leaseMs?: number;
                /** @description The most messages that are unacked at once */
                max?: number;
                /** @description One message per sharding key at a time, in send order */
                ordered?: boolean;
                /** @description A SQL92 condition over properties and TAGS */
                sql?: string;
                /** @description Where a new subscription starts: earliest, latest or a time */
                startFrom?: string;
                /** @description Tags with || between them, or * for all */
                tag?: string;
            };
            header?: never;
            path: {
                /**
                 * @description The consumer group's name.
                 * @example billing
                 */
                group: string;
                /**
                 * @description The topic's name.
                 * @example orders
                 */
                topic: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The events */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "text/event-stream": string;
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    listTimeSpans: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description The consumer group's name.
                 * @example billing
                 */
                group: string;
                /**
                 * @description The topic's name.
                 * @example orders
                 */
                topic: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["TimeSpanList"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    unlockQueues: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description The consumer group's name.
                 * @example billing
                 */
                group: string;
            };
            cookie?: never;
        };
        /** @description The client and the queues */
        requestBody: {
            content: {
                "application/json": components["schemas"]["LockRequest"];
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["LockResult"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    listKV: {
        parameters: {
            query?: {
                /** @description The nextCursor of the page before. */
                cursor?: string;
                /** @description The most items to return, up to 1,000 unless the server is set otherwise. */
                max?: number;
            };
            header?: never;
            path: {
                /** @description The namespace */
                namespace: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["KVList"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    getKV: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The key */
                key: string;
                /** @description The namespace */
                namespace: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["KVEntry"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    putKV: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The key */
                key: string;
                /** @description The namespace */
                namespace: string;
            };
            cookie?: never;
        };
        /** @description The value */
        requestBody: {
            content: {
                "application/json": components["schemas"]["KVValue"];
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["KVEntry"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    deleteKV: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The key */
                key: string;
                /** @description The namespace */
                namespace: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description No Content */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            default: components["responses"]["Problem"];
        };
    };
    getMessage: {
        parameters: {
            query?: {
                /** @description base64 gives every body as its exact bytes, in bodyBase64. */
                bodyEncoding?: "base64";
            };
            header?: never;
            path: {
                /** @description The id that the send returned. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["MessageDetail"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    cancelMessage: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The id that the send returned. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description No Content */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            default: components["responses"]["Problem"];
        };
    };
    getMessageBody: {
        parameters: {
            query?: {
                /** @description base64 gives every body as its exact bytes, in bodyBase64. */
                bodyEncoding?: "base64";
            };
            header?: never;
            path: {
                /** @description The id that the send returned. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "*/*": Uint8Array;
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    getMessageTrace: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The id that the send returned. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Trace"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    registerBroker: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** @description The replica */
        requestBody: {
            content: {
                "application/json": components["schemas"]["BrokerRegistration"];
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["RegistrationResult"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    unregisterBroker: {
        parameters: {
            query: {
                /** @description The replica's address */
                address: string;
            };
            header?: never;
            path: {
                /**
                 * @description The broker's name.
                 * @example broker-a
                 */
                broker: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description No Content */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            default: components["responses"]["Problem"];
        };
    };
    checkDataVersion: {
        parameters: {
            query: {
                /** @description The version of the broker's table */
                dataVersion: string;
            };
            header?: never;
            path: {
                /**
                 * @description The broker's name.
                 * @example broker-a
                 */
                broker: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["DataVersionCheck"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    getNameServerSettings: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SettingList"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    putNameServerSettings: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** @description The new values */
        requestBody: {
            content: {
                "application/json": components["schemas"]["SettingsChange"];
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SettingList"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    resetNameServerSetting: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The setting */
                key: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description No Content */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            default: components["responses"]["Problem"];
        };
    };
    listRoutedTopics: {
        parameters: {
            query?: {
                /** @description The nextCursor of the page before. */
                cursor?: string;
                /** @description The most items to return, up to 1,000 unless the server is set otherwise. */
                max?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["RoutedTopicList"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    deleteTopicRoute: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description The topic's name.
                 * @example orders
                 */
                topic: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description No Content */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            default: components["responses"]["Problem"];
        };
    };
    takeTransactionChecks: {
        parameters: {
            query?: {
                /** @description base64 gives every body as its exact bytes, in bodyBase64. */
                bodyEncoding?: "base64";
                /** @description The most items to return, up to 1,000 unless the server is set otherwise. */
                max?: number;
                /** @description How long to wait when there is nothing yet, up to 60,000 unless the server is set otherwise. */
                waitMs?: number;
            };
            header?: never;
            path: {
                /** @description The producer group */
                producerGroup: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["TransactionChecks"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    listProducerClients: {
        parameters: {
            query?: {
                /** @description The nextCursor of the page before. */
                cursor?: string;
                /** @description The most items to return, up to 1,000 unless the server is set otherwise. */
                max?: number;
            };
            header?: never;
            path: {
                /** @description The producer group */
                producerGroup: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ClientList"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    sendReply: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The request's replyTo */
                replyTo: string;
            };
            cookie?: never;
        };
        /** @description The reply */
        requestBody: {
            content: {
                "application/json": components["schemas"]["MessageContent"];
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ReplyResult"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    listGroupSummaries: {
        parameters: {
            query?: {
                /** @description Every row in one answer, whatever max and cursor say */
                all?: boolean;
                /** @description The nextCursor of the page before. */
                cursor?: string;
                /** @description The most items to return, up to 1,000 unless the server is set otherwise. */
                max?: number;
                /** @description Only names that contain this, in any letter case */
                search?: string;
                /** @description A figure goes from the highest down */
                sort?: "name" | "deadLetters" | "inFlight" | "lag" | "oldestAgeMs" | "outPerSecond" | "retrying";
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["GroupSummaryList"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    getHistory: {
        parameters: {
            query?: {
                /** @description How far back */
                window?: "minute" | "hour" | "day";
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["History"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    listTopicSummaries: {
        parameters: {
            query?: {
                /** @description Every row in one answer, whatever max and cursor say */
                all?: boolean;
                /** @description The nextCursor of the page before. */
                cursor?: string;
                /** @description The most items to return, up to 1,000 unless the server is set otherwise. */
                max?: number;
                /** @description Only names that contain this, in any letter case */
                search?: string;
                /** @description A figure goes from the highest down */
                sort?: "name" | "inPerSecond" | "lag" | "messages" | "outPerSecond";
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["TopicSummaryList"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    listSystemTopics: {
        parameters: {
            query?: {
                /** @description The nextCursor of the page before. */
                cursor?: string;
                /** @description The most items to return, up to 1,000 unless the server is set otherwise. */
                max?: number;
                /** @description Keep the names that contain this, in any letter case */
                search?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["TopicList"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    listTopics: {
        parameters: {
            query?: {
                /** @description The nextCursor of the page before. */
                cursor?: string;
                /** @description The most items to return, up to 1,000 unless the server is set otherwise. */
                max?: number;
                /** @description Keep the names that contain this, in any letter case */
                search?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["TopicList"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    getTopic: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description The topic's name.
                 * @example orders
                 */
                topic: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Topic"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    putTopic: {
        parameters: {
            query?: {
                /** @description Make the change whatever the backlog */
                force?: boolean;
            };
            header?: never;
            path: {
                /**
                 * @description The topic's name.
                 * @example orders
                 */
                topic: string;
            };
            cookie?: never;
        };
        /** @description The fields to set */
        requestBody: {
            content: {
                "application/json": components["schemas"]["TopicChange"];
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Topic"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    deleteTopic: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description The topic's name.
                 * @example orders
                 */
                topic: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description No Content */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            default: components["responses"]["Problem"];
        };
    };
    listCorrectionOffsets: {
        parameters: {
            query?: {
                /** @description A group to compare with the result */
                compareGroup?: string;
                /** @description A group to leave out; repeatable */
                excludeGroup?: string[];
            };
            header?: never;
            path: {
                /**
                 * @description The topic's name.
                 * @example orders
                 */
                topic: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["CorrectionOffsetList"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    listTopicGroups: {
        parameters: {
            query?: {
                /** @description The nextCursor of the page before. */
                cursor?: string;
                /** @description The most items to return, up to 1,000 unless the server is set otherwise. */
                max?: number;
                /** @description Keep the names that contain this, in any letter case */
                search?: string;
            };
            header?: never;
            path: {
                /**
                 * @description The topic's name.
                 * @example orders
                 */
                topic: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["TopicGroupList"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    getTopicHistory: {
        parameters: {
            query?: {
                /** @description How far back */
                window?: "minute" | "hour" | "day";
            };
            header?: never;
            path: {
                /**
                 * @description The topic's name.
                 * @example orders
                 */
                topic: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["History"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    findMessages: {
        parameters: {
            query?: {
                /** @description base64 gives every body as its exact bytes, in bodyBase64. */
                bodyEncoding?: "base64";
                /** @description The nextCursor of the page before. */
                cursor?: string;
                /** @description The earliest time, inclusive: RFC 3339 or epoch milliseconds */
                from?: string;
                /** @description One of the message's keys */
                key?: string;
                /** @description The most items to return, up to 1,000 unless the server is set otherwise. */
                max?: number;
                /** @description The latest time, inclusive */
                to?: string;
            };
            header?: never;
            path: {
                /**
                 * @description The topic's name.
                 * @example orders
                 */
                topic: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["MessageList"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    sendMessage: {
        parameters: {
            query?: {
                /** @description The broker's name. It may be left out when only one can be meant. */
                broker?: string;
            };
            header?: {
                /** @description The idempotencyKey, if the message has none */
                "Idempotency-Key"?: string;
            };
            path: {
                /**
                 * @description The topic's name.
                 * @example orders
                 */
                topic: string;
            };
            cookie?: never;
        };
        /** @description The message */
        requestBody: {
            content: {
                "application/json": components["schemas"]["SendRequest"];
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SendResult"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    sendBatch: {
        parameters: {
            query?: {
                /** @description The broker's name. It may be left out when only one can be meant. */
                broker?: string;
            };
            header?: {
                /** @description An idempotency key for each index whose message has none */
                "Idempotency-Key"?: string;
            };
            path: {
                /**
                 * @description The topic's name.
                 * @example orders
                 */
                topic: string;
            };
            cookie?: never;
        };
        /** @description The messages */
        requestBody: {
            content: {
                "application/json": components["schemas"]["BatchRequest"];
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["BatchResult"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    sendRawMessage: {
        parameters: {
            query?: {
                /** @description The broker's name. It may be left out when only one can be meant. */
                broker?: string;
                /** @description Deliver after the delay of this level */
                delayLevel?: number;
                /** @description Deliver after this long */
                delayMs?: number;
                /** @description Deliver at this time: RFC 3339 or epoch milliseconds */
                deliverAt?: string;
                /** @description A repeat with this key stores nothing and returns the first result */
                idempotencyKey?: string;
                /** @description A string to look the message up by; it may repeat */
                key?: string[];
                /** @description A property as name=value; it may repeat */
                property?: string[];
                /** @description The queue, in place of a shardingKey */
                queueId?: number;
                /** @description Messages with the same key go to the same queue */
                shardingKey?: string;
                /** @description What subscriptions filter by */
                tag?: string;
            };
            header?: {
                /** @description The idempotencyKey, if the query has none */
                "Idempotency-Key"?: string;
            };
            path: {
                /**
                 * @description The topic's name.
                 * @example orders
                 */
                topic: string;
            };
            cookie?: never;
        };
        /** @description The message's body, of any Content-Type */
        requestBody: {
            content: {
                "application/octet-stream": Uint8Array;
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SendResult"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    getEarliestTime: {
        parameters: {
            query?: {
                /** @description The broker's name. It may be left out when only one can be meant. */
                broker?: string;
            };
            header?: never;
            path: {
                /**
                 * @description The queue's number on its broker.
                 * @example 0
                 */
                queueId: number;
                /**
                 * @description The topic's name.
                 * @example orders
                 */
                topic: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EarliestTime"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    listQueueEntries: {
        parameters: {
            query?: {
                /** @description The broker's name. It may be left out when only one can be meant. */
                broker?: string;
                /** @description The most items to return, up to 1,000 unless the server is set otherwise. */
                max?: number;
                /** @description The first entry; left out or expired, the oldest */
                offset?: number;
            };
            header?: never;
            path: {
                /**
                 * @description The queue's number on its broker.
                 * @example 0
                 */
                queueId: number;
                /**
                 * @description The topic's name.
                 * @example orders
                 */
                topic: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["QueueEntryList"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    pull: {
        parameters: {
            query?: {
                /** @description base64 gives every body as its exact bytes, in bodyBase64. */
                bodyEncoding?: "base64";
                /** @description The broker's name. It may be left out when only one can be meant. */
                broker?: string;
                /** @description The replica to ask; 0 is the master. */
                brokerId?: number;
                /** @description The group whose offset, settings and stored filter apply */
                group?: string;
                /** @description The most items to return, up to 1,000 unless the server is set otherwise. */
                max?: number;
                /** @description Where to start. Left out: the group's committed offset, else the first */
                offset?: number;
                /** @description A SQL92 condition over properties and TAGS */
                sql?: string;
                /** @description Tags with || between them, or * for all */
                tag?: string;
                /** @description How long to wait when there is nothing yet, up to 60,000 unless the server is set otherwise. */
                waitMs?: number;
            };
            header?: never;
            path: {
                /**
                 * @description The queue's number on its broker.
                 * @example 0
                 */
                queueId: number;
                /**
                 * @description The topic's name.
                 * @example orders
                 */
                topic: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["PullResult"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    getMaxOffset: {
        parameters: {
            query?: {
                /** @description The broker's name. It may be left out when only one can be meant. */
                broker?: string;
            };
            header?: never;
            path: {
                /**
                 * @description The queue's number on its broker.
                 * @example 0
                 */
                queueId: number;
                /**
                 * @description The topic's name.
                 * @example orders
                 */
                topic: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Offset"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    getMinOffset: {
        parameters: {
            query?: {
                /** @description The broker's name. It may be left out when only one can be meant. */
                broker?: string;
            };
            header?: never;
            path: {
                /**
                 * @description The queue's number on its broker.
                 * @example 0
                 */
                queueId: number;
                /**
                 * @description The topic's name.
                 * @example orders
                 */
                topic: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Offset"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    searchOffset: {
        parameters: {
            query: {
                /** @description The broker's name. It may be left out when only one can be meant. */
                broker?: string;
                /** @description RFC 3339 or epoch milliseconds */
                time: string;
            };
            header?: never;
            path: {
                /**
                 * @description The queue's number on its broker.
                 * @example 0
                 */
                queueId: number;
                /**
                 * @description The topic's name.
                 * @example orders
                 */
                topic: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Offset"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    sendRequest: {
        parameters: {
            query?: {
                /** @description base64 gives every body as its exact bytes, in bodyBase64. */
                bodyEncoding?: "base64";
                /** @description The broker's name. It may be left out when only one can be meant. */
                broker?: string;
                /** @description How long to wait for the reply */
                timeoutMs?: number;
            };
            header?: {
                /** @description With the same key, a repeat waits for the reply to the first request */
                "Idempotency-Key"?: string;
            };
            path: {
                /**
                 * @description The topic's name.
                 * @example orders
                 */
                topic: string;
            };
            cookie?: never;
        };
        /** @description The message */
        requestBody: {
            content: {
                "application/json": components["schemas"]["SendRequest"];
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Reply"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    getTopicRoute: {
        parameters: {
            query?: {
                /** @description Keep this zone's brokers, and those without a master */
                zone?: string;
            };
            header?: never;
            path: {
                /**
                 * @description The topic's name.
                 * @example orders
                 */
                topic: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["TopicRoute"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    listScheduledMessages: {
        parameters: {
            query?: {
                /** @description base64 gives every body as its exact bytes, in bodyBase64. */
                bodyEncoding?: "base64";
                /** @description The nextCursor of the page before. */
                cursor?: string;
                /** @description One of the message's keys */
                key?: string;
                /** @description The most items to return, up to 1,000 unless the server is set otherwise. */
                max?: number;
            };
            header?: never;
            path: {
                /**
                 * @description The topic's name.
                 * @example orders
                 */
                topic: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["MessageList"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    getTopicStats: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description The topic's name.
                 * @example orders
                 */
                topic: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["TopicStats"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    beginTransaction: {
        parameters: {
            query?: {
                /** @description The broker's name. It may be left out when only one can be meant. */
                broker?: string;
            };
            header?: {
                /** @description The idempotencyKey, if the message has none */
                "Idempotency-Key"?: string;
            };
            path: {
                /**
                 * @description The topic's name.
                 * @example orders
                 */
                topic: string;
            };
            cookie?: never;
        };
        /** @description The message and its producer group */
        requestBody: {
            content: {
                "application/json": components["schemas"]["TransactionRequest"];
            };
        };
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SendResult"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    listTransactions: {
        parameters: {
            query?: {
                /** @description base64 gives every body as its exact bytes, in bodyBase64. */
                bodyEncoding?: "base64";
                /** @description The nextCursor of the page before. */
                cursor?: string;
                /** @description The most items to return, up to 1,000 unless the server is set otherwise. */
                max?: number;
                /** @description Keep those of this producer group */
                producerGroup?: string;
                /** @description Keep those in this state */
                state?: "prepared" | "parked";
                /** @description Keep those of this topic */
                topic?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["TransactionList"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    commitTransaction: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The id that the send returned. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["TransactionResult"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    resumeTransaction: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The id that the send returned. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["TransactionResult"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    rollbackTransaction: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The id that the send returned. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["TransactionResult"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
}
