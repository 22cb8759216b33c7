import pytest
import torch
from add_rms_norm import add_rms_norm


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16, torch.float32])
def test_matches_pytorch_on_strided_input(dtype):
    x, residual, weight = torch.randn(129, 7).to(dtype), torch.randn(7, 129).to(dtype), torch.randn(129).to(dtype)
    total = x.t().float() + residual.float()
    expected = total * torch.rsqrt(total.square().mean(-1, keepdim=True) + 1e-6) * weight.float()
    y = add_rms_norm(x.npu().t(), residual.npu(), weight.npu())
    torch.testing.assert_close(y.cpu(), expected.to(dtype))


def test_empty_input():
    x = torch.empty(0, 8).npu()
    assert add_rms_norm(x, x, torch.ones(8).npu()).shape == (0, 8)


def test_rejects_a_row_that_does_not_fit():
    x = torch.ones(1, 4097).npu()
    with pytest.raises(ValueError, match="last dimension"):
        add_rms_norm(x, x, x[0])
