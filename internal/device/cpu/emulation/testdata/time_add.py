"""Prints the best seconds of an emulated add of 16M elements, and of torch.add on one thread."""

import sys
import time

import torch
from rig import launch

torch.set_num_threads(1)
dtype, tile, rounds = sys.argv[2], int(sys.argv[3]), int(sys.argv[4])
a, b = torch.randn(2, 1 << 24).to(getattr(torch, dtype))
ours, theirs = torch.zeros_like(a), torch.zeros_like(a)
emulated = native = float("inf")
for _ in range(rounds):
    start = time.thread_time()
    launch(dtype, a, b, ours, tile)
    middle = time.thread_time()
    torch.add(a, b, out=theirs)
    emulated, native = min(emulated, middle - start), min(native, time.thread_time() - middle)
assert torch.equal(ours, theirs)
print(emulated, native)
