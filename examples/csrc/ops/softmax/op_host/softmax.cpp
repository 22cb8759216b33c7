#include "aclrtlaunch_softmax.h"
#include "ops.h"
#include "tiling/platform/platform_ascendc.h"
#include "torch_kernel_helper.h"

namespace ascend_kernel {

at::Tensor softmax(const at::Tensor &x)
{
    const at::ScalarType dtype = x.scalar_type();
    TORCH_CHECK(dtype == at::kHalf || dtype == at::kBFloat16 || dtype == at::kFloat,
                "softmax: x must be float16, bfloat16 or float32, got ", dtype);
    TORCH_CHECK(x.dim() >= 1, "softmax: x must have at least one dimension");

    at::Tensor input = x.contiguous();
    at::Tensor output = at::empty_like(input);
    if (input.numel() == 0) {
        return output;
    }

    auto platform = platform_ascendc::PlatformAscendCManager::GetInstance();
    int64_t coreNum = platform->GetCoreNumAiv();
    uint64_t ubSize = 0;
    platform->GetCoreMemSize(platform_ascendc::CoreMemType::UB, ubSize);

    // Each core takes whole rows; the last one takes what is left.
    int64_t rowLength = input.size(-1);
    int64_t totalRows = input.numel() / rowLength;
    int64_t blockRows = CeilDiv(totalRows, coreNum);
    uint32_t blockDim = CeilDiv(totalRows, blockRows);

    // Bytes of UB for each element of a row: see the UB allocation tables in design.md.
    int64_t dtypeSize = input.element_size();
    int64_t bufferCoefficient = dtypeSize == 2 ? 16 : 20;
    int64_t tileLength = AlignUp(rowLength, UB_BLOCK_BYTES / dtypeSize);
    TORCH_CHECK(tileLength * bufferCoefficient + UB_BLOCK_BYTES <= static_cast<int64_t>(ubSize), "softmax: a row of ",
                rowLength, " elements does not fit in UB");

    int64_t dtypeKey = dtype == at::kFloat ? 0 : dtype == at::kHalf ? 1 : 2;
    EXEC_KERNEL_CMD(softmax, blockDim, input, output, totalRows, blockRows, rowLength, tileLength, dtypeKey);
    return output;
}

}  // namespace ascend_kernel
