"""What the tests of the Gymnasium and SB3 environments share."""

import numpy as np
import onnx
from onnx import TensorProto, helper

from eights.agents.networks.opponent_file import metadata_for
from eights.engine.knowledge.layout import OBSERVATION_SIZES
from eights.engine.rules.options import Options

IDS = {
    "crazy_eights": "eights.envs:eights/CrazyEights-v0",
    "black_jack": "eights.envs:eights/BlackJack-v0",
    "uno": "eights.envs:eights/Uno-v0",
}


class FirstLegal:
    """A user's agent, which keeps the views that it was shown."""

    def __init__(self):
        self.views = []

    def act(self, view):
        self.views.append(view)
        return view["legal"][0]


def random_legal(masks, rng):
    return (masks * (1 + rng.random(masks.shape))).argmax(axis=-1)


def write_first_legal_opponent(path, game):
    """An opponent whose logits are its mask, so that it plays as `FirstLegal` does."""
    options = Options(game)
    observations, actions = (
        ["batch", OBSERVATION_SIZES[options.feature_version]],
        ["batch", options.action_count],
    )
    graph = helper.make_graph(
        [helper.make_node("Cast", ["action_mask"], ["logits"], to=TensorProto.FLOAT)],
        "first_legal",
        [
            helper.make_tensor_value_info("observation", TensorProto.FLOAT, observations),
            helper.make_tensor_value_info("action_mask", TensorProto.BOOL, actions),
        ],
        [helper.make_tensor_value_info("logits", TensorProto.FLOAT, actions)],
    )
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 18)], ir_version=8)
    helper.set_model_props(model, metadata_for([game], options.feature_version, "{}"))
    onnx.save(model, path)
    return path


def trajectory(env, steps, seed):
    """Every observation and reward of seeded random play in a vector environment."""
    rng = np.random.default_rng(0)
    seen = [env.reset(seed=seed)[0].ravel()]
    for _ in range(steps):
        observations, rewards, *_ = env.step(random_legal(env.action_masks(), rng))
        seen += [observations.ravel(), rewards]
    return np.concatenate(seen)
