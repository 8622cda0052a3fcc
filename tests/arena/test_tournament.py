import csv
import json
import shutil
from html.parser import HTMLParser

import pytest
from playwright.sync_api import sync_playwright

from eights.arena import AgentFailure, evaluate, tournament

BOTS = ["random", "tips", "greedy"]


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.links, self.texts = set(), [], []
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.links += [value for name, value in attributes if name.endswith(("src", "href"))]

    def handle_data(self, text):
        self.texts.append(text)


def rows_of(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize("table", [{"match": False}, {"game": "black_jack", "players": 3}], ids=str)
def test_ranks_the_bots_whatever_the_workers(table):
    standings = tournament(BOTS, 4000, seed=1, workers=1, **table)
    assert standings == tournament(BOTS, 4000, seed=1, workers=3, **table)
    assert standings.agents == ["tips", "greedy", "random"]
    tips, greedy, random = standings.ratings
    assert random.ci95[1] < greedy.ci95[0] < greedy.ci95[1] < tips.ci95[0]
    assert [result.games for result in standings.results] == [4000] * 6
    result = standings.result("tips", "greedy")
    assert result == evaluate("tips", "greedy", 4000, seed=result.seed, **table)


def test_both_sides_of_a_two_player_pairing_add_up():
    standings = tournament(BOTS[:2], 301, match=False, max_moves=10, seed=0)
    one, other = standings.results
    assert one.no_winner == other.no_winner > 0
    assert one.wins + other.wins + one.no_winner == 301
    assert one.mean_points == other.mean_points_against


def test_an_agent_may_enter_twice():
    assert set(tournament(["greedy", "greedy"], 10, seed=0).agents) == {"greedy", "greedy #2"}


@pytest.mark.parametrize("agents", [[], ["greedy"], "greedy", ["greedy"] * 65])
def test_a_wrong_field_is_refused(agents):
    with pytest.raises(ValueError, match="a tournament takes"):
        tournament(agents)


def test_its_files_agree_and_names_stay_text(tmp_path):
    names = ["<script>alert(1)</script>", '=SUM(1,"2")', r"$\frac$ 七 & co"]
    standings = tournament(dict(zip(names, BOTS, strict=True)), 200, seed=0)
    standings.save(tmp_path)

    assert json.loads((tmp_path / "tournament.json").read_text()) == standings.to_dict()
    assert {row["agent"] for row in rows_of(tmp_path / "ratings.csv")} == {names[0], f"'{names[1]}", names[2]}
    wins = [int(row["wins"]) for row in rows_of(tmp_path / "results.csv")]
    assert wins == [result.wins for result in standings.results]
    page = Page(tmp_path / "report.html")
    assert "svg" in page.tags
    assert "script" not in page.tags
    assert all(link.startswith("#") for link in page.links)
    assert {*names, *(f"{result.win_rate:.1%}" for result in standings.results)} <= set(page.texts)

    with pytest.raises(ValueError, match="already holds"):
        standings.save(tmp_path)


def test_the_report_can_be_read_on_a_phone(tmp_path):
    names = ["runs/2026-a-very-long-folder-name/with/more/folders/opponent.onnx@easy", *"abcde"]
    tournament(dict(zip(names, BOTS * 2, strict=True)), 20, match=False, seed=0).save(tmp_path)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 360, "height": 640})
        page.goto((tmp_path / "report.html").as_uri())
        shown = page.evaluate(
            """[...document.querySelectorAll("body *")].filter(each => each.getClientRects().length).map(
                each => [each.getBoundingClientRect().right, parseFloat(getComputedStyle(each).fontSize)])"""
        )
        browser.close()
    assert max(right for right, _ in shown) <= 360
    assert min(size for _, size in shown) >= 12


def test_with_no_winner_there_is_a_report_but_no_rating(tmp_path):
    standings = tournament(BOTS, 10, game="black_jack", max_moves=1, seed=0)
    standings.save(tmp_path)
    assert standings.ratings == []
    assert "No game had a winner." in Page(tmp_path / "report.html").texts


def test_the_others_finish_when_one_fails():
    class Broken:
        def act(self, view):
            raise KeyError("hand")

    with pytest.raises(AgentFailure, match="Broken raised KeyError") as caught:
        tournament([Broken(), *BOTS], 100, seed=0, workers=2)
    standings = caught.value.so_far
    assert [result.games for result in standings.results] == [100] * 6
    assert (standings.agents[-1], len(standings.ratings), len(standings.failures)) == ("Broken", 3, 1)
