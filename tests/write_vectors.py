"""Write models/test_vectors.json, for ports to other languages. Run it whenever a shipped model changes."""

import itertools
import json
from pathlib import Path

import numpy as np
from sample_views import only_required
from views_everywhere import PRESET_TABLES, RANDOM_TABLES, STANDARD_TABLES, WIDE_TABLES, decisions_at

from eights.agents import load
from eights.agents.networks.opponent_file import session_for
from eights.engine import MOVES, moves_of, observe
from eights.engine.knowledge.view import parse_view

MODELS = Path(__file__).parents[1] / "models"
VECTORS = MODELS / "test_vectors.json"
CHAMPIONS = ("crazy_eights.onnx", "black_jack.onnx", "house_rules.onnx")
CLEAR_LEAD = 0.01  # So that no runtime's rounding changes the move.


def model_for(view):
    return f"{view['game']}.onnx" if parse_view(view).options.feature_version == 1 else "house_rules.onnx"


def observation_for(view):
    """As its model reads it."""
    return observe(view, version=3 if model_for(view) == "house_rules.onnx" else 1)


def outputs_for(view, session):
    """The logit of each legal move, and the chance of winning."""
    moves = moves_of(view["game"])[: session.get_inputs()[1].shape[1]]
    given = {"observation": observation_for(view)[None], "action_mask": np.isin(moves, view["legal"])[None]}
    logits, value = session.run(["logits", "value"], given)
    return {move: float(logits[0, moves.index(move)]) for move in view["legal"]}, float(value[0])


def shipped_sessions():
    return {name: session_for((MODELS / name).read_bytes()) for name in CHAMPIONS}


def first_clear_vector(views, sessions):
    for view in views:
        logits, value = outputs_for(view, sessions[model_for(view)])
        second, best = sorted(logits.values())[-2:]
        if best - second > CLEAR_LEAD and load("champion").act(view) == max(logits, key=logits.get):
            return {
                "model": model_for(view),
                "view": view,
                # The fewest digits that give each float32 back.
                "observation": [int(x) if x.is_integer() else float(str(x)) for x in observation_for(view)],
                "logits": {move: round(logit, 5) for move, logit in logits.items()},
                "value": round(value, 5),
                "move": load("champion").act(view),
            }
    raise AssertionError("no view had a clear best move")


def sources():
    """For each vector, the views that it may be made from."""
    for seed, table in enumerate([*STANDARD_TABLES, *PRESET_TABLES[::3], *WIDE_TABLES, *RANDOM_TABLES[-12:]]):
        yield itertools.islice(decisions_at(table, seed), seed % 8, 200)
    for table in STANDARD_TABLES[:6:2]:
        yield map(only_required, itertools.islice(decisions_at(table), 200))


if __name__ == "__main__":
    sessions = shipped_sessions()
    lines = [json.dumps(first_clear_vector(views, sessions), separators=(",", ":")) for views in sources()]
    actions = f'"actions": {json.dumps(MOVES)}, "uno_actions": {json.dumps(moves_of("uno"))}'
    head = f'"format": "eights-test-vectors", "version": 1, {actions}'
    VECTORS.write_text(f'{{{head}, "vectors": [\n' + ",\n".join(lines) + "\n]}\n")
    print(f"Wrote {len(lines)} vectors to {VECTORS}")
