"""The engine and the slow model play the same moves, and must agree on everything after each."""

import random
from types import SimpleNamespace

import pytest
from house_tables import any_changes, any_table, endgame, every_preset
from playing import every_table, hands_of
from slow_rules import GAMES, POINTS, REFUSED, SlowTable, keys_at_fault

from eights.engine import Game


def follow_deal(model, game, lead):
    hands, top = hands_of(game), game.view(0)["top"]
    assert [len(hand) for hand in hands] == [model.rules.deal] * model.players
    assert top not in model.rules.wild
    model.deal(hands, top, lead)


def assert_agree(model, game, seat):
    legal = sorted(set(model.legal()))
    assert sorted(model.every_card()) == sorted(model.rules.deck), "a card was lost or doubled"
    assert (game.over, game.winner, sorted(game.legal)) == (model.over, model.winner, legal)
    view = game.view(seat)
    for cards in ("hand", "legal", "discards"):
        view[cards].sort()
    expected = {
        "game": game.name,
        "seat": seat,
        "hand": sorted(model.hands[seat]),
        "hand_sizes": [len(hand) for hand in model.hands],
        "top": model.top,
        "suit": model.suit,
        "legal": legal if seat == model.turn else [],
        "turn": game.turn if model.over else model.turn,
        "discards": sorted(model.discards),
        "stock": len(model.stock),
        "scores": model.scores,
        "target": model.target,
        "debt": model.debt,
        "direction": model.direction,
        "calls": "manual" if model.manual else "auto",
        "starter": model.starter,
        "history": model.history,
    }
    if (view.pop("house_rules", None) is not None or game.name == "uno") and expected["legal"]:
        expected |= {"phase": model.phase, "drawn": model.drawn, "skips": model.skips, "passes": model.passes}
    assert view == expected, game.record()


def play_both(model, game, chooser, moves):
    assert_agree(model, game, game.turn)
    for _ in range(moves):
        if game.over:
            break
        mover, move, hands_before = game.turn, chooser.choice(game.legal), game.hands_played
        game.play(move)
        ended = game.last_hand if game.hands_played > hands_before else None
        model.play(move, ended["cards_left"][mover] if ended else game.view(mover)["hand"])
        assert model.hand_is_over == bool(ended), game.record()
        if ended:
            assert {**ended, "cards_left": [sorted(hand) for hand in ended["cards_left"]]} == model.last_hand
            if not model.over:
                follow_deal(model, game, (model.lead + 1) % model.players)
        assert_agree(model, game, chooser.choice([mover, game.turn, game.turn]))
    return model.met


def from_the_deal(table, seed, moves):
    chooser = random.Random(seed)
    table = table | {"max_moves": chooser.choice([2000, 2000, 2000, 90, 25, 1])}
    seed = chooser.getrandbits(64)
    game, model = Game(**table, seed=seed), SlowTable(**table)
    follow_deal(model, game, Game(players=table["players"], seed=seed).turn)  # Where no starter acts.
    return play_both(model, game, chooser, moves)


def from_an_endgame(table, seed):
    chooser, model = random.Random(seed), SlowTable(**table)
    position = endgame(table, chooser)
    model.lay_out(position["hands"], position["top"], 0, position["discards"])
    return play_both(model, Game.from_position(**table, **position, seed=seed), chooser, moves=24)


@every_table
def test_the_standard_games(table):
    for seed in range(5):
        from_the_deal(table, seed, moves=160)
    for seed in range(25):
        from_an_endgame(table, seed)


@pytest.mark.parametrize("players", [2, 3, 4, 7, 10])
@pytest.mark.parametrize(("game", "rules"), [("uno", None), ("crazy_eights", {"packs": 2})])
def test_uno_and_two_packs(game, rules, players):
    for seed in range(4):
        table = {"game": game, "players": players, "match": [None, True, False, True][seed], "rules": rules}
        from_the_deal(table, seed, moves=300)
        from_an_endgame(table, seed)


def test_a_preset_with_changes():
    rules = {"preset": "mau_mau", "packs": 2, "points": {"JS": 40, "K": 4}}
    for seed in range(10):
        from_an_endgame({"game": "crazy_eights", "players": 2, "rules": rules}, seed)


@every_preset
def test_the_presets(preset):
    for seed in range(10):
        table = {"game": "crazy_eights", "players": 2 + seed % 5, "match": seed < 5, "rules": preset}
        from_the_deal(table, seed, moves=160)
        from_an_endgame(table, seed)


def test_the_tiny_preset():
    for seed in range(40):
        table = {"game": "crazy_eights", "players": 2, "match": seed < 5, "rules": "tiny"}
        from_the_deal(table, seed, moves=40)


@pytest.mark.parametrize("players", [2, 10])
def test_a_hand_is_blocked_once_everyone_has_drawn_the_whole_pack(players):
    """Random play seldom gets there when the pile is reshuffled."""
    table = {"game": "crazy_eights", "players": players, "match": False}
    table["rules"] = {"preset": "draw_one", "packs": 2}
    game, model = Game(**table, seed=0), SlowTable(**table)
    follow_deal(model, game, game.turn)
    never_lays = SimpleNamespace(choice=lambda options: options[-1])
    assert "blocked under reshuffle" in play_both(model, game, never_lays, moves=200)


def test_a_thousand_random_rule_sets():
    met, played, seed = set(), set(), 0
    while len(played) < 1000:
        table = any_table(seed := seed + 1)
        met |= from_the_deal(table, seed, moves=70) | from_an_endgame(table, seed)
        played.add(repr((table["game"], table["rules"])))
    assert met - {"blocked under reshuffle"} == {
        *("blocked under pass", "blocked under end"),
        *("an idle pass", "a pass under a debt", "a pass after a draw", "a second hand"),
        *("a forgotten call", "a broken promise", "out after a penalty", "out after a cover's pass"),
        *("a starter that acts", "a turn after a pick-up's draw", "a turn after a pick-up's pass"),
        *("a wild card barred", "an older card barred", "a Joker added to a debt"),
        *("a last card barred in open", "a last card barred in go_on"),
        *(
            "a last resort barred",
            "a reverse that skips",
            "a rival who counts 0",
            "a second copy drawn",
        ),
        *(f"{one} answer under {value}" for one in ("an", "no") for value in ("same_rank", "matching")),
    }


def careless_changes(chooser, game):
    """Now and then with a fault that `any_changes` seldom or never has."""
    faults = [{key: GAMES["crazy_eights"][key]} for key, value in GAMES[game].items() if value is REFUSED]
    faults.append({"points": dict.fromkeys(POINTS[game], 0), **({} if game == "uno" else {"jokers": 1})})
    if game == "uno":
        faults.append({"wild": list("123456")})
    else:
        faults += [{"pack": 32}, {"pack": [*"23456789", "QS", "QS"]}]
    return any_changes(chooser, game) | (chooser.choice(faults) if chooser.random() < 0.2 else {})


@pytest.mark.parametrize(("game", "kinds_of_fault"), [("crazy_eights", 20), ("black_jack", 20), ("uno", 11)])
def test_the_same_rule_sets_are_refused_for_the_same_keys(game, kinds_of_fault):
    chooser, reasons = random.Random(game), set()
    for _ in range(600):
        players, rules = chooser.randint(2, 10), careless_changes(chooser, game)
        if faults := keys_at_fault(game, players, rules):
            with pytest.raises(ValueError, match=r"^[^\n]*$") as refusal:
                Game(game, players, rules=rules)
            assert any(all(key in str(refusal.value) for key in keys) for keys in faults), (faults, rules)
            reasons.update(faults)
        else:
            Game(game, players, rules=rules)
    assert len(reasons) == kinds_of_fault, "some reason for a refusal never came up"
