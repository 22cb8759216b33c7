#include "kernel_operator.h"
#include "scale_add_tiling_data.h"

namespace {

constexpr int32_t BUFFER_NUM = 2;

template <typename T, bool hasResidual>
class KernelScaleAdd {
public:
    __aicore__ inline void Init(GM_ADDR x, GM_ADDR residual, GM_ADDR y, const ScaleAddTilingData &tiling)
    {
        int64_t start = tiling.blockLength * AscendC::GetBlockIdx();
        length = tiling.totalLength - start < tiling.blockLength ? tiling.totalLength - start : tiling.blockLength;
        tileLength = tiling.tileLength;
        scale = tiling.scale;
        xGm.SetGlobalBuffer((__gm__ T *)x + start, length);
        yGm.SetGlobalBuffer((__gm__ T *)y + start, length);
        if constexpr (hasResidual) {
            residualGm.SetGlobalBuffer((__gm__ T *)residual + start, length);
        }
        pipe.InitBuffer(inQueueX, BUFFER_NUM, tileLength * sizeof(T));
        pipe.InitBuffer(inQueueResidual, BUFFER_NUM, tileLength * sizeof(T));
        pipe.InitBuffer(outQueueY, BUFFER_NUM, tileLength * sizeof(T));
        pipe.InitBuffer(sumBuf, tileLength * sizeof(float));
        pipe.InitBuffer(termBuf, tileLength * sizeof(float));
    }

    __aicore__ inline void Process()
    {
        for (int64_t offset = 0; offset < length; offset += tileLength) {
            int32_t count = length - offset < tileLength ? length - offset : tileLength;
            CopyIn(inQueueX, xGm[offset], count);
            if constexpr (hasResidual) {
                CopyIn(inQueueResidual, residualGm[offset], count);
            }
            Compute(count);
            CopyOut(offset, count);
        }
    }

private:
    using InQueue = AscendC::TQue<AscendC::TPosition::VECIN, BUFFER_NUM>;

    __aicore__ inline void CopyIn(InQueue &queue, const AscendC::GlobalTensor<T> &from, int32_t count)
    {
        AscendC::LocalTensor<T> tile = queue.template AllocTensor<T>();
        AscendC::DataCopyExtParams params{1, static_cast<uint32_t>(count * sizeof(T)), 0, 0, 0};
        AscendC::DataCopyPadExtParams<T> padding{false, 0, 0, 0};
        AscendC::DataCopyPad(tile, from, params, padding);
        queue.EnQue(tile);
    }

    // Takes the next tile of a queue, in float32.
    __aicore__ inline void Widen(const AscendC::LocalTensor<float> &wide, InQueue &queue, int32_t count)
    {
        AscendC::LocalTensor<T> tile = queue.template DeQue<T>();
        if constexpr (sizeof(T) == 2) {
            AscendC::Cast(wide, tile, AscendC::RoundMode::CAST_NONE, count);
        } else {
            AscendC::Muls(wide, tile, 1.0f, count);
        }
        AscendC::PipeBarrier<PIPE_V>();
        queue.FreeTensor(tile);
    }

    __aicore__ inline void Compute(int32_t count)
    {
        AscendC::LocalTensor<float> sum = sumBuf.Get<float>();
        Widen(sum, inQueueX, count);
        AscendC::Muls(sum, sum, scale, count);
        AscendC::PipeBarrier<PIPE_V>();
        if constexpr (hasResidual) {
            AscendC::LocalTensor<float> term = termBuf.Get<float>();
            Widen(term, inQueueResidual, count);
            AscendC::Add(sum, sum, term, count);
            AscendC::PipeBarrier<PIPE_V>();
        }
        AscendC::LocalTensor<T> yLocal = outQueueY.AllocTensor<T>();
        if constexpr (sizeof(T) == 2) {
            AscendC::Cast(yLocal, sum, AscendC::RoundMode::CAST_RINT, count);
        } else {
            AscendC::Muls(yLocal, sum, 1.0f, count);
        }
        AscendC::PipeBarrier<PIPE_V>();
        outQueueY.EnQue(yLocal);
    }

    __aicore__ inline void CopyOut(int64_t offset, int32_t count)
    {
        AscendC::LocalTensor<T> yLocal = outQueueY.DeQue<T>();
        AscendC::DataCopyExtParams params{1, static_cast<uint32_t>(count * sizeof(T)), 0, 0, 0};
        AscendC::DataCopyPad(yGm[offset], yLocal, params);
        outQueueY.FreeTensor(yLocal);
    }

    AscendC::TPipe pipe;
    InQueue inQueueX;
    InQueue inQueueResidual;
    AscendC::TQue<AscendC::TPosition::VECOUT, BUFFER_NUM> outQueueY;
    AscendC::TBuf<AscendC::TPosition::VECCALC> sumBuf;
    AscendC::TBuf<AscendC::TPosition::VECCALC> termBuf;
    AscendC::GlobalTensor<T> xGm;
    AscendC::GlobalTensor<T> residualGm;
    AscendC::GlobalTensor<T> yGm;
    int64_t length;
    int64_t tileLength;
    float scale;
};

}  // namespace

extern "C" __global__ __aicore__ void scale_add(GM_ADDR x, GM_ADDR residual, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling)
{
    REGISTER_TILING_DEFAULT(ScaleAddTilingData);
    GET_TILING_DATA_WITH_STRUCT(ScaleAddTilingData, data, tiling);
    if (TILING_KEY_IS(KEY_PLAIN)) {
        KernelScaleAdd<DTYPE_X, false> op;
        op.Init(x, residual, y, data);
        op.Process();
    } else if (TILING_KEY_IS(KEY_RESIDUAL)) {
        KernelScaleAdd<DTYPE_X, true> op;
        op.Init(x, residual, y, data);
        op.Process();
    }
}
