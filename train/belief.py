"""Fits `master`'s belief to the champions' self-play. Run: python -m eights.train.belief FILE.npz

The network learns to tell a rival's true hand from even guesses at it, and so how much likelier each hand is.
"""

import io
import random
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
import typer
from torch import Tensor, nn

from ..agents.networks.champion import Champion
from ..agents.networks.learned import predict
from ..agents.search.belief import BELIEF_VERSION, MOST_ALIKE, log_odds_of
from ..agents.search.belief_features import (
    CARD_FEATURES,
    CONCERNED_SETS,
    DECISION_FEATURES,
    BeliefFeatures,
    Sets,
    belief_features,
    flags_of,
)
from ..engine.knowledge.layout import NO_HISTORY
from ..engine.rules.house import FULL_SIZE_PRESETS
from ..engine.rules.options import Options
from ..engine.tables import Seeds, Tables
from .files import write_atomically

WIDTH = 32
GUESSES = 31  # Even ones, beside each true hand.
_GAMES_AT_ONCE = 32
_MOST_DECISIONS = 40  # Of one game, so that long ones do not crowd out the rest.
_ASKED = 0.5  # The share of decisions that become examples; neighbours are much alike.
_FORGOTTEN = 0.04  # The share of those that have no history, as an app's view may have none.
_SLIPS = 0.05  # The share of moves played loosely, so that no choice is thought impossible.
_LOOSE = 20.0
_BATCH = 256


class Examples(NamedTuple):
    features: BeliefFeatures
    hands: Sets  # The true one, and then the guesses.


def examples(count: int, rng: random.Random) -> Examples:
    """About `count` rivals, as the seat to move saw them."""
    parts, found = [], 0
    while found < count:
        options = _some_table(rng)
        for table in _decisions(options, rng):
            if rng.random() < _ASKED / (options.players - 1):
                parts.append(_seen_by_the_mover(table, rng))
                found += options.players - 1
    *features, hands = (np.concatenate(column) for column in zip(*parts, strict=True))
    return Examples(BeliefFeatures(*features), hands)


def _some_table(rng: random.Random) -> Options:
    game, players = rng.choice(("crazy_eights", "black_jack")), rng.choice((2,) * 20 + (3, 4, 6))
    if game == "black_jack":
        return Options(game, players, calls=rng.choice(("auto",) * 7 + ("manual",)))
    rules = rng.choice(list(FULL_SIZE_PRESETS)) if rng.random() < 0.15 and players < 6 else None
    return Options(game, players, match=rng.random() < 0.08, rules=rules)


def _decisions(options: Options, rng: random.Random) -> Iterator[Tables]:
    """A copy of the table at each decision of some games."""
    tables = Tables.blank(options, _GAMES_AT_ONCE)
    tables.deal(np.arange(_GAMES_AT_ONCE), _seeds(_GAMES_AT_ONCE, rng))
    champion, noise = Champion(), np.random.default_rng(rng.getrandbits(63))
    for _ in range(_MOST_DECISIONS):
        if not len(rows := tables.in_play()):
            return
        yield from map(tables.take, rows[:, None])
        prediction, slips = predict(champion, tables, rows), [rng.random() < _SLIPS for _ in rows]
        tables.play(rows, np.where(slips, prediction.sample(_LOOSE, noise), prediction.best()))


def _seen_by_the_mover(table: Tables, rng: random.Random) -> tuple[np.ndarray, ...]:
    if rng.random() < _FORGOTTEN:
        table.missing = 1 << NO_HISTORY
    guesses = table.take(np.zeros(GUESSES, np.int64))
    guesses.guess(_seeds(GUESSES, rng))
    rivals = (table.turn[0] + np.arange(1, table.players[0])) % table.players[0]
    hands = np.concatenate([table.hands, guesses.hands])[:, rivals].T
    cards, *rest = belief_features(table)
    return cards.astype(np.float16), *rest, hands


def _seeds(count: int, rng: random.Random) -> Seeds:
    return np.frombuffer(rng.randbytes(8 * count), np.uint64).copy()


def new_network() -> nn.Module:
    sizes = {
        "choice": (DECISION_FEATURES, 2 * WIDTH),
        "message": (2 * WIDTH, CONCERNED_SETS * WIDTH),
        "card": (CARD_FEATURES, WIDTH),
        "mix": (WIDTH, WIDTH),
        "held": (WIDTH, 1),
        "suit": (WIDTH, MOST_ALIKE),
        "rank": (WIDTH, MOST_ALIKE),
    }
    return nn.ModuleDict({name: nn.Linear(*size) for name, size in sizes.items()})


def cross_entropy(network: nn.Module, data: Examples, rows: Sets) -> Tensor:
    """In nats, at finding which hand is true. Even odds give log(1 + GUESSES)."""
    cards, decisions, *sets = (part[rows] for part in data.features)
    concerned, families, hands = (torch.from_numpy(flags_of(part)) for part in (*sets, data.hands[rows]))
    features = BeliefFeatures(
        torch.from_numpy(cards).float(), torch.from_numpy(decisions), concerned, families
    )
    by_card, *by_family = log_odds_of(dict(network.named_parameters()), features)
    alike = (hands @ families.mT).long().clamp(max=MOST_ALIKE)
    by_count = nn.functional.pad(torch.cat(by_family, 1).cumsum(2), (1, 0))
    log_odds = (hands @ by_card[..., None])[..., 0] + by_count.gather(2, alike.mT).sum(1)
    return -log_odds.log_softmax(1)[:, 0].mean()


def fit(data: Examples, epochs: int, seed: int) -> nn.Module:
    torch.manual_seed(seed)
    network, rng, size = new_network(), np.random.default_rng(seed), len(data.hands)
    batches = [
        rows for _ in range(epochs) for rows in np.array_split(rng.permutation(size), -(-size // _BATCH))
    ]
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 0.01, total_steps=len(batches), pct_start=0.1)
    for rows in batches:
        optimiser.zero_grad()
        cross_entropy(network, data, rows).backward()
        optimiser.step()
        schedule.step()
    return network


def main(file: Path, hands: int = 130_000, epochs: int = 3, seed: int = 1) -> None:
    """Fit the belief to so many hands, and write its weights."""
    rng = random.Random(seed)
    network = fit(examples(hands, rng), epochs, seed)
    weights = {name: values.numpy() for name, values in network.state_dict().items()}
    content = io.BytesIO()
    np.savez(content, version=BELIEF_VERSION, **weights)
    write_atomically(file, content.getvalue())
    unseen = examples(hands // 20, rng)
    with torch.no_grad():
        gain = np.log(1 + GUESSES) - cross_entropy(network, unseen, np.arange(len(unseen.hands))).item()
    print(f"On {len(unseen.hands):,} new hands, it gains {gain:.3f} nats on an even guess.")


if __name__ == "__main__":
    typer.run(main)
