"""The weights that `--init` starts from."""

from dataclasses import dataclass
from pathlib import Path

from torch import Tensor

from ..agents.champion import Champion
from ..agents.encoder import Shape
from ..agents.opponent_file import OpponentFile
from ..engine.rules.options import Options
from .checkpoint import CHECKPOINT_NAME, load_checkpoint
from .network import Network
from .opponent import weights_in


@dataclass(frozen=True)
class Start:
    weights: dict[str, Tensor]
    shape: Shape

    @property
    def widths(self) -> dict[str, int]:
        """As settings."""
        move_width, width = self.weights["context.weight"].shape
        return {"width": width, "move_width": move_width}


def start_for(init: str, table: Options) -> Start:
    """From `champion`, a checkpoint or its run's folder, or an opponent that this trainer made."""
    path = Path(init).expanduser()
    if init.strip().lower() == "champion":
        start = Start(*weights_in(Champion().network_for(table)))
    elif path.suffix.lower() == ".onnx":
        start = Start(*weights_in(OpponentFile.at(path)))
    elif not path.exists():
        raise ValueError(f"init: there is no file {path}; name a checkpoint, an .onnx opponent or champion")
    else:
        checkpoint = load_checkpoint(path / CHECKPOINT_NAME if path.is_dir() else path)
        start = Start(checkpoint.weights, checkpoint.settings.shape)
    try:
        Network(start.shape, **start.widths).load_state_dict(start.weights)
    except (KeyError, ValueError, RuntimeError):
        raise ValueError(
            f"init: {init} was not made by `eights train`: its network has other layers"
        ) from None
    if not all(tensor.isfinite().all() for tensor in start.weights.values()):
        raise ValueError(f"init: {init} has weights that are not finite numbers")
    return start
