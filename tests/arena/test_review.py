"""Reviews of records. Their ranking of whole agents is measured by benchmarks/master.py."""

import json

import numpy as np
import pytest
from house_tables import house_table
from playing import play, position, random_play, twins

from eights.arena import evaluate, review
from eights.arena.reviews.prices import choices_in, priced, win_chance_after
from eights.arena.reviews.report import Decision, Review, SeatInGame, summary_of
from eights.cli import main
from eights.engine import Game


def lets_the_king_out():
    """With no stock, the King is known. The 7 would block the hand, and the 9 counts less than a King."""
    table = {"match": False, "rules": {"empty_stock": "pass"}}
    return play(position("crazy_eights", "9H 7C | KH", "7H", stock="", **table), "9H KH")


def decision_with(loss, noise=0.0):
    return Decision(None, 0, 0, "9H", "7C", loss, noise, 0.5, ["9H", "7C"], "7H", "H", 0, [2, 1])


@pytest.fixture
def file(tmp_path):
    (path := tmp_path / "game.json").write_text(json.dumps(lets_the_king_out().record()))
    return path


def test_a_certain_win_thrown_away_loses_everything():
    found = review(lets_the_king_out())
    (decision,) = found.decisions
    assert (decision.index, decision.seat, decision.played, decision.best) == (0, 0, "9H", "7C")
    assert (decision.loss, decision.win_chance, decision.grade) == (1, 1, "blunder")
    # It was dealt a won hand, which is half a game more than its share, and the rival was given one.
    assert [(each.mean_loss, each.luck) for each in found.summaries] == [(1, 0.5), (0, 0.5)]


@pytest.mark.parametrize(
    ("game", "moves", "best"),
    [
        (position("black_jack", "5C 5D | 9S", "5H"), "5C end", "5D"),
        (position("crazy_eights", "8S 9H | 2C 3D", "7D", match=False), "8S suit:C", "suit:H"),
        (position("black_jack", "JH 4H | 9S 3C", "JC", debt=7, rules={"draw_by_choice": True}), "draw", "JH"),
        (position("black_jack", "5H 9H | 9S 3C", "4H", calls="manual"), "5H call:none", "call:last_card"),
    ],
    ids=["not_going_out", "naming_a_suit_not_held", "taking_seven", "forgetting_the_call"],
)
def test_a_planted_blunder_is_found(game, moves, best):
    last = review(play(game, moves), seat=0).decisions[-1]
    assert (last.index, last.best, last.grade) == (len(moves.split()) - 1, best, "blunder")


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(("cannot_finish", "grade"), [("8", "blunder"), ("none", None)])
def test_it_advises_against_keeping_a_card_that_cannot_finish(cannot_finish, grade, seed):
    """With no stock and only hearts in the other hand, the rules settle each line, whoever plays on."""
    rules = {"pack": "7H,9H,TH,JH,QH,KH,8S", "deal": 2, "empty_stock": "pass", "cannot_finish": cannot_finish}
    game = position("crazy_eights", "8S 9H | QH KH", "7H", discards="TH JH", match=False, rules=rules)
    assert review(play(game, "9H"), seat=0, seed=seed).decisions[-1].grade == grade


def test_a_choice_between_twins_gets_no_grade():
    games = [
        play(position("crazy_eights", "5C 5D 9S | 3S 4S", "5H", match=False), five) for five in ("5C", "5D")
    ]
    grades = [review(game, seed=seed).decisions[0].grade for game in games for seed in range(8)]
    assert grades.count(None) >= 15


@pytest.mark.parametrize(
    ("loss", "noise", "grade"),
    [
        (0.019, 0, None),
        (0.02, 0, "inaccuracy"),
        (0.04, 0, "mistake"),
        (0.08, 0, "blunder"),
        (0.05, 0.06, None),
    ],
)
def test_grades(loss, noise, grade):
    assert decision_with(loss, noise).grade == grade


def test_one_printed_loss_has_one_grade():
    losses = [least + hair for least in (0.02, 0.04, 0.08) for hair in (-4e-4, -1e-9, 0, 4e-4)]
    lines = str(Review([decision_with(loss) for loss in losses], [], False)).splitlines()[1:]
    assert sorted({tuple(line.split()[6:-2]) for line in lines}) == [
        ("1.9",),
        ("2.0", "inaccuracy"),
        ("3.9", "inaccuracy"),
        ("4.0", "mistake"),
        ("7.9", "mistake"),
        ("8.0", "blunder"),
    ]
    assert "5.0   unsure" in str(Review([decision_with(0.05, noise=0.06)], [], False))


def test_a_move_that_wins_at_once_is_certain():
    game = play(position("crazy_eights", "5C | 9S 3C", "5H", match=False, rules="free_draw"), "5C")
    (decision,) = review(game).decisions
    assert (decision.best, decision.win_chance, decision.loss) == ("5C", 1, 0)


@pytest.mark.parametrize("name", ["crazy_eights", "black_jack"])
def test_a_price_ignores_the_cards_that_the_seat_could_not_see(name):
    one, other = (review(play(game, "9C"), seat=1) for game in twins({"game": name, "players": 3}, 0))
    assert one.decisions
    assert one.decisions == other.decisions


def test_narrowing_to_a_seat_or_a_hand_changes_no_price():
    *_, game = random_play(position("crazy_eights", "9H 7C | KH 2C", "7H", rules={"deal": 2}), 1, 24)
    whole = review(game.record()).decisions
    assert game.hands_played
    assert review(game, seat=1).decisions == [each for each in whole if each.seat == 1]
    by_hand = [review(game, hand=hand).decisions for hand in range(game.hands_played + 1)]
    assert sum(map(bool, by_hand)) > 1
    assert [each for hand in by_hand for each in hand] == whole
    assert all(game.record()["moves"][each.index] == each.played for each in whole)
    choices = choices_in(game, [0, 1])
    assert priced(choices[:1]) + priced(choices[1:]) == whole


def test_a_review_advises_only_legal_moves_under_any_rules():
    priced_in_all = 0
    for seed in range(12):
        *_, game = random_play(Game(**house_table(seed), seed=seed), seed, 12)
        choices = choices_in(game, range(game.players))[-2:]
        for choice, decision in zip(choices, priced(choices), strict=True):
            before = Game.from_record(game.record() | {"moves": game.record()["moves"][: choice.place]})
            assert decision.best in before.legal
            assert decision.hand == before.view(before.turn)["hand"]
            assert 0 <= decision.loss <= decision.win_chance <= 1
            priced_in_all += 1
    assert priced_in_all > 15


def test_progress_is_told_while_a_long_hand_is_reviewed():
    *_, game = random_play(Game(match=False, rules="free_draw", seed=0), 0, 50)
    told = []
    planned = len(review(game, progress=lambda *counts: told.append(counts)).decisions)
    assert 0 < told[0][0] < planned
    assert told[-1] == (planned, planned)


def first_hand_of_a_match(scores, seed=0):
    game = position("crazy_eights", "9H 2C | KH 9C", "7H", scores=scores, seed=seed)
    play(game, "9H 9C").play_and_pause("2C")
    return game


def test_between_hands_the_chance_follows_the_scores_and_not_the_next_deal():
    ahead, behind = first_hand_of_a_match([70, 0]), first_hand_of_a_match([0, 90])
    assert win_chance_after(ahead, 0) > 0.7
    assert win_chance_after(behind, 0) < 0.3
    assert win_chance_after(ahead, 0) + win_chance_after(ahead, 1) == pytest.approx(1, abs=0.06)
    assert win_chance_after(ahead, 0) == win_chance_after(first_hand_of_a_match([70, 0], seed=1), 0)
    assert [win_chance_after(first_hand_of_a_match([95, 0]), seat) for seat in (0, 1)] == [1, 0]


def test_the_text_of_a_match_gives_each_hands_result_in_its_place():
    game = play(position("crazy_eights", "9H 2H | KH 9C", "7H", scores=[70, 0]), "9H KH 2H")
    game.deal_next()
    while len(game.legal) == 1:
        game.play(game.legal[0])
    game.play(game.legal[0])
    lines = str(review(game)).splitlines()
    assert [line.split()[0] for line in lines[:4]] == ["Move", "1", "2", "Hand"]
    assert lines[3].startswith("Hand 1 goes to seat 0. Scores: 79, 0. Chance of the match: seat 0 ")
    assert lines[4].split()[0] == str(len(game.record()["moves"]))


def test_the_interval_covers_the_truth_though_losses_come_in_runs():
    rng, covered = np.random.default_rng(0), 0
    for _ in range(300):
        games = [[decision_with(loss)] * rng.integers(1, 9) for loss in rng.uniform(0, 0.1, 30)]
        low, high = summary_of(
            [SeatInGame("a", str(name), game, None) for name, game in enumerate(games)]
        ).ci95
        covered += low < 0.05 < high
    assert 0.91 < covered / 300 < 0.98


def test_a_folder_tells_agents_apart_and_lists_the_worst_moves(tmp_path):
    evaluate("random", "champion", games=4, game="black_jack", seed=1, record=tmp_path)
    (tmp_path / "._game-000001.json").write_bytes(b"\0")
    found = review(tmp_path)
    random, champion = found.summaries
    assert (random.player, random.games, champion.player) == ("random", 4, "champion")
    assert random.ci95[1] > random.mean_loss > 2 * champion.mean_loss
    worst = random.worst[0]
    assert worst.loss == max(each.loss for each in found.decisions)
    assert json.loads((tmp_path / worst.file).read_text())["moves"][worst.index] == worst.played
    assert worst.file in str(found)


def test_the_command_prints_a_table_or_json(file, capsys):
    assert main(["review", str(file)]) == 0
    lines = capsys.readouterr().out.splitlines()
    assert lines[1].split() == ["1", "0", "7H", "9H", "7C", "100%", "100.0", "blunder", "7C", "9H"]
    assert "The costliest was move 1: 9H, where 7C was better." in lines
    assert lines[-1] == "seat 1 had no choice to make."

    assert main(["review", str(file), "--seat", "0", "--json"]) == 0
    printed = json.loads(capsys.readouterr().out)
    assert printed == review(file, 0).to_dict()
    assert (
        printed["decisions"][0].items()
        >= {"index": 0, "seat": 0, "played": "9H", "best": "7C", "loss": 1}.items()
    )


def test_one_agent_is_picked_out_by_name(file):
    file.write_text(json.dumps(lets_the_king_out().record() | {"agents": ["mine", "theirs"]}))
    assert [each.player for each in review(file.parent, agent="mine").summaries] == ["mine"]
    with pytest.raises(ValueError, match="the records name mine, theirs"):
        review(file.parent, agent="other")


def test_a_game_with_no_move_yet_has_nothing_to_grade():
    assert str(review(Game(seed=0), 0)) == "seat 0 had no choice to make."


@pytest.mark.parametrize(
    ("spoil", "options", "cause"),
    [
        (lambda file: file.write_text(file.read_text()[:-20]), [], "game.json: damaged record"),
        (lambda file: file.write_text(file.read_text().replace('"KH"]}', '"2C"]}')), [], "moves[1]"),
        (lambda file: file.write_bytes(b"\xff" * 100), [], "game.json: damaged record"),
        (lambda file: file.unlink(), [], "holds no .json record"),
        (lambda file: None, ["--seat", "2"], "seat must be"),
    ],
)
def test_a_mistake_is_one_line(file, capsys, spoil, options, cause):
    spoil(file)
    assert main(["review", str(file.parent), *options]) == 1
    printed = capsys.readouterr()
    assert (printed.out, printed.err.count("\n")) == ("", 1)
    assert cause in printed.err
