"""The operators of the study: a float64 golden of each, and correct and wrong kernels that work in float32.

A correct kernel follows another order or formula than its golden, as one for a chip would.
"""

import torch

EPS = 1e-5
CORES = 40
BLOCK_BYTES = 32


def in_float64(function):
    return lambda x: function(x.double()).to(x.dtype)


def in_float32(function):
    return lambda x: function(x.float()).to(x.dtype)


def weights(x):
    return torch.randn(x.shape[-1], 48, generator=torch.Generator().manual_seed(0)).to(x.dtype)


GOLDEN = {
    "rms_norm": in_float64(lambda x: x * torch.rsqrt(x.square().mean(-1, keepdim=True) + EPS)),
    "layer_norm": in_float64(lambda x: torch.nn.functional.layer_norm(x, x.shape[-1:], eps=EPS)),
    "softmax": in_float64(lambda x: x.softmax(-1)),
    "gelu": in_float64(torch.nn.functional.gelu),
    "silu": in_float64(torch.nn.functional.silu),
    "row_sum": in_float64(lambda x: x.sum(-1)),
    "matmul": in_float64(lambda x: x @ weights(x)),
}


def row_sum(x, accumulator=torch.float32):
    """Adds one vector of 64 lanes after another, and then the lanes."""
    lanes = torch.zeros(*x.shape[:-1], 64, dtype=accumulator)
    for part in x.split(64, -1):
        lanes[..., : part.shape[-1]] += part.to(accumulator)
    while lanes.shape[-1] > 1:
        lanes = torch.add(*lanes.chunk(2, -1))
    return lanes.float()


def rms_norm(x, eps=EPS, fewer=0, accumulator=torch.float32):
    return x / torch.sqrt(row_sum(x * x, accumulator) / (x.shape[-1] - fewer) + eps)


def layer_norm(x):
    return rms_norm(x - row_sum(x) / x.shape[-1])


def softmax(x):
    powers = torch.exp(x - x.amax(-1, keepdim=True))
    return powers * row_sum(powers).reciprocal()


def gelu(x):
    return 0.5 * x * (1 + torch.erf(x * 0.5**0.5))


def matmul(x):
    return sum(a @ b for a, b in zip(x.split(256, -1), weights(x).split(256)))


def tail_dropped(x):
    """Writes only whole blocks of each row. What it leaves is zero, which hides better than poison."""
    out = in_float32(rms_norm)(x)
    out[..., x.shape[-1] - x.shape[-1] % (BLOCK_BYTES // x.element_size()) :] = 0
    return out


def core_skipped(x):
    out = in_float32(rms_norm)(x)
    shares = out.view(-1, x.shape[-1]).chunk(CORES)
    shares[len(shares) // 2].zero_()
    return out


KERNELS = {
    "rms_norm": in_float32(rms_norm),
    "layer_norm": in_float32(layer_norm),
    "softmax": in_float32(softmax),
    "gelu": in_float32(gelu),
    "silu": in_float32(lambda x: x / (1 + torch.exp(-x))),
    "row_sum": in_float32(lambda x: row_sum(x).squeeze(-1)),
    "matmul": in_float32(matmul),
    "tail dropped": tail_dropped,
    "one core skipped": core_skipped,
    "accumulation in float16": in_float32(lambda x: rms_norm(x, accumulator=torch.float16)),
    "eps dropped": in_float32(lambda x: rms_norm(x, eps=0)),
    "N-1 for N": in_float32(lambda x: rms_norm(x, fewer=1)),
    "tanh GELU": in_float32(lambda x: torch.nn.functional.gelu(x, approximate="tanh")),
}
