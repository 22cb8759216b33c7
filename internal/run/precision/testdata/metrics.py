"""Times single-threaded PyTorch on the five metrics: python metrics.py DTYPE GOLDEN ACTUAL prints seconds."""

import sys
import time

import torch


def metrics(golden, actual):
    golden, actual = golden.float(), actual.float()
    distance = (actual - golden).abs_()
    relative = distance / golden.abs().add_(1e-7)
    cosine = torch.dot(golden, actual) / (torch.linalg.vector_norm(golden) * torch.linalg.vector_norm(actual))
    return [float(x) for x in (distance.max(), distance.mean(), relative.max(), relative.mean(), cosine)]


def read(path):
    with open(path, "rb") as file:
        return torch.frombuffer(bytearray(file.read()), dtype=getattr(torch, sys.argv[1]))


def seconds(golden, actual):
    start = time.process_time()
    metrics(golden, actual)
    return time.process_time() - start


torch.set_num_threads(1)
tensors = read(sys.argv[2]), read(sys.argv[3])
print(min(seconds(*tensors) for _ in range(5)))
