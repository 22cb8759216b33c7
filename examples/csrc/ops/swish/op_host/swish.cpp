#include "aclrtlaunch_swish.h"
#include "ops.h"
#include "tiling/platform/platform_ascendc.h"
#include "torch_kernel_helper.h"

namespace ascend_kernel {

at::Tensor swish(const at::Tensor &x, double beta)
{
    const at::ScalarType dtype = x.scalar_type();
    TORCH_CHECK(dtype == at::kHalf || dtype == at::kBFloat16 || dtype == at::kFloat,
                "swish: x must be float16, bfloat16 or float32, got ", dtype);

    at::Tensor input = x.contiguous();
    at::Tensor output = at::empty_like(input);
    int64_t totalLength = input.numel();
    if (totalLength == 0) {
        return output;
    }

    auto platform = platform_ascendc::PlatformAscendCManager::GetInstance();
    int64_t coreNum = platform->GetCoreNumAiv();
    uint64_t ubSize = 0;
    platform->GetCoreMemSize(platform_ascendc::CoreMemType::UB, ubSize);

    // Each core takes a whole number of cache lines; the last one takes what is left.
    int64_t dtypeSize = input.element_size();
    int64_t blockLength = AlignUp(CeilDiv(totalLength, coreNum), CACHE_LINE_BYTES / dtypeSize);
    uint32_t blockDim = CeilDiv(totalLength, blockLength);

    // Bytes of UB for each element of a tile: see the UB allocation tables in design.md.
    int64_t bufferCoefficient = dtypeSize == 2 ? 16 : 20;
    int64_t tileLength = AlignDown(static_cast<int64_t>(ubSize) / bufferCoefficient, UB_BLOCK_BYTES / dtypeSize);

    float betaValue = static_cast<float>(beta);
    int64_t dtypeKey = dtype == at::kFloat ? 0 : dtype == at::kHalf ? 1 : 2;
    EXEC_KERNEL_CMD(swish, blockDim, input, output, totalLength, blockLength, tileLength, betaValue, dtypeKey);
    return output;
}

}  // namespace ascend_kernel
