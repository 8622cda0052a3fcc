"""The manual's lower bounds on exploitability in full Black Jack, from replies that are trained to an agent.

The runs are kept in the folder, and one that is finished is not made again.
"""

import argparse
from pathlib import Path

from measure import print_table, scaled, win_rate
from processes import ROOT

from eights.train import train

REPLIES = {
    "To `greedy`": {"against": "greedy"},
    "To `champion`": {"against": "champion"},
    "To `champion`, from its weights": {"against": "champion", "init": "champion", "learning_rate": 0.001},
}
SNAPSHOTS, DECISIONS_A_SNAPSHOT = 8, scaled(1_000_000)
REPORTED_SNAPSHOTS = (1, 2, 4, 8)
GAMES, SEED_OF_THE_DEALS = scaled(20_000), 9101


def win_rates(run: Path, settings: dict) -> list[str]:
    if not (run / "opponent.onnx").exists():
        budget = {"decisions": SNAPSHOTS * DECISIONS_A_SNAPSHOT, "snapshots": SNAPSHOTS, "eval_games": 0}
        train(run, resume=run.exists(), game="black_jack", draw_budget="none", seed=1, **budget, **settings)
    files = (run / "snapshots" / f"{snapshot:03}.onnx" for snapshot in REPORTED_SNAPSHOTS)
    return [
        win_rate(file, settings["against"], GAMES, SEED_OF_THE_DEALS, game="black_jack") for file in files
    ]


def main(folder: Path) -> None:
    columns = [win_rates(folder / str(number), settings) for number, settings in enumerate(REPLIES.values())]
    decisions = [f"{snapshot * DECISIONS_A_SNAPSHOT:,}" for snapshot in REPORTED_SNAPSHOTS]
    rows = zip(decisions, *columns, strict=True)
    print_table(f"The reply's wins in {GAMES:,} hands", ["Decisions", *REPLIES], rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folder", type=Path, default=ROOT / "runs" / "best_reply")
    main(**vars(parser.parse_args()))
