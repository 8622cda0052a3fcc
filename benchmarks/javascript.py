"""What a page downloads for the JavaScript package, and the processor time of a move in Node."""

import gzip
import json
import subprocess
from pathlib import Path
from typing import Any

from measure import report

from eights.agents import load
from eights.engine import Game

ROOT = Path(__file__).parents[1]
PACKAGE = ROOT / "frontends" / "js"
VIEWS = 500
TABLES: dict[str, tuple[dict[str, Any], int]] = {
    "crazy_eights": ({"game": "crazy_eights"}, 400),
    "black_jack": ({"game": "black_jack"}, 400),
    "house_rules": ({"game": "crazy_eights", "rules": "switch"}, 800),
}
"""For each model: a table that takes it, and the most kilobytes that a page may download."""

IN_NODE = """
import { json } from "node:stream/consumers";
import { load } from "eights";
const [views, champion] = [await json(process.stdin), await load("champion")];
await champion.act(views[0]);
for (let round = 0; round < 2; round++) {
  const before = process.cpuUsage();
  for (const view of views) await champion.act(view);
  const { user, system } = process.cpuUsage(before);
  console.log((user + system) / 1000 / views.length);
}
"""


def real_views(table: dict[str, Any]) -> list[dict[str, Any]]:
    """Decisions from the champion's games against itself."""
    champion, views = load("champion"), []
    while len(views) < VIEWS:
        game = Game(**table, seed=len(views))
        while not game.over:
            view = game.view(game.turn)
            views += [view] if len(game.legal) > 1 else []
            game.play(champion.act(view))
    return views[:VIEWS]


def kilobytes_compressed(*files: Path) -> float:
    return sum(len(gzip.compress(file.read_bytes(), 6)) for file in files) / 1000


def main() -> None:
    subprocess.run(["npm", "run", "--silent", "prepack"], cwd=PACKAGE, check=True)
    code = kilobytes_compressed(ROOT / "examples" / "opponent_in_a_page.html", *PACKAGE.glob("src/**/*.js"))
    report("The example page and every module, by gzip", code, "kB")
    for model, (table, most) in TABLES.items():
        size = code + kilobytes_compressed(ROOT / "models" / f"{model}.onnx")
        report(f"{model}: all that a page downloads, by gzip", size, "kB", under=most)
        command, views = ["node", "--input-type=module", "-e", IN_NODE], json.dumps(real_views(table))
        cold, warm = map(float, subprocess.check_output(command, cwd=PACKAGE, input=views, text=True).split())
        report(f"{model}: first {VIEWS} moves, with Node's compiler threads", cold, "ms a move", under=5)
        report(f"{model}: next {VIEWS} moves", warm, "ms a move", under=5)


if __name__ == "__main__":
    main()
