import opdev_examples  # noqa: F401
import pytest
import torch


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16, torch.float32])
def test_matches_silu(dtype):
    x = torch.randn(7, 129).to(dtype)
    y = torch.ops.opdev_examples.swish(x.npu().t())
    torch.testing.assert_close(y.cpu(), torch.nn.functional.silu(x.t().float()).to(dtype))


def test_empty_input():
    assert torch.ops.opdev_examples.swish(torch.empty(0, 4).npu()).shape == (0, 4)


def test_rejects_integers():
    with pytest.raises(RuntimeError, match="must be float16"):
        torch.ops.opdev_examples.swish(torch.ones(4, dtype=torch.int32).npu())
