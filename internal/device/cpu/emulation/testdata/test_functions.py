"""Compares each kernel of functions.cpp with PyTorch."""

import math

import torch
import torch.nn.functional as F
from rig import launch

torch.manual_seed(1)
f32, f16, bf16, i64, i32, i16 = torch.float32, torch.float16, torch.bfloat16, torch.int64, torch.int32, torch.int16
NAMES = {f32: "float", f16: "half", bf16: "bfloat16_t", i64: "int64_t", i32: "int32_t", i16: "int16_t"}
NAMES.update({torch.int8: "int8_t", torch.uint8: "uint8_t"})
FLOATS, NUMBERS = (f32, f16), (f32, f16, i32, i16)
NONE, RINT, FLOOR, CEIL, ROUND, TRUNC, ODD = range(7)
failures = []


def check(name, x, y, want, option=0, ulps=0):
    got = torch.empty(want.numel(), dtype=want.dtype)
    try:
        launch(f"{name} {NAMES[x.dtype]} {NAMES[want.dtype]}", x.clone(), y.clone(), got, option)
        tolerance = ulps and ulps * torch.finfo(want.dtype).eps
        torch.testing.assert_close(got, want.flatten(), rtol=tolerance, atol=tolerance, equal_nan=True)
    except AssertionError as error:
        failures.append(f"{name} {x.dtype} to {want.dtype}, option {option}: {error}")


def sample(dtype, count=1001):
    if not dtype.is_floating_point:
        limits = torch.iinfo(dtype)
        return torch.randint(limits.min, limits.max, (count,), dtype=dtype)
    special = torch.tensor([0, -0.0, 0.5, 1.5, -2.5, 1e-7, math.inf, -math.inf, math.nan])
    return torch.cat([special, torch.randn(count - len(special)) * 3])[torch.randperm(count)].to(dtype)


def gelu(x):
    return x * torch.sigmoid(2 * math.sqrt(2 / math.pi) * (x + 0.044715 * x**3))


def test_exact_arithmetic():
    """These must round exactly as PyTorch's own arithmetic in that type does."""
    for dtypes, references in {
        NUMBERS: {
            "Add": torch.add,
            "Sub": torch.sub,
            "Mul": torch.mul,
            "Max": torch.maximum,
            "Min": torch.minimum,
            "Adds": lambda x, y: x + 3,
            "Muls": lambda x, y: x * 3,
            "Maxs": lambda x, y: x.clamp(min=3),
            "Mins": lambda x, y: x.clamp(max=3),
            "Duplicate": lambda x, y: torch.full_like(x, 3),
            "ArithProgression": lambda x, y: (3 + 2 * torch.arange(len(x))).to(x.dtype),
        },
        FLOATS: {
            "Div": torch.div,
            "AddRelu": lambda x, y: (x + y).relu(),
            "SubRelu": lambda x, y: (x - y).relu(),
            "LeakyRelu": lambda x, y: F.leaky_relu(x, 3),
            "ClampMax": lambda x, y: x.clamp(max=3),
            "ClampMin": lambda x, y: x.clamp(min=3),
            "ReGlu": lambda x, y: x * y.relu(),
            "Fmod": lambda x, y: torch.fmod(x.double(), y.double()).to(x.dtype),
        },
        (i16,): {
            "And": torch.bitwise_and,
            "Or": torch.bitwise_or,
            "Xor": torch.bitwise_xor,
            "Not": lambda x, y: ~x,
            "ShiftRight": lambda x, y: x >> 3,
            "ShiftLeft": lambda x, y: (x << 3 & 0x7FFF) | (x & -0x8000),
        },
    }.items():
        for dtype in dtypes:
            for name, reference in references.items():
                x, y = sample(dtype), sample(dtype)
                check(name, x, y, reference(x, y))


def test_functions():
    same_name = """Abs Exp Reciprocal Relu Rsqrt Sqrt Acos Acosh Asin Asinh Atan Atanh Ceil Cos Cosh Erf Erfc Floor Frac
        Lgamma Log Log10 Log2 Round Sigmoid Sign Sin Sinh Tan Tanh Trunc""".split()
    references = {name: lambda x, y, name=name: getattr(torch, name.lower())(x) for name in same_name}
    references.update(
        Ln=lambda x, y: x.log(),
        Silu=lambda x, y: F.silu(x),
        Gelu=lambda x, y: F.gelu(x, approximate="tanh"),
        FasterGelu=lambda x, y: x * torch.sigmoid(1.702 * x),
        Swish=lambda x, y: x * torch.sigmoid(3 * x),
        SwiGLU=lambda x, y: x * y * torch.sigmoid(3 * y),
        GeGLU=lambda x, y: x * gelu(y),
        Power=torch.pow,
        PowerOfScalar=lambda x, y: 3**x,
        FusedMulAdd=lambda x, y: x * y + x,
        FusedMulAddRelu=lambda x, y: (x * y + x).relu(),
        MulAddDst=lambda x, y: x * x + y,
        Axpy=lambda x, y: 3 * x + y,
    )
    for dtype in FLOATS:
        for name, reference in references.items():
            x, y = sample(dtype), sample(dtype).nan_to_num(1, 2, 3)
            if name.endswith("GLU"):
                x = x.nan_to_num(1, 2, 3)
            check(name, x, y, reference(x.double(), y.double()).to(dtype), ulps=1 if dtype == f16 else 8)


def round_to(exact, dtype, mode):
    """Chooses between the two values of a float type that lie either side of each exact one."""
    nearest = exact.to(dtype)
    towards = torch.where(nearest.double() > exact, -math.inf, math.inf).to(dtype)
    other = torch.where(nearest.double() == exact, nearest, torch.nextafter(nearest, towards))
    low, high = torch.minimum(nearest, other), torch.maximum(nearest, other)
    if mode == ODD:
        return torch.where(low.view(i16) & 1 == 1, low, high)
    tie = exact - low.double() == high.double() - exact
    away, inwards = torch.where(exact < 0, low, high), torch.where(exact < 0, high, low)
    return {NONE: nearest, RINT: nearest, FLOOR: low, CEIL: high, TRUNC: inwards, ROUND: away.where(tie, nearest)}[mode]


def test_cast():
    directed = (RINT, FLOOR, CEIL, ROUND, TRUNC)
    for dtype in (f16, bf16):
        for x in torch.arange(-(1 << 15), 1 << 15).to(i16).view(dtype).split(8192):
            check("Cast", x, x[:8], x.float(), NONE)
            # Each value, the tie above it, and either side of that tie.
            tie = ((x.double() + torch.nextafter(x, x * math.inf).double()) / 2).float()
            for wide in (x.float(), tie, torch.nextafter(tie, tie * 2), torch.nextafter(tie, tie * 0)):
                for mode in directed + ((NONE, ODD) if dtype == f16 else ()):
                    check("Cast", wide, wide[:8], round_to(wide.double(), dtype, mode), mode)

    to_whole = {RINT: torch.round, FLOOR: torch.floor, CEIL: torch.ceil, TRUNC: torch.trunc}
    to_whole[ROUND] = lambda x: (x + 0.5 * x.sign()).trunc()
    for mode in directed:
        x = sample(f32)
        check("Cast", x, x, to_whole[mode](x.double()).float(), mode)
        for source, targets in {f32: (i16, i32, i64), f16: (torch.int8, torch.uint8, i32), bf16: (i32,)}.items():
            x = torch.cat([sample(source), sample(source) * 9000])
            x = x[x.isfinite() | x.isnan()]
            for target in targets:
                limits = torch.iinfo(target)
                want = to_whole[mode](x.double()).nan_to_num(0).clamp(limits.min, float(limits.max)).to(target)
                check("Cast", x, x, want, mode)
        for x, target in ((sample(i32), f32), (sample(i64) >> 20, f32), (sample(i16), f16)):
            check("Cast", x, x, round_to(x.double(), target, mode), mode)
    x = sample(i32) >> 14
    check("Cast", x, x, x.clamp(-32768, 32767).to(i16), NONE)
    check("Cast", x, x, x.long(), NONE)
    x = sample(torch.int8)
    check("Cast", x, x, x.half(), NONE)


def tree_sum(values):
    while values.shape[-1] > 1:
        values = values[..., 0::2] + values[..., 1::2]
    return values[..., 0]


def beside(values, indices):
    """Interleaves values with their indices, stored as integers of the same size."""
    return torch.stack([values, indices.to(i32 if values.dtype == f32 else i16).view(values.dtype)], -1)


def test_masks_and_strides():
    x, y = torch.randn(2, 8, 64)
    strided = x.view(4, 8, 2, 8)[:, :, 0] + y.view(64, 8)[:4, None]
    ranked = x.flatten()[:128].sort(descending=True, stable=True)
    first_20 = torch.where(torch.arange(64) < 20, x, math.inf).flatten()
    for name, want in {
        "Operator": x - y,
        "StridedAdd": strided.reshape(4, 64) * (torch.arange(64) < 20),
        "BitMask": x.abs() * (torch.arange(64) % 2),
        "CounterMode": F.pad(x.flatten()[:100] + 3, (0, 28)),
        "MaskRegister": x.abs() * (torch.arange(64) < 20),
        "RowsIntoOne": sum(x),
        "StridedCast": x[::2].half(),
        "Copy": x[0].repeat(8),
        "BlockCopy": F.pad(x[:, :16], (0, 8)),
        "PaddedCopy": F.pad(x[:, :5], (1, 2), value=3),
        "PaddedStore": x[:, :5],
        "SelectByFirstRow": torch.where(x[0] > 0, x, y),
        "ReduceMin": beside(*first_20.min(0)),
        "WholeReduceSum": tree_sum(F.pad(x[:, :20], (0, 44))),
        "WholeReduceMax": beside(*x[:, :20].max(1)),
        "GatherPositive": x[x > 0],
        "TransDataTo5HD": x.flatten()[:128].view(16, 8).T,
        "MrgSort": beside(*ranked),
    }.items():
        check(name, x, y, want)
    for name, want in {"ColumnMeans": x[:, :61].mean(0), "Sum": x[:, :61].sum(1), "CumSum": x.cumsum(1)}.items():
        check(name, x, y, want, ulps=32)
    check("Transpose", x.half(), y, x.half().flatten()[:256].view(16, 16).T)


def test_selection_and_movement():
    for dtype in FLOATS:
        x, y = torch.randn(2, 512).to(dtype)
        y[::7] = x[::7]
        block = 32 // x.element_size()
        for mode, holds in enumerate((torch.lt, torch.gt, torch.eq, torch.le, torch.ge, torch.ne)):
            check("Select", x, y, torch.where(holds(x, y), x, 3), mode)
        for name, want in {
            "AtomicMax": torch.maximum(x, y),
            "ReduceSum": sum(tree_sum(F.pad(x[:-3], (0, 3)).view(-1, 8 * block))),
            "ReduceMax": beside(*x[:-3].max(0)),
            "BlockReduceMin": x.view(-1, block).amin(1),
            "PairReduceSum": x[0::2] + x[1::2],
            "Brcb": x[:16].repeat_interleave(block),
            "BroadcastColumn": x[:8].repeat_interleave(5),
            "BroadcastRow": x[:64].repeat(8),
            "Gather": x.flip(0),
            "GatherOdd": x[1::2],
            "Sort": x.sort(descending=True).values,
        }.items():
            check(name, x, y, want)
        check("SoftMax", x, y, x.view(8, 64).double().softmax(1).to(dtype), ulps=1)


def test_bitwise_counts_16_bit_lanes():
    for name, dtype in (("And", torch.int8), ("Or", torch.uint8), ("And", i32)):
        x, y = sample(dtype, 1000), sample(dtype, 1000)
        check(name, x, y, x & y if name == "And" else x | y)


def test_registers_and_rows():
    for dtype in FLOATS:
        x, y = torch.randn(2, 512).to(dtype)
        block = 32 // x.element_size()
        rows = x.view(-1, 8 * block)
        for name, want in {
            "Gatherb": x.view(-1, block)[:16].flip(0),
            "RepeatReduceSum": tree_sum(F.pad(rows[:4, :20], (0, 12))),
            "GetAccVal": tree_sum(rows[0]),
            "SelectByRegister": torch.where((x < y)[: 8 * block], rows, y.view_as(rows)),
            "SelectByAddress": torch.minimum(x, y),
            "SelectScalarInRegister": torch.where(x < y, x, 3),
            "SetPadValue": F.pad(x[:5], (1, 2), value=3),
            "PopStackBuffer": x + 3,
        }.items():
            check(name, x, y, want)
        check("Mean", x, y, x.view(8, 64)[:, :61].double().mean(1).to(dtype), ulps=2)
    x, y = torch.randn(2, 8, 64)
    check("RowProducts", x, y, x.view(64, 8)[:8, :5].prod(1), ulps=8)
    check("ColumnProducts", x, y, x[:, :61].prod(0), ulps=8)
    check("GetCmpMask", x, y, ((x[0] < y[0]).view(8, 8) * 2 ** torch.arange(8)).sum(1).to(torch.uint8))


def test_scalar_and_scaled_rounding():
    x = sample(f32).nan_to_num(0, 7, -7)
    away = (x.double() + 0.5 * x.sign()).trunc()
    for mode, want in {"RINT": x.round(), "FLOOR": x.floor(), "CEIL": x.ceil(), "ROUND": away}.items():
        check(f"ScalarCAST_{mode}", x, x, want.to(i32))
    check("ScalarCAST_ODD", x, x, round_to(x.double(), f16, ODD))
    x = sample(i32) >> 16
    check("SetDeqScale", x, x, (x * 0.375).half())
    for dtype in (i16, i32):
        x = sample(dtype, 512)
        check("RoundedShiftRight", x, x, (x.double() / 8 + 0.5).floor().to(dtype))


for test in [function for name, function in globals().items() if name.startswith("test_")]:
    test()
assert not failures, "\n".join(failures)
