#include "kernel_operator.h"

namespace {

constexpr int32_t BUFFER_NUM = 2;

template <typename T>
class KernelSwish {
public:
    __aicore__ inline void Init(GM_ADDR x, GM_ADDR y, int64_t totalLength, int64_t blockLength, int64_t tileLength,
                                float beta)
    {
        int64_t start = blockLength * AscendC::GetBlockIdx();
        this->length = totalLength - start < blockLength ? totalLength - start : blockLength;
        this->tileLength = tileLength;
        this->beta = beta;
        xGm.SetGlobalBuffer((__gm__ T *)x + start, length);
        yGm.SetGlobalBuffer((__gm__ T *)y + start, length);

        pipe.InitBuffer(inQueueX, BUFFER_NUM, tileLength * sizeof(T));
        pipe.InitBuffer(outQueueY, BUFFER_NUM, tileLength * sizeof(T));
        pipe.InitBuffer(tmpBuf, tileLength * sizeof(float));
        if constexpr (sizeof(T) == 2) {
            pipe.InitBuffer(castBuf, tileLength * sizeof(float));
        }
    }

    __aicore__ inline void Process()
    {
        for (int64_t offset = 0; offset < length; offset += tileLength) {
            int32_t count = length - offset < tileLength ? length - offset : tileLength;
            CopyIn(offset, count);
            Compute(count);
            CopyOut(offset, count);
        }
    }

private:
    __aicore__ inline void CopyIn(int64_t offset, int32_t count)
    {
        AscendC::LocalTensor<T> xLocal = inQueueX.AllocTensor<T>();
        AscendC::DataCopyExtParams params{1, static_cast<uint32_t>(count * sizeof(T)), 0, 0, 0};
        AscendC::DataCopyPadExtParams<T> padding{false, 0, 0, 0};
        AscendC::DataCopyPad(xLocal, xGm[offset], params, padding);
        inQueueX.EnQue(xLocal);
    }

    __aicore__ inline void Compute(int32_t count)
    {
        AscendC::LocalTensor<T> xLocal = inQueueX.DeQue<T>();
        AscendC::LocalTensor<T> yLocal = outQueueY.AllocTensor<T>();
        if constexpr (sizeof(T) == 2) {
            AscendC::LocalTensor<float> wide = castBuf.Get<float>();
            AscendC::Cast(wide, xLocal, AscendC::RoundMode::CAST_NONE, count);
            AscendC::PipeBarrier<PIPE_V>();
            Activate(wide, wide, count);
            AscendC::Cast(yLocal, wide, AscendC::RoundMode::CAST_RINT, count);
        } else {
            Activate(yLocal, xLocal, count);
        }
        outQueueY.EnQue(yLocal);
        inQueueX.FreeTensor(xLocal);
    }

    // dst = src / (1 + exp(-beta * src))
    __aicore__ inline void Activate(const AscendC::LocalTensor<float> &dst, const AscendC::LocalTensor<float> &src,
                                    int32_t count)
    {
        AscendC::LocalTensor<float> tmp = tmpBuf.Get<float>();
        AscendC::Muls(tmp, src, -beta, count);
        AscendC::PipeBarrier<PIPE_V>();
        AscendC::Exp(tmp, tmp, count);
        AscendC::PipeBarrier<PIPE_V>();
        AscendC::Adds(tmp, tmp, 1.0f, count);
        AscendC::PipeBarrier<PIPE_V>();
        AscendC::Div(dst, src, tmp, count);
        AscendC::PipeBarrier<PIPE_V>();
    }

    __aicore__ inline void CopyOut(int64_t offset, int32_t count)
    {
        AscendC::LocalTensor<T> yLocal = outQueueY.DeQue<T>();
        AscendC::DataCopyExtParams params{1, static_cast<uint32_t>(count * sizeof(T)), 0, 0, 0};
        AscendC::DataCopyPad(yGm[offset], yLocal, params);
        outQueueY.FreeTensor(yLocal);
    }

    AscendC::TPipe pipe;
    AscendC::TQue<AscendC::TPosition::VECIN, BUFFER_NUM> inQueueX;
    AscendC::TQue<AscendC::TPosition::VECOUT, BUFFER_NUM> outQueueY;
    AscendC::TBuf<AscendC::TPosition::VECCALC> tmpBuf;
    AscendC::TBuf<AscendC::TPosition::VECCALC> castBuf;
    AscendC::GlobalTensor<T> xGm;
    AscendC::GlobalTensor<T> yGm;
    int64_t length;
    int64_t tileLength;
    float beta;
};

template <typename T>
__aicore__ inline void RunSwish(GM_ADDR x, GM_ADDR y, int64_t totalLength, int64_t blockLength, int64_t tileLength,
                                float beta)
{
    KernelSwish<T> op;
    op.Init(x, y, totalLength, blockLength, tileLength, beta);
    op.Process();
}

}  // namespace

extern "C" __global__ __aicore__ void swish(GM_ADDR x, GM_ADDR y, int64_t totalLength, int64_t blockLength,
                                            int64_t tileLength, float beta, int64_t dtypeKey)
{
    if (dtypeKey == 0) {
        RunSwish<float>(x, y, totalLength, blockLength, tileLength, beta);
    } else if (dtypeKey == 1) {
        RunSwish<half>(x, y, totalLength, blockLength, tileLength, beta);
    } else {
        RunSwish<bfloat16_t>(x, y, totalLength, blockLength, tileLength, beta);
    }
}
