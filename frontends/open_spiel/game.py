"""One hand of Eights as an OpenSpiel game."""

from collections.abc import Callable
from pathlib import Path
from typing import Any
from urllib.parse import urlparse
from urllib.request import url2pathname

import numpy as np
import pyspiel

from ...engine.knowledge.layout import OBSERVATION_SIZES
from ...engine.log import LoggedTable, observe_one
from ...engine.rules.bags import cards_in
from ...engine.rules.house import PRESETS
from ...engine.rules.notation import plain_word
from ...engine.rules.options import DEFAULT_MAX_MOVES, Options
from ...engine.rules.table import MAX_SEATS, NOBODY
from ...engine.rules.variants import variant_of
from ...engine.validation import whole_number
from .chance_outcomes import Outcomes
from .hand import FIRST_LEAD, Hand, Play
from .resampling import resampled

_DEFAULTS: dict[str, Any] = {
    "game": "crazy_eights",
    "players": 2,
    "rules": "none",
    "calls": "auto",
    "max_moves": DEFAULT_MAX_MOVES,
}

GAME_TYPE = pyspiel.GameType(
    short_name="eights",
    long_name="Eights: Crazy Eights, British Black Jack and UNO",
    dynamics=pyspiel.GameType.Dynamics.SEQUENTIAL,
    chance_mode=pyspiel.GameType.ChanceMode.EXPLICIT_STOCHASTIC,
    information=pyspiel.GameType.Information.IMPERFECT_INFORMATION,
    utility=pyspiel.GameType.Utility.ZERO_SUM,
    reward_model=pyspiel.GameType.RewardModel.TERMINAL,
    max_num_players=MAX_SEATS,
    min_num_players=2,
    provides_information_state_string=True,
    provides_information_state_tensor=False,
    provides_observation_string=True,
    provides_observation_tensor=True,
    parameter_specification=_DEFAULTS,
)


class EightsGame(pyspiel.Game):
    def __init__(self, params: dict[str, Any] | None = None) -> None:
        params = _DEFAULTS | (params or {})
        options = _options(**params)
        if isinstance(rules := _rules_in(params["rules"]), Path):
            params["rules"] = rules.as_uri()  # OpenSpiel saves its parameters in one string, with commas.
        info = pyspiel.GameInfo(
            num_distinct_actions=options.action_count,
            max_chance_outcomes=FIRST_LEAD + options.players,
            num_players=options.players,
            min_utility=_loss(options),
            max_utility=1.0,
            utility_sum=0.0,
            # OpenSpiel also takes this as the most steps of chance. A card is taken again only once laid.
            max_game_length=options.max_moves + len(cards_in(options.in_force.deck)) + 1,
        )
        super().__init__(GAME_TYPE, info, params)
        self.start = Hand.new(options)
        self.action_names = (*options.naming.moves, *(f"lead:{seat}" for seat in range(options.players)))

    def __reduce__(self) -> tuple[Any, ...]:
        """OpenSpiel's own would leave out the Python half of the game."""
        return EightsGame, (self.get_parameters(),)

    def new_initial_state(self) -> "EightsState":
        return EightsState(self)

    def make_py_observer(
        self, iig_obs_type: pyspiel.IIGObservationType | None = None, params: dict[str, Any] | None = None
    ) -> "_Observer | _Recaller | None":
        """An observer sees what one seat sees. OpenSpiel expects None for any other kind."""
        if params:
            raise ValueError("an observer of eights takes no parameters")
        kind = iig_obs_type or pyspiel.IIGObservationType(perfect_recall=False)
        if not kind.public_info or kind.private_info != pyspiel.PrivateInfoType.SINGLE_PLAYER:
            return None
        return _Recaller() if kind.perfect_recall else _Observer(self.start.options)


def _rules_in(parameter: str) -> Path | str | None:
    """A file, by its path or its URL; a preset's name; or None."""
    if plain_word(parameter) in ("none", ""):
        return None
    path = Path(url2pathname(urlparse(parameter).path) if parameter.startswith("file:") else parameter)
    is_file = plain_word(parameter) not in PRESETS and (path.suffix or path.expanduser().is_file())
    return path.expanduser().absolute() if is_file else parameter


def _options(game: str, players: int, rules: str, calls: str, max_moves: int) -> Options:
    """OpenSpiel's parameters have no null, and every one has a value whichever game is meant."""
    variant = variant_of(game)
    return Options(
        game,
        players,
        match=False if variant.is_scored else None,
        calls=calls if variant.has_calls or calls != "auto" else None,
        max_moves=max_moves,
        rules=_rules_in(rules),
    )


def _loss(options: Options) -> float:
    return -1 / (options.players - 1)


class EightsState(pyspiel.State):
    def __init__(self, game: EightsGame) -> None:
        super().__init__(game)
        self.hand = game.start

    def current_player(self) -> int:
        stage = self.hand.stage
        if not isinstance(stage, Play):
            return pyspiel.PlayerId.CHANCE
        return stage.log.turn if stage.log.legal else pyspiel.PlayerId.TERMINAL

    def is_terminal(self) -> bool:
        return isinstance(self.hand.stage, Play) and not self.hand.stage.log.legal

    def chance_outcomes(self) -> Outcomes:
        return list(self.hand.outcomes)

    def returns(self) -> list[float]:
        play, seats = self.hand.play, range(self.hand.options.players)
        winner = NOBODY if play is None else play.log.table.winner[0]
        if winner == NOBODY:
            return [0.0 for _ in seats]
        return [1.0 if seat == winner else _loss(self.hand.options) for seat in seats]

    def resample_from_infostate(self, player: int, sampler: Callable[[], float]) -> "EightsState":
        """A state that `player` cannot tell from this one. `sampler` gives numbers from 0 to 1."""
        state, rng = self.get_game().new_initial_state(), np.random.default_rng(int(sampler() * 2**53))
        for action in resampled(self.hand, _checked(self, player), rng).actions:
            state.apply_action(action)
        return state

    def _legal_actions(self, _player: int) -> list[int]:
        return self.hand.legal

    def _apply_action(self, action: int) -> None:
        self.hand = self.hand.after(action)

    def _action_to_string(self, _player: int, action: int) -> str:
        return self.get_game().action_names[action]

    def __str__(self) -> str:
        """Every action so far, hidden cards included."""
        names = self.get_game().action_names
        return " ".join([names[action] for action in self.hand.actions])


class _Observer:
    """A seat's view. The tensor is the engine's observation, and is all 0 during the deal."""

    _SHOWN = ("seat", "hand", "hand_sizes", "top", "suit", "discards", "stock", "debt", "direction", "legal")

    def __init__(self, options: Options) -> None:
        self.tensor = np.zeros(OBSERVATION_SIZES[options.feature_version], np.float32)
        self.dict = {"observation": self.tensor}

    def set_from(self, state: EightsState, player: int) -> None:
        if state.hand.play is None:
            self.tensor.fill(0)
        else:
            observe_one(state.hand.play.log.table.array, _checked(state, player), self.tensor)

    def string_from(self, state: EightsState, player: int) -> str:
        if state.hand.play is None:
            return f"seat: {player}"
        # A new log has no history to spell out.
        view = LoggedTable(state.hand.play.log.table).view(_checked(state, player))
        return "\n".join(f"{key}: {_in_words(view[key])}" for key in self._SHOWN)


class _Recaller:
    """A seat's information state. It has no tensor, since a hand's length has no useful bound."""

    def __init__(self) -> None:
        self.tensor = None
        self.dict: dict[str, Any] = {}

    def set_from(self, state: EightsState, player: int) -> None:
        raise ValueError("eights has no information state tensor; use its observation tensor")

    def string_from(self, state: EightsState, player: int) -> str:
        play = state.hand.play
        return f"seat: {player}" if play is None else play.recalled_by(_checked(state, player))


def _checked(state: EightsState, player: int) -> int:
    return whole_number("player", player, 0, state.hand.options.players - 1)


def _in_words(value: object) -> str:
    return " ".join(map(str, value)) if isinstance(value, list) else str(value)
