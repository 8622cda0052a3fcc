"""NumPy records declared as annotated classes, so that compiled code has named, type-checked fields."""

from typing import Annotated, Any, get_type_hints

import numpy as np

Flag = Annotated[bool, np.bool_]
Small = Annotated[int, np.int8]
Number = Annotated[int, np.int32]
Set = Annotated[int, np.int64]
Seed = Annotated[np.uint64, np.uint64]
Real = Annotated[float, np.float32]


def dtype_of(struct: type) -> np.dtype[Any]:
    fields = get_type_hints(struct, include_extras=True).items()
    return np.dtype([(name, hint.__metadata__[0]) for name, hint in fields], align=True)
