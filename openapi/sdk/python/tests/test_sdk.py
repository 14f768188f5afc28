"""Runs the installed package against the binary that E2E_BINARY names."""

import http.client
import http.server
import json
import logging
import os
import pickle
import queue
import socket
import subprocess
import sys
import tempfile
import threading
import time
import unittest
from decimal import Decimal
from pathlib import Path
from unittest import mock

import cometmq

PATIENCE = 90


def setUpModule():
    global URL, client
    logging.getLogger("cometmq").setLevel(logging.ERROR)
    data = unittest.enterModuleContext(tempfile.TemporaryDirectory())
    command = [os.environ["E2E_BINARY"], "serve", "--listen", "127.0.0.1:0", "--data", data]
    command += ["--set", "osPageCacheBusyTimeOutMills=60000", "--set", "maxBatchMessages=50"]
    server = unittest.enterModuleContext(subprocess.Popen(command, stderr=subprocess.PIPE))
    unittest.addModuleCleanup(server.terminate)
    URL = next(entry["url"] for entry in map(json.loads, server.stderr) if "url" in entry)
    client = unittest.enterModuleContext(cometmq.Client(URL, timeout_ms=PATIENCE * 1000))


class LosesFirstAnswer(http.server.BaseHTTPRequestHandler):
    """A proxy that passes a request on and then hangs up."""

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        upstream = http.client.HTTPConnection(URL.removeprefix("http://"))
        upstream.request("POST", self.path, body, {"Idempotency-Key": self.headers["Idempotency-Key"]})
        upstream.getresponse().read()
        upstream.close()


class SDKTest(unittest.TestCase):
    def consume(self, topic, handler, **options):
        """Runs a consumer until the handler, which is given it, stops it."""
        consumer = cometmq.Consumer(client, topic, topic, **options)
        watchdog = threading.Timer(PATIENCE, consumer.stop)
        watchdog.start()
        self.addCleanup(watchdog.cancel)
        consumer.run(lambda message: handler(consumer, message))

    def test_bodies_come_back_exactly_and_in_order(self):
        bodies = [2**53 + 1, bytes(range(256)), b"", None, "é\r\n\u2028", {"a": [1.5]}, *range(200)]
        with cometmq.Producer(client, "bodies", max_batch=7) as producer:
            sends = [producer.send(body, sharding_key="k") for body in bodies]
        self.assertEqual([send.result(0)["queueOffset"] for send in sends], list(range(len(bodies))))
        got = []

        def collect(consumer, message):
            got.append(message.body if isinstance(bodies[len(got)], bytes) else message.json())
            if len(got) == len(bodies):
                consumer.stop()

        self.consume("bodies", collect, lease_ms=600_000)
        self.assertEqual(got, bodies)
        self.assertEqual(client.get_group_lag("bodies")["lag"], 0)
        with client.get_message_body(sends[1].result()["id"]) as download:
            self.assertEqual(download.read(), bodies[1])

    def test_a_bad_message_fails_alone_with_a_typed_error(self):
        producer = cometmq.Producer(client, "mixed")
        sends = [producer.send(n, tag="a||b" if n == 20 else "fine") for n in range(40)]
        self.assertEqual([n for n, send in enumerate(sends) if send.exception()], [20])
        self.assertEqual((sends[20].exception().status, sends[20].exception().retriable), (400, False))
        with self.assertRaises(cometmq.ApiError) as raised:
            client.get_topic("%DLQ%absent")
        self.assertEqual(raised.exception.code, "TOPIC_NOT_EXIST")
        self.assertTrue(raised.exception.request_id)
        self.assertEqual(str(pickle.loads(pickle.dumps(raised.exception))), str(raised.exception))

    def test_a_batch_that_is_too_large_for_the_server_goes_in_parts(self):
        producer = cometmq.Producer(client, "parts")
        with producer._changed:  # So that they gather into one batch.
            sends = [producer.send(n, sharding_key="k") for n in range(120)]
        self.assertEqual([send.result()["queueOffset"] for send in sends], list(range(120)))

    def test_a_callback_can_send_when_the_buffer_is_full(self):
        producer = cometmq.Producer(client, "chained", max_batch=1)
        chained = queue.Queue()
        with producer._changed:
            first = [producer.send(n) for n in range(4)][0]
            first.add_done_callback(lambda _: chained.put([producer.send(n) for n in range(2)]))
        self.assertTrue(all(send.result(PATIENCE) for send in chained.get(timeout=PATIENCE)))

    def test_no_name_reaches_another_route(self):
        for name in ("", ".", ".."):
            self.assertRaises(ValueError, client.get_topic, name)

    def test_a_request_waits_for_as_long_as_the_server_holds_it_by_default(self):
        with mock.patch.object(client._transport, "json") as call:
            client.send_request("asked", {"body": 1})
            client.receive("group", "asked", wait_ms=5)
        self.assertEqual([arguments[0].held_ms for arguments, _ in call.call_args_list], [30_000, 5])

    def test_a_body_that_python_cannot_parse_fails_alone(self):
        client.put_group("poison", {"retryMaxTimes": 0})
        for text in (b"9" * 5000, b"1.10"):
            client.send_raw_message("poison", text, content_type="application/json", sharding_key="k")
        got = []

        def collect(consumer, message):
            got.append(str(message.json(parse_float=Decimal)))
            consumer.stop()

        self.consume("poison", collect, lease_ms=600_000)
        (letter,) = client.list_dead_letters("poison", body_encoding="base64")["messages"]
        self.assertEqual((got, letter["reason"].split(":")[0]), (["1.10"], "ValueError"))

    def test_a_lost_answer_is_repeated_on_another_url_and_stored_once(self):
        dead = self.enterContext(socket.socket())
        dead.bind(("127.0.0.1", 0))
        proxy = self.enterContext(http.server.HTTPServer(("127.0.0.1", 0), LosesFirstAnswer))
        threading.Thread(target=proxy.handle_request, daemon=True).start()
        urls = [f"http://127.0.0.1:{port}" for port in (dead.getsockname()[1], proxy.server_port)] + [URL]
        with cometmq.Client(", ".join(urls), timeout_ms=PATIENCE * 1000) as several:
            self.assertTrue(cometmq.Producer(several, "once").send("x").result()["duplicate"])
        self.assertEqual(len(client.find_messages("once")["messages"]), 1)

    def test_an_exception_nacks_and_a_nack_can_choose_the_wait_or_give_up(self):
        client.put_group("failing", {"retryBackoffMs": [1, 3_600_000]})
        client.send_message("failing", {"body": 1})

        def fail(consumer, message):
            if message.attempt == 1:
                raise ValueError("first")
            if message.attempt == 2:
                raise cometmq.Nack("soon", delay_ms=1)
            consumer.stop()
            raise cometmq.Nack("hopeless", dead=True)

        self.consume("failing", fail, lease_ms=600_000)
        (letter,) = client.list_dead_letters("failing")["messages"]
        self.assertEqual((letter["attempts"], letter["reason"]), (3, "hopeless"))

    def test_handlers_run_together_keep_their_leases_and_finish_after_a_stop(self):
        client.put_subscription("slow", "slow", {})
        client.send_batch("slow", {"messages": [{"body": n} for n in range(3)]})
        together = threading.Barrier(3, timeout=PATIENCE)
        extended = []

        def outlast_the_lease(consumer, message):
            together.wait()
            consumer.stop()
            deadline = time.monotonic() + PATIENCE
            while time.monotonic() < deadline:
                (own,) = [m for m in client.list_pending("slow", "slow")["messages"] if m["id"] == message.id]
                if own.get("leaseExpiresAt", "") > message.message["leaseExpiresAt"]:
                    return extended.append(message.json())
                time.sleep(0.05)

        self.consume("slow", outlast_the_lease, concurrency=3, lease_ms=3000)
        self.assertEqual(sorted(extended), [0, 1, 2])
        self.assertEqual(client.get_group_lag("slow")["lag"], 0)

    def test_a_pause_is_waited_out_and_an_unreadable_topic_is_not(self):
        client.put_group("paused", {"consumeEnable": False})
        client.send_message("paused", {"body": 1})
        pauses, got = [], []

        def resume_at_the_third(failures, error):
            pauses.append(error.status)
            if len(pauses) == 3:
                client.put_group("paused", {"consumeEnable": True})
            return 0

        def collect(consumer, message):
            got.append(message.json())
            consumer.stop()

        with mock.patch("cometmq.consumer.back_off", resume_at_the_third):
            self.consume("paused", collect)
        self.assertEqual((pauses, got), ([403] * 3, [1]))
        client.put_topic("paused", {"perm": 2})
        with self.assertRaises(cometmq.ApiError):
            self.consume("paused", collect)

    def test_the_example(self):
        example = Path(__file__).parent.parent / "example.py"
        done = subprocess.run([sys.executable, "-I", example], env=os.environ | {"COMETMQ_URL": URL}, capture_output=True, timeout=PATIENCE)
        self.assertEqual(done.stdout.split()[2::3], [b"1", b"2", b"9007199254740993"], done.stderr)
