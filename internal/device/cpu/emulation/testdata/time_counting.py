"""Prints the best seconds of an emulated add of 16M elements, with its work counted and without."""

import sys
import time

import torch
from rig import count_work, launch

dtype, tile, rounds = sys.argv[2], int(sys.argv[3]), int(sys.argv[4])
a, b, out = torch.randn(3, 1 << 24).to(getattr(torch, dtype))
best = {True: float("inf"), False: float("inf")}
for _ in range(rounds):
    for counts in best:
        count_work(counts)
        start = time.thread_time()
        launch(dtype, a, b, out, tile)
        best[counts] = min(best[counts], time.thread_time() - start)
print(*best.values())
