import opdev_examples  # noqa: F401
import pytest
import torch


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16, torch.float32])
def test_matches_torch(dtype):
    x = torch.randn(7, 129).to(dtype)
    y = torch.ops.opdev_examples.softmax(x.npu().t())
    torch.testing.assert_close(y.cpu(), torch.softmax(x.t().float(), dim=-1).to(dtype))


def test_empty_input():
    assert torch.ops.opdev_examples.softmax(torch.empty(0, 4).npu()).shape == (0, 4)


def test_rejects_a_row_longer_than_ub():
    with pytest.raises(RuntimeError, match="does not fit in UB"):
        torch.ops.opdev_examples.softmax(torch.ones(1, 100_000).npu())
