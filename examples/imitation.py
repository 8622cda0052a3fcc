"""Teach the card network to play like the champion, from a `Batch`, and then go on from there with PPO."""

import argparse
import copy
from pathlib import Path

import torch
from card_network import CardNetwork
from torch.nn.functional import binary_cross_entropy, cross_entropy

from eights.agents import load
from eights.arena import evaluate
from eights.engine import Batch
from eights.train import export, train

GAME, TABLES, LEARNING_RATE = "black_jack", 512, 0.005


def imitate(decisions):
    """Each step of the tables is a minibatch, with the champion's policy and chance of winning as targets."""
    batch, champion = Batch(GAME, size=TABLES, seed=1), load("champion@1", seed=1)
    student = CardNetwork(batch.observation.shape[1], batch.action_mask.shape[1])
    optimizer = torch.optim.Adam(student.parameters())
    for done in range(0, decisions, TABLES):
        observation, mask, history = map(
            torch.tensor, (batch.observation, batch.action_mask, batch.history())
        )
        taught_logits, taught_chance = map(torch.tensor, champion.advise_batch(batch))
        logits, chance = student(observation, mask, history.long())
        policy_loss = cross_entropy(logits.masked_fill(~mask, -1e9), taught_logits.softmax(1))
        value_loss = binary_cross_entropy(chance.squeeze(1), taught_chance)

        optimizer.param_groups[0]["lr"] = LEARNING_RATE * (1 - done / decisions)
        optimizer.zero_grad()
        (policy_loss + value_loss).backward()
        optimizer.step()
        batch.step(champion.act_batch(batch))
    return student


def report(file, games):
    result = evaluate(file, "greedy", games, seed=2)
    print("Won {:.1%} against greedy (95% interval {:.1%} to {:.1%})".format(result.win_rate, *result.ci95))


def main(decisions, games, out):
    torch.manual_seed(1)
    student = imitate(decisions)
    out.mkdir(parents=True, exist_ok=True)
    export(student, out / "imitated.onnx", game=GAME)
    report(out / "imitated.onnx", games)

    def pretrained(_observation_size, _action_count):
        return copy.deepcopy(student)

    # A low learning rate, and little reward for entropy, keep what it has been taught.
    gently = {"learning_rate": 0.0005, "entropy": 0.005, "steps": 24, "eval_games": 0}
    report(train(out / "ppo", network=pretrained, game=GAME, decisions=decisions, seed=1, **gently), games)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=300_000, help="decisions in each of the two stages")
    parser.add_argument("--games", type=int, default=10_000, help="games to measure each stage by")
    parser.add_argument("--out", type=Path, default=Path("runs/imitation"), help="a new folder")
    args = parser.parse_args()
    main(args.steps, args.games, args.out)
