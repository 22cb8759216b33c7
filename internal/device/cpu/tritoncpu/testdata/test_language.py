"""The bridge's arithmetic against PyTorch. The Go tests run this with the bridge on the path."""

import opdev_triton  # noqa: F401  (it must come before Triton)

# isort: split
import torch
import triton
import triton.language as tl
from triton.language.extra.cann import extension, libdevice

N = 96
NARROW = (torch.bfloat16, torch.float16)


@triton.jit
def apply(x, y, out, F: tl.constexpr, COUNT: tl.constexpr):
    i = tl.arange(0, N)
    tl.store(out + tl.arange(0, COUNT), F(tl.load(x + i), tl.load(y + i)))


def check(function, reference, dtypes=NARROW, exact=False):
    for dtype in dtypes:
        x, y = (3 * torch.randn(N)).to(dtype), (0.5 + torch.rand(N)).to(dtype)
        want = reference(x, y).reshape(-1)
        got = torch.empty_like(want)
        apply[(1,)](x, y, got, function, len(want))
        torch.testing.assert_close(got, want, equal_nan=True, **({"rtol": 0, "atol": 0} if exact else {}))


def test_each_operation_rounds_to_its_type():
    check(lambda x, y: (x * y + x - 1.5) * -y, lambda x, y: (x * y + x - 1.5) * -y, exact=True)
    check(lambda x, y: x / y, lambda x, y: x.float() / y.float(), exact=True)
    check(lambda x, y: tl.fma(x, y, y), lambda x, y: x.float().mul(y).add(y).to(x.dtype), NARROW[:1], exact=True)


def test_negative_numbers_are_ordered():
    check(lambda x, y: (x < -y).to(tl.float32), lambda x, y: (x < -y).float(), exact=True)
    check(lambda x, y: tl.clamp(x, -y, y), lambda x, y: x.clamp(-y, y), exact=True)
    check(lambda x, y: tl.where(x > 0, tl.abs(x), tl.minimum(x, y)), lambda x, y: x, exact=True)
    check(lambda x, y: extension.sort(x, descending=True), lambda x, y: x.sort(descending=True)[0], exact=True)


def test_casts():
    check(lambda x, y: x.to(tl.bfloat16), lambda x, y: x.bfloat16(), (torch.float32, torch.int32), exact=True)
    check(lambda x, y: tl.log(x).to(tl.bfloat16), lambda x, y: x.log().bfloat16(), (torch.float32,))
    check(lambda x, y: x.to(tl.int32), lambda x, y: x.int(), exact=True)
    check(lambda x, y: x.to(tl.int16, bitcast=True), lambda x, y: x.view(torch.int16), exact=True)
    check(
        lambda x, y: x.to(tl.bfloat16, fp_downcast_rounding="rtz").to(tl.float32),
        lambda x, y: (x.view(torch.int32) & -65536).view(torch.float32),
        (torch.float32,),
        exact=True,
    )
    check(
        lambda x, y: (x * 64).cast(tl.int8, overflow_mode="saturate"),
        lambda x, y: (x * 64).clamp(-128, 127).to(torch.int8),
        (*NARROW, torch.int32),
    )


def test_maths_takes_narrow_floats():
    for name in ("exp", "log", "sqrt", "rsqrt", "sin", "cos", "erf", "floor", "ceil", "exp2", "log2"):
        check(lambda x, y, name=name: getattr(tl, name)(y), lambda x, y, name=name: getattr(torch, name)(y))
    check(lambda x, y: libdevice.pow(y, x) + 0 * tl.math.tanh(x), lambda x, y: y.pow(x))
    check(lambda x, y: libdevice.isnan(tl.sqrt(x)), lambda x, y: x < 0)
    check(lambda x, y: libdevice.round(tl.floor(x) + 0.5), lambda x, y: torch.where(x < 0, x.floor(), x.floor() + 1))


def test_reductions_and_dot():
    check(lambda x, y: tl.sum(x.reshape(8, 12), 0), lambda x, y: x.view(8, 12).float().sum(0).to(x.dtype))
    check(lambda x, y: tl.cumsum(y, 0), lambda x, y: y.float().cumsum(0).to(y.dtype))
    check(lambda x, y: tl.min(x), lambda x, y: x.min(), exact=True)
    check(lambda x, y: tl.argmax(-tl.abs(x), 0), lambda x, y: (-x.abs()).argmax())
    check(lambda x, y: tl.max(tl.log(x), 0, propagate_nan=True), lambda x, y: x.log().max())
    check(
        lambda x, y: tl.dot(x.reshape(8, 12), y.reshape(12, 8)).reshape(64),
        lambda x, y: x.view(8, 12).float() @ y.view(12, 8).float(),
    )


def test_python_means_what_it_does_to_the_compiler():
    @triton.jit
    def logic(x, y):
        return tl.where(x > 0 and y > 1 or not x > -2, min(x, y), max(x, y, 1.25))

    check(
        logic,
        lambda x, y: torch.where((x > 0) & (y > 1) | (x <= -2), x.minimum(y), x.maximum(y).clamp(min=1.25)),
        exact=True,
    )


def test_arguments_and_counters_are_run_time_values():
    @triton.jit
    def kernel(x, out, scale, flag):
        for i in range(-3, -2):
            if flag:
                tl.store(out, tl.load(x) * scale + i // 2)

    out = torch.zeros(1)
    kernel[(1,)](torch.tensor([1000.0], dtype=torch.float16), out, 100.0, True)
    assert out.item() == 99999  # float32 does not overflow, and // rounds towards zero


def test_bfloat16_in_memory():
    @triton.jit
    def kernel(x, totals, padded):
        i = tl.arange(0, 6)
        tl.atomic_add(totals + i % 2, tl.load(x + i), mask=i < 5)
        block = tl.make_block_ptr(x, (6,), (1,), (4,), (4,), (0,))
        tl.store(padded + tl.arange(0, 4), tl.load(block, boundary_check=(0,), padding_option="nan"))

    totals, padded = torch.ones(2, dtype=torch.bfloat16), torch.zeros(4, dtype=torch.bfloat16)
    kernel[(1,)](-torch.arange(6, dtype=torch.bfloat16), totals, padded)
    assert totals.tolist() == [-5, -3]
    assert str(padded.tolist()) == "[-4.0, -5.0, nan, nan]"


if __name__ == "__main__":
    torch.manual_seed(0)
    for name, test in list(globals().items()):
        if name.startswith("test_"):
            test()
            print("passed", name)
