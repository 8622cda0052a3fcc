"""NumPy records declared as annotated classes, so that compiled code has named, type-checked fields."""

from typing import Annotated, Any, get_type_hints

import numpy as np
from numba import types
from numba.extending import intrinsic, overload
from numpy.typing import NDArray

from .jit import on_cpu, primitive

Flag = Annotated[bool, np.bool_]
Small = Annotated[int, np.int8]
Number = Annotated[int, np.int32]
Total = Annotated[int, np.int64]
Set = Annotated[int, np.int64]
Seed = Annotated[np.uint64, np.uint64]
Real = Annotated[float, np.float32]


def dtype_of(struct: type) -> np.dtype[Any]:
    fields = get_type_hints(struct, include_extras=True).items()
    return np.dtype([(name, hint.__metadata__[0]) for name, hint in fields], align=True)


def record_in(numbers: NDArray[np.float32], first: int, dtype: np.dtype[Any]) -> Any:
    """The record that lies in a row of `numbers` from `first` on. So one kernel serves rows of any width."""
    return numbers[first : first + dtype.itemsize // 4].view(dtype).view(np.recarray)[0]


@primitive(record_in)
def _cast(_context: Any, numbers: Any, _first: Any, dtype: Any) -> Any:
    def emit(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        start = context.make_array(numbers)(context, builder, arguments[0]).data
        return builder.bitcast(builder.gep(start, [arguments[1]]), context.get_value_type(dtype.dtype))

    return dtype.dtype(numbers, types.int64, dtype), emit


def scratch(dtype: np.dtype[Any]) -> Any:
    """A record to work in, which is not cleared. Compiled, it lies on the stack until the caller returns."""
    return np.empty(1, dtype).view(np.recarray)[0]


def _allocate(_context: Any, dtype: Any) -> Any:
    def emit(context: Any, builder: Any, *_call: Any) -> Any:
        with builder.goto_entry_block():
            record = builder.alloca(context.get_data_type(dtype.dtype))
        record.align = 64
        return record

    return dtype.dtype(dtype), emit


on_cpu(scratch)(_allocate)
# As a `primitive`, it would have a function of its own on a GPU, and the record would end with that.
_allocate_on_gpu: Any = intrinsic(_allocate)
overload(scratch, inline="always", target="cuda")(lambda dtype: lambda dtype: _allocate_on_gpu(dtype))


def layout_of(dtype: np.dtype[Any], first: int = 0) -> dict[str, slice]:
    """Where each field of a record of floats lies in a row of numbers."""
    return {
        name: slice(first + offset // 4, first + (offset + field.itemsize) // 4)
        for name, (field, offset, *_) in (dtype.fields or {}).items()
    }
