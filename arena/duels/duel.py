"""One agent against another over duplicate deals, cut into rounds that can be played in any order."""

import math
from dataclasses import dataclass, field, replace
from pathlib import Path

from ...agents import BuiltInAgent
from ...agents.seating import answers_many
from ...engine.rules.options import Options
from ...engine.validation import one_of
from ..entrants import Entrant, notes_on
from .result import Result
from .tally import Tally, interval, totals

MAX_GAMES = 10**9
ON_ERROR = ("raise", "forfeit")
_FEWEST_DEALS, _MOST_DEALS = 16, 1024  # In a round.


@dataclass(eq=False)
class Duel:
    agent: Entrant
    vs: Entrant
    options: Options
    games: int
    seed: int
    on_error: str = "raise"
    record: Path | None = None
    rounds_wanted: int = 16  # To share out between workers, and to show progress by.
    tally: Tally = field(default_factory=Tally)

    def __post_init__(self) -> None:
        one_of("on_error", self.on_error, ON_ERROR)

    @property
    def is_built_in(self) -> bool:
        """No user's object takes part, so any thread may play it."""
        return all(isinstance(side.agent, BuiltInAgent) for side in (self.agent, self.vs))

    @property
    def is_batched(self) -> bool:
        """An object with only `act` may keep a game's state, so it must meet one game after another."""
        agents = self.agent.agent, self.vs.agent
        return all(isinstance(agent, BuiltInAgent) or answers_many(agent) for agent in agents)

    def rounds(self) -> range:
        """The number of each round's first game. The cut never depends on the workers."""
        deals = math.ceil(self.games / self.options.players / self.rounds_wanted)
        return range(0, self.games, self.options.players * min(max(deals, _FEWEST_DEALS), _MOST_DEALS))

    def mirrored(self) -> "Duel":
        """The same two-player games, from the other side."""
        return replace(self, agent=self.vs, vs=self.agent, tally=self.tally.mirrored())

    def result(self) -> Result:
        """Of the games tallied so far."""
        games, wins = totals(self.tally.deals)
        players, divisor = self.options.players, max(games, 1)
        has_points = self.options.variant.is_scored
        return Result(
            agent=self.agent.name,
            vs=self.vs.name,
            table=self.options.for_game(),
            seed=self.seed,
            games=games,
            wins=wins,
            no_winner=self.tally.no_winner,
            win_rate=wins / divisor,
            ci95=interval(self.tally.deals),
            fair_share=1 / players,
            mean_points=self.tally.points / divisor if has_points else None,
            mean_points_against=self.tally.points_against / divisor / (players - 1) if has_points else None,
            hands=self.tally.hands,
            forfeits=self.tally.forfeits,
            forfeits_against=self.tally.forfeits_against,
            notes=notes_on([self.agent, self.vs], self.options),
        )
