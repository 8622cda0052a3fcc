"""`eights export`."""

from pathlib import Path
from typing import Annotated

import typer

from .options import NetworkOption


def command(
    checkpoint: Annotated[
        Path,
        typer.Argument(metavar="CHECKPOINT", help="A run's folder or checkpoint, or a MaskablePPO .zip."),
    ],
    out: Annotated[Path, typer.Option(metavar="FILE", help="The .onnx file to write.")],
    network: NetworkOption = None,
    force: Annotated[bool, typer.Option("--force", help="Replace the file if it exists.")] = False,
) -> None:
    """Turn a checkpoint or a MaskablePPO .zip into an .onnx opponent.

    A .zip holds pickles, which can run any code when loaded: export only those that you trust.
    """
    if out.suffix.lower() != ".onnx":
        raise ValueError(f"--out must name an .onnx file, not {out}")
    if out.exists() and not force:
        raise ValueError(f"{out} already exists; choose another --out, or give --force to replace it")
    if checkpoint.suffix.lower() == ".zip":
        if network:
            raise ValueError("a .zip holds its own network, so leave --network out")
        from ..train.sb3 import export_zip

        export_zip(checkpoint, out)
    else:
        from ..train.run import export_checkpoint

        export_checkpoint(checkpoint, out, network)
    print(out)
