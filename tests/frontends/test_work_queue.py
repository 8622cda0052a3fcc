"""Slow requests, sent straight to the application so that each hang-up comes at a known moment."""

import asyncio
import json
import os
import threading

import pytest
from sample_views import VIEW

from eights.agents import load
from eights.agents.stopping import Stopped, stop_if_asked
from eights.frontends.server import create_app
from eights.frontends.work_queue import MAX_REQUESTS


class Client:
    def __init__(self, app, agent):
        self._messages, self.status, self.body = asyncio.Queue(), None, None
        self._messages.put_nowait({"type": "http.request", "body": json.dumps(VIEW).encode()})
        path = f"/v1/agents/{agent}/act"
        scope = {"type": "http", "method": "POST", "path": path, "query_string": b"", "headers": []}
        self.served = asyncio.create_task(app(scope, self._messages.get, self._read))

    async def _read(self, message):
        if "status" in message:
            self.status = message["status"]
        else:
            self.body = json.loads(message["body"])

    def hang_up(self):
        self._messages.put_nowait({"type": "http.disconnect"})


class SlowServer:
    """Its agent `slow` thinks until `may_answer` is set, one request at a time."""

    def __init__(self):
        slow = load("greedy")
        self.app = create_app({"slow": slow, "quick": load("greedy")})
        self.is_thinking, self.may_answer, self.thoughts = threading.Event(), threading.Event(), 0
        self.has_given_up = threading.Event()
        slow.act = self._think

    def _think(self, _view):
        self.thoughts += 1
        self.is_thinking.set()
        try:
            while not self.may_answer.wait(0.01):
                stop_if_asked()
        except Stopped:
            self.has_given_up.set()
            raise
        return "KD"

    async def ask(self, times):
        clients = [Client(self.app, "slow") for _ in range(times)]
        await asyncio.to_thread(self.is_thinking.wait, 60)
        return clients


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr(os, "cpu_count", lambda: 1)
    server = SlowServer()
    yield server
    server.may_answer.set()


async def served(*clients):
    await asyncio.wait_for(asyncio.gather(*(client.served for client in clients)), 60)
    return [client.status for client in clients]


def test_waiting_work_is_dropped_when_its_client_hangs_up(server):
    async def scene():
        first, *gone, last = await server.ask(20)
        for client in gone:
            client.hang_up()
        await served(*gone)
        server.may_answer.set()
        assert await served(first, last) == [200, 200]

    asyncio.run(scene())
    assert server.thoughts == 2


def test_a_search_under_way_stops_when_its_client_hangs_up(server):
    async def scene():
        (client,) = await server.ask(1)
        client.hang_up()
        assert await asyncio.to_thread(server.has_given_up.wait, 60)

    asyncio.run(scene())


def test_a_full_queue_refuses_more_holds_up_no_other_agent_and_empties(server):
    async def scene():
        *admitted, one_too_many = await server.ask(MAX_REQUESTS + 1)
        assert await served(one_too_many, Client(server.app, "quick")) == [503, 200]
        assert "busy" in one_too_many.body["error"]
        server.may_answer.set()
        assert set(await served(*admitted)) == {200}
        assert await served(Client(server.app, "slow")) == [200]

    asyncio.run(scene())


def test_a_server_that_is_stopped_says_so(server):
    async def scene():
        (client,) = await server.ask(1)
        client.served.cancel()
        assert await served(client) == [503]

    asyncio.run(scene())
