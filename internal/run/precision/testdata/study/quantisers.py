"""The int8 quantisers of the study: float64 references, and correct and wrong kernels that work in float32."""

import torch

SCALE, OFFSET = 0.037, 3


def peak(x):
    return x.abs().amax(-1, keepdim=True).clamp(min=1e-6)


def normed(x):
    return x * torch.rsqrt(x.square().mean(-1, keepdim=True) + 1e-6) * torch.linspace(0.5, 1.5, x.shape[-1])


def scaled(x, top=127.0):
    return x * (top / peak(x))


def quantiser(function, dtype=torch.float32):
    return lambda x: function(x.to(dtype)).clamp(-128, 127).to(torch.int8)


GOLDEN = {
    "dynamic": quantiser(lambda x: (x * 127 / peak(x)).round(), torch.float64),
    "normed": quantiser(lambda x: scaled(normed(x)).round(), torch.float64),
    "static": quantiser(lambda x: (x / SCALE + OFFSET).round(), torch.float64),
}

KERNELS = {
    "multiplies by 127 / max": quantiser(lambda x: scaled(x).round()),
    "divides by the scale": quantiser(lambda x: (x / (peak(x) / 127)).round()),
    "rounds halves away from zero": quantiser(lambda x: (scaled(x).abs() + 0.5).floor() * x.sign()),
    # The A2 has no cast from float32 to int8, so many kernels take this way.
    "casts through float16": quantiser(lambda x: scaled(x).half().round()),
    "after an RMSNorm": quantiser(lambda x: scaled(normed(x)).round()),
    "after an RMSNorm, through float16": quantiser(lambda x: scaled(normed(x)).half().round()),
    "static scale and offset": quantiser(lambda x: (x * (1 / SCALE) + OFFSET).half().round()),
    "truncates": quantiser(lambda x: scaled(x).trunc()),
    "rounds down": quantiser(lambda x: scaled(x).floor()),
    "adds a half and truncates": quantiser(lambda x: (scaled(x) + 0.5).trunc()),
    "scales by 128": quantiser(lambda x: scaled(x, 128).round()),
    "scales by 127.5": quantiser(lambda x: scaled(x, 127.5).round()),
    "computes in bfloat16": quantiser(lambda x: scaled(x).round(), torch.bfloat16),
}
