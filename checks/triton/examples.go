package triton

// These are the parts that several rules' examples share.

const imports = "-- ops/example.py --\nimport triton\nimport triton.language as tl\n"

const fillKernel = imports + `@triton.jit
def fill_kernel(out, value, BLOCK: tl.constexpr):
    tl.store(out + tl.arange(0, BLOCK), value)
def fill(out, value):
`

const queryCores = "    cores = triton.runtime.driver.active.utils.get_device_properties(0)"

const maxKernel = imports + `@triton.jit
def max_kernel(x, out, n, BLOCK: tl.constexpr):
    i = tl.arange(0, BLOCK)
`

const blockKernel = imports + `@triton.jit
def sum_kernel(x, out, n, BLOCK: tl.constexpr):
    block = tl.make_block_ptr(x, (n,), (1,), (tl.program_id(0) * BLOCK,), (BLOCK,), (0,))
`

const checkedLoad = "    tl.atomic_max(out, tl.max(tl.load(block, boundary_check=(0,))))\n"

const squareKernel = imports + `@triton.jit
def square_kernel(x, N: tl.constexpr):
    tile = x + tl.arange(0, N)[:, None] * N + tl.arange(0, N)[None, :]
    tl.store(tile, tl.dot(tl.load(tile), tl.load(tile)))
def square(x):
`

const codedOperator = `-- ops/copy/design.md --
-- ops/copy/copy.py --
import triton
import triton.language as tl
@triton.jit
def copy_kernel(x, y):
    tl.store(y, tl.load(x))`
