#include <algorithm>

#include "../op_kernel/scale_add_tiling_data.h"
#include "log/log.h"
#include "register/op_impl_registry.h"
#include "tiling/platform/platform_ascendc.h"

namespace optiling {

constexpr int64_t CACHE_LINE = 512;
constexpr int64_t UB_BLOCK = 32;

static int64_t CeilDiv(int64_t a, int64_t b) { return (a + b - 1) / b; }

static ge::graphStatus Tiling(gert::TilingContext *context)
{
    const gert::Shape &shape = context->GetInputShape(0)->GetStorageShape();
    const gert::StorageShape *residual = context->GetOptionalInputShape(1);
    if (residual != nullptr && residual->GetStorageShape() != shape) {
        OP_LOGE(context->GetNodeName(), "residual must have the shape of x");
        return ge::GRAPH_FAILED;
    }

    platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());
    uint64_t ubSize = 0;
    platform.GetCoreMemSize(platform_ascendc::CoreMemType::UB, ubSize);
    const int64_t dtypeSize = ge::GetSizeByDataType(context->GetInputDesc(0)->GetDataType());
    const int64_t bufferCoefficient = dtypeSize == 4 ? 32 : 20;
    const int64_t lineLength = CACHE_LINE / dtypeSize;

    ScaleAddTilingData *tiling = context->GetTilingData<ScaleAddTilingData>();
    tiling->totalLength = shape.GetShapeSize();
    tiling->blockLength = CeilDiv(CeilDiv(std::max<int64_t>(tiling->totalLength, 1), platform.GetCoreNumAiv()), lineLength) * lineLength;
    tiling->tileLength = ubSize / bufferCoefficient / UB_BLOCK * UB_BLOCK;
    tiling->scale = *context->GetAttrs()->GetFloat(0);

    context->SetBlockDim(std::max<int64_t>(CeilDiv(tiling->totalLength, tiling->blockLength), 1));
    context->SetTilingKey(residual == nullptr ? KEY_PLAIN : KEY_RESIDUAL);
    context->GetWorkspaceSizes(1)[0] = 0;
    return ge::GRAPH_SUCCESS;
}

IMPL_OP_OPTILING(ScaleAdd).Tiling(Tiling);

}  // namespace optiling
