"""Self-play training and export. Needs the extra `eights[train]`."""

from importlib.util import find_spec

for _module in ("torch", "onnx", "onnxscript", "safetensors", "tensorboard", "filelock", "tomli_w"):
    if find_spec(_module) is None:
        raise ModuleNotFoundError(
            f"training and export need the train extra, and {_module} is missing: "
            "install it with `pip install '.[train]'` in a checkout of Eights",
            name=_module,
        )

from .networks.exporting import export  # noqa: E402
from .run import train  # noqa: E402

__all__ = ["export", "train"]
