import json
import re
import socket
from concurrent.futures import ThreadPoolExecutor
from itertools import islice, product
from pathlib import Path
from urllib.parse import quote

import httpx
import pytest
import schemathesis
from fastapi.testclient import TestClient
from house_tables import every_preset
from hypothesis import given
from hypothesis import strategies as st
from playing import random_play, seeded
from sample_views import AS_TYPED, TYPED, VIEW, WRONG_VIEWS, damaged_views, real_views
from schemathesis import checks
from views_everywhere import WIDE_TABLES, decisions_at

from eights.agents import NAMES, load
from eights.cli import main
from eights.engine import Game
from eights.engine.rules.house import PRESETS
from eights.frontends.answers import MAX_REQUEST_BYTES
from eights.frontends.roster import load_agents
from eights.frontends.schema import view_schema
from eights.frontends.server import create_app

FILE = Path(__file__).parents[2] / "models" / "crazy_eights.onnx"
ACT = "/v1/agents/champion/act"


@pytest.fixture(scope="module")
def client():
    with TestClient(create_app(load_agents(["champion", "greedy", f"mine={FILE}"]))) as client:
        yield client


def refusal(response):
    return response.status_code, response.json()["error"]


def test_a_view_gets_a_move_whatever_content_type_it_claims(client):
    move = load("champion").act(VIEW)
    assert client.post(ACT, json=VIEW | {"seed": "ours"}).json() == {"move": move}
    as_curl_sends_it = {"Content-Type": "application/x-www-form-urlencoded"}
    typed = json.dumps(AS_TYPED, ensure_ascii=False, indent=2).replace("\n", "\r\n").encode("utf-8-sig")
    assert client.post(ACT, content=typed, headers=as_curl_sends_it).json() == {"move": TYPED[move]}


def test_the_manuals_view_gets_the_answer_that_it_shows(client):
    page = (Path(__file__).parents[2] / "docs" / "server.md").read_text("utf-8")
    view = page.partition("```json\n")[2].partition("```")[0]
    assert f"{ACT}\n{client.post(ACT, content=view).text}\n" in page


def test_settings_hold_for_one_request(client):
    for seed in range(10):
        answer = client.post(ACT, json=VIEW, params={"temperature": 50, "seed": seed, "explain": True})
        assert answer.json() == vars(load("champion", seed, temperature=50).advise(VIEW))
    assert client.post(f"{ACT}?explain=1", json=VIEW).json() == vars(load("champion").advise(VIEW))


@every_preset
def test_a_house_table_of_six_is_played_by_its_rules_written_out_or_named(client, preset):
    rules = PRESETS[preset] | {"deal": 4}
    for game in random_play(Game("crazy_eights", 6, seed=1, rules=rules), seed=1, moves=12):
        view = game.view(game.turn)
        assert client.post(f"{ACT}?explain=1", json=view).json() == vars(load("champion").advise(view))
    view = (game := Game("crazy_eights", seed=1, rules=preset)).view(game.turn)
    named = client.post(f"{ACT}?explain=1", json=view | {"house_rules": preset.replace("_", "-").title()})
    assert named.json() == vars(load("champion").advise(view))


@pytest.mark.parametrize("table", WIDE_TABLES[3:], ids=str)
def test_uno_two_packs_and_ten_seats_are_served(client, table):
    for view in islice(decisions_at(table), 3):
        assert client.post(f"{ACT}?explain=1", json=view).json() == vars(load("champion").advise(view))
        assert client.post("/v1/agents/greedy/act", json=view).json()["move"] in view["legal"]
        assert client.post("/v1/agents/mine/act", json=view).status_code == 422


def test_bad_house_rules_are_refused_by_key_and_a_client_can_name_no_file(client, tmp_path):
    (tmp_path / "ours.toml").write_text("draw_limit = 1")
    for rules, cause in (
        ({"draw_limit": 0}, "draw_limit: "),
        (str(tmp_path / "ours.toml"), "unknown preset"),
    ):
        status, error = refusal(client.post(ACT, json=VIEW | {"house_rules": rules}))
        assert status == 422
        assert error.startswith(f"bad view: house_rules: {cause}")


def test_overlong_rules_are_refused_unread_by_the_api_and_by_the_table(client):
    rules = {"skip": "2" + " " * 1_000_000 + "z"}
    new_game = {"game": "crazy_eights", "players": 2, "opponent": "greedy", "rules": rules}
    for route, body in ((ACT, VIEW | {"house_rules": rules}), ("/table/new", new_game)):
        status, error = refusal(client.post(route, json=body))
        assert status == 422
        assert error.endswith("skip: must be at most 2,000 characters long")


def test_a_level_or_a_temperature_takes_the_place_of_the_operators():
    client = TestClient(create_app(load_agents(["champion", "champion@easy", "champion@5"])))
    for name, setting, seed in product(
        ("champion", "champion@easy", "champion@5"),
        ({"level": "easy"}, {"level": "medium"}, {"level": "hard"}, {"temperature": 0}, {"temperature": 9}),
        range(3),
    ):
        answer = client.post(
            f"/v1/agents/{name}/act", json=VIEW, params={**setting, "seed": seed, "explain": 1}
        )
        assert answer.json() == vars(load("champion", seed, **setting).advise(VIEW))


def test_the_operators_seed_repeats_a_series_at_a_level():
    client = TestClient(create_app(load_agents(["champion"], seed=3)))
    agent = load("champion", seed=3, level="medium")
    answers = [client.post(f"{ACT}?level=medium&explain=1", json=VIEW).json() for _ in range(40)]
    assert answers == [vars(agent.advise(VIEW)) for _ in range(40)]


def test_the_operators_seed_repeats_a_series_of_requests():
    client, agent = TestClient(create_app(load_agents(["random"], seed=3))), load("random", seed=3)
    moves = [client.post("/v1/agents/random/act", json=VIEW).json()["move"] for _ in range(20)]
    assert moves == [agent.act(VIEW) for _ in range(20)]


def test_it_describes_itself(client):
    every_game = ["crazy_eights", "black_jack", "uno"]
    assert client.get("/v1/agents").json()["agents"] == [
        {"name": "champion", "games": every_game, "learned": True},
        {"name": "greedy", "games": every_game, "learned": False},
        {"name": "mine", "games": ["crazy_eights"], "learned": True},
    ]
    assert client.get("/v1/health").json()["status"] == "ok"
    assert client.get("/v1/view.schema.json").json() == view_schema()
    assert "/openapi.json" in client.get("/docs").text
    act = client.get("/openapi.json").json()["paths"]["/v1/agents/{name}/act"]["post"]
    example = act["requestBody"]["content"]["application/json"]["example"]
    assert client.post(ACT, json=example).json()["move"] in example["legal"]


@pytest.mark.parametrize(
    "name", ["tips", "json:loads", str(FILE), FILE.name, "champion@easy", "master@10000"]
)
def test_only_the_operators_agents_exist(client, name):
    assert client.post(f"/v1/agents/{quote(name, safe='')}/act", json=VIEW).status_code == 404


def test_an_unknown_agent_is_told_the_known_ones(client):
    response = client.post("/v1/agents/tips/act", json=VIEW)
    assert refusal(response) == (404, "unknown agent 'tips'; use champion, greedy, mine")


def test_a_wrong_view_is_refused_by_field(client):
    for field, view in WRONG_VIEWS:
        status, error = refusal(client.post(ACT, json=view))
        assert (status, error.split(": ")[1]) == (422, field)
    other_game = client.post("/v1/agents/mine/act", json=VIEW | {"game": "black_jack"})
    assert refusal(other_game) == (422, "game: this opponent plays crazy_eights, not black_jack")


@pytest.mark.parametrize(
    ("path", "setting"),
    [
        (f"{ACT}?temperature=-1", "temperature"),
        (f"{ACT}?temperature=nan", "temperature"),
        (f"{ACT}?seed={2**64}", "seed"),
        (f"{ACT}?level=expert", "level"),
        (f"{ACT}?level=easy&temperature=3", "level"),
        ("/v1/agents/greedy/act?level=easy", "level"),
        (f"{ACT}?explain=why", "explain"),
        ("/v1/agents/greedy/act?temperature=1", "temperature"),
    ],
)
def test_a_wrong_setting_is_refused_by_name(client, path, setting):
    status, error = refusal(client.post(path, json=VIEW))
    assert status == 422
    assert error.startswith(setting)


def test_the_size_limit_holds_with_or_without_a_declared_length(client):
    fits = json.dumps(VIEW).encode().ljust(MAX_REQUEST_BYTES)
    assert client.post(ACT, content=fits).status_code == 200
    for body in (fits + b" ", iter([fits, b" "])):
        assert refusal(client.post(ACT, content=body)) == (413, "the request is larger than 2,000,000 bytes")


def test_a_huge_request_is_refused_before_its_body_comes_and_a_dropped_one_is_harmless(served):
    address = httpx.URL(served)
    head = f"POST {ACT} HTTP/1.1\r\nHost: {address.host}\r\nContent-Length: %d\r\n\r\n".encode()
    with socket.create_connection((address.host, address.port), timeout=30) as connection:
        connection.sendall(head % 10**10)
        assert connection.recv(100).startswith(b"HTTP/1.1 413")
    with socket.create_connection((address.host, address.port)) as connection:
        connection.sendall(head % 100 + b"{")
    assert httpx.get(f"{served}/v1/health").status_code == 200


def test_other_origins_are_let_in_only_by_name(client):
    def allowed(client, origin):
        asking = {"Access-Control-Request-Method": "POST", "Access-Control-Request-Headers": "content-type"}
        before = client.options(ACT, headers={"Origin": origin, **asking})
        wrong = client.post(ACT, headers={"Origin": origin}, json={})
        return {response.headers.get("Access-Control-Allow-Origin") for response in (before, wrong)}

    pasted = ["http://LocalHost:5173/game/", "https://cards.example:443"]
    opened = TestClient(create_app(load_agents(["champion"]), allow_origins=pasted))
    assert allowed(client, "http://localhost:5173") == {None}
    assert allowed(opened, "http://localhost:5173") == {"http://localhost:5173"}
    assert allowed(opened, "https://cards.example") == {"https://cards.example"}
    assert allowed(opened, "http://localhost:5174") == {None}


@pytest.mark.parametrize(
    ("reached_at", "host", "origin", "status"),
    [
        ("127.0.0.1", "127.0.0.1:8000", "http://127.0.0.1:8000", 200),
        ("127.0.0.1", "127.0.0.1:8000", "http://localhost:8000", 200),
        ("127.0.0.1", "[::1]:9000", "http://[::1]:9000", 200),  # Through a tunnel.
        ("127.0.0.1", "127.0.0.1:8000", "https://cards.example", 403),
        ("127.0.0.1", "127.0.0.1:8000", "http://localhost:5173", 403),
        ("127.0.0.1", "127.0.0.1:8000", "https://localhost:8000", 403),
        ("127.0.0.1", "127.0.0.1:8000", "null", 403),
        ("127.0.0.1", "127.0.0.1:8000", "http://[:port", 403),
        ("127.0.0.1", "cards.example:8000", "http://cards.example:8000", 403),  # A name aimed at loopback.
        ("127.0.0.1", "localhost.example:8000", "http://localhost.example:8000", 403),
        ("192.0.2.1", "cards.example:8000", "http://cards.example:8000", 200),
        ("192.0.2.1", "cards.example:8000", "http://localhost:8000", 403),
    ],
)
def test_only_the_servers_own_pages_are_served_unasked(client, reached_at, host, origin, status):
    browser = TestClient(client.app, base_url=f"http://{reached_at}:8000")
    headers = {"Host": host, "Origin": origin, "Content-Type": "text/plain"}
    assert browser.post(ACT, content=json.dumps(VIEW), headers=headers).status_code == status


def test_a_table_behind_a_proxy_is_told_of_the_flag_that_lets_it_in(client):
    proxied = {"Origin": "https://cards.example"}
    status, error = refusal(client.post("/table/new", json={}, headers=proxied))
    assert status == 403
    assert error.endswith("--allow-origin https://cards.example")
    assert client.get("/v1/agents", headers=proxied).status_code == 403
    script = re.search(r'src="([^"]+\.js)"', client.get("/").text)[1]
    assert client.get(script, headers=proxied).status_code == 200

    for allowed in ("https://cards.example", "*"):
        opened = TestClient(create_app(load_agents(["champion"]), allow_origins=[allowed]))
        assert opened.post(ACT, json=VIEW, headers=proxied).status_code == 200


def test_it_listens_on_loopback_and_32_clients_each_get_their_own_answers(served):
    assert served.startswith("http://127.0.0.1:")
    views = real_views()[::200]

    def play(seed):
        settings = {"temperature": seed % 4, "seed": seed, "explain": True}
        return [http.post(ACT, json=view, params=settings).json() for view in views]

    with httpx.Client(base_url=served, timeout=60) as http, ThreadPoolExecutor(32) as clients:
        for seed, answers in enumerate(clients.map(play, range(32))):
            assert answers == [vars(load("champion", seed, temperature=seed % 4).advise(v)) for v in views]


def test_schemathesis_finds_no_fault(client):
    schema = schemathesis.openapi.from_asgi("/openapi.json", client.app)
    act = schema["/v1/agents/{name}/act"]["POST"]
    champion = {"path_parameters": {"name": "champion"}}
    cases = st.one_of(
        *(schema[path]["GET"].as_strategy() for path in ("/v1/agents", "/v1/health", "/v1/view.schema.json")),
        act.as_strategy(),
        *(act.as_strategy(mode, **champion) for mode in schemathesis.GenerationMode),
        # Views made from the schema alone seldom name real cards, so some start from real games.
        (damaged_views() | st.just(VIEW)).flatmap(
            lambda view: act.as_strategy(body=view, media_type="application/json", **champion)
        ),
    )
    statuses = set()

    @seeded(120)
    @given(cases)
    def fuzz(case):
        conformance = [checks.status_code_conformance, checks.response_schema_conformance]
        statuses.add(case.call_and_validate(checks=[checks.not_a_server_error, *conformance]).status_code)

    fuzz()
    assert statuses >= {200, 404, 422}


def test_agents_are_named_for_urls(tmp_path):
    files = [tmp_path / name for name in ("Monday run/opponent.onnx", "lr=0.1/opponent.onnx", "été?.onnx")]
    for file in files:
        file.parent.mkdir(exist_ok=True)
        file.symlink_to(FILE)
    agents = load_agents(
        [*map(str, files), f"{FILE}@0.5", "Champion@Easy", "deep=ismcts@5000", "tips", "tips"]
    )
    names = ["monday-run", "lr-0.1", "ete", "crazy_eights@0.5", "champion@easy", "deep", "tips"]
    assert list(agents) == names
    assert (agents["crazy_eights@0.5"].temperature, agents["deep"].simulations) == (0.5, 5000)
    assert tuple(load_agents()) == NAMES


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["nobody"], "unknown agent 'nobody'"),
        (["tips", "tips=greedy"], "two agents would be called tips"),
        (["json:JSONDecoder"], "unknown agent"),
        (["greedy", "--port", "70000"], "port must be a whole number from 0 to 65,535"),
        (["greedy", "--allow-origin", "localhost:5173"], "an origin looks like http://localhost:5173"),
    ],
)
def test_a_wrong_argument_gets_one_line(arguments, cause, capsys):
    assert main(["serve", *arguments]) == 1
    assert cause in capsys.readouterr().err


def test_a_port_in_use_gets_one_line(capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert main(["serve", "greedy", "--port", str(port)]) == 1
    assert capsys.readouterr().err.endswith(f"eights: port {port} is in use; choose another with --port\n")
