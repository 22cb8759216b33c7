"""Runs a test kernel from the library that the first argument names."""

import ctypes
import sys

import torch

_library = ctypes.CDLL(sys.argv[1])
count_work = _library.count_work
_run = _library.run
_run.restype = ctypes.c_char_p
_run.argtypes = [ctypes.c_char_p] + [ctypes.c_void_p, ctypes.c_int64] * 3 + [ctypes.c_int64, ctypes.c_double]


def launch(name: str, a: torch.Tensor, b: torch.Tensor, out: torch.Tensor, option: int = 0) -> None:
    extents = [value for tensor in (a, b, out) for value in (tensor.data_ptr(), tensor.nbytes)]
    fault = _run(name.encode(), *extents, option, 60).decode()
    assert not fault, f"{name}: {fault}"
