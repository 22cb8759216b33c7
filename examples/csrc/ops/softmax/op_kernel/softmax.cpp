#include "kernel_operator.h"

namespace {

constexpr int32_t BUFFER_NUM = 2;

template <typename T>
class KernelSoftmax {
public:
    __aicore__ inline void Init(GM_ADDR x, GM_ADDR y, int64_t totalRows, int64_t blockRows, int64_t rowLength,
                                int64_t tileLength)
    {
        int64_t firstRow = blockRows * AscendC::GetBlockIdx();
        this->rows = totalRows - firstRow < blockRows ? totalRows - firstRow : blockRows;
        this->rowLength = rowLength;
        xGm.SetGlobalBuffer((__gm__ T *)x + firstRow * rowLength, rows * rowLength);
        yGm.SetGlobalBuffer((__gm__ T *)y + firstRow * rowLength, rows * rowLength);

        pipe.InitBuffer(inQueueX, BUFFER_NUM, tileLength * sizeof(T));
        pipe.InitBuffer(outQueueY, BUFFER_NUM, tileLength * sizeof(T));
        pipe.InitBuffer(workBuf, tileLength * sizeof(float));
        pipe.InitBuffer(scalarBuf, 32);
        if constexpr (sizeof(T) == 2) {
            pipe.InitBuffer(castBuf, tileLength * sizeof(float));
        }
    }

    __aicore__ inline void Process()
    {
        for (int64_t row = 0; row < rows; ++row) {
            CopyIn(row);
            Compute();
            CopyOut(row);
        }
    }

private:
    __aicore__ inline void CopyIn(int64_t row)
    {
        AscendC::LocalTensor<T> xLocal = inQueueX.AllocTensor<T>();
        AscendC::DataCopyExtParams params{1, static_cast<uint32_t>(rowLength * sizeof(T)), 0, 0, 0};
        AscendC::DataCopyPadExtParams<T> padding{false, 0, 0, 0};
        AscendC::DataCopyPad(xLocal, xGm[row * rowLength], params, padding);
        inQueueX.EnQue(xLocal);
    }

    __aicore__ inline void Compute()
    {
        AscendC::LocalTensor<T> xLocal = inQueueX.DeQue<T>();
        AscendC::LocalTensor<T> yLocal = outQueueY.AllocTensor<T>();
        if constexpr (sizeof(T) == 2) {
            AscendC::LocalTensor<float> wide = castBuf.Get<float>();
            AscendC::Cast(wide, xLocal, AscendC::RoundMode::CAST_NONE, rowLength);
            AscendC::PipeBarrier<PIPE_V>();
            Normalise(wide, wide);
            AscendC::Cast(yLocal, wide, AscendC::RoundMode::CAST_RINT, rowLength);
        } else {
            Normalise(yLocal, xLocal);
        }
        outQueueY.EnQue(yLocal);
        inQueueX.FreeTensor(xLocal);
    }

    // dst = exp(src - max(src)) / sum(exp(src - max(src)))
    __aicore__ inline void Normalise(const AscendC::LocalTensor<float> &dst, const AscendC::LocalTensor<float> &src)
    {
        AscendC::LocalTensor<float> work = workBuf.Get<float>();
        AscendC::LocalTensor<float> scalar = scalarBuf.Get<float>();
        AscendC::ReduceMax(scalar, src, work, rowLength);
        float maximum = ReadScalar(scalar);
        AscendC::Adds(dst, src, -maximum, rowLength);
        AscendC::PipeBarrier<PIPE_V>();
        AscendC::Exp(dst, dst, rowLength);
        AscendC::PipeBarrier<PIPE_V>();
        AscendC::ReduceSum(scalar, dst, work, rowLength);
        float sum = ReadScalar(scalar);
        AscendC::Muls(dst, dst, 1.0f / sum, rowLength);
        AscendC::PipeBarrier<PIPE_V>();
    }

    // The scalar unit runs beside the vector unit, so each must wait for the other.
    __aicore__ inline float ReadScalar(const AscendC::LocalTensor<float> &scalar)
    {
        Synchronise<AscendC::HardEvent::V_S>();
        float value = scalar.GetValue(0);
        Synchronise<AscendC::HardEvent::S_V>();
        return value;
    }

    template <AscendC::HardEvent EVENT>
    __aicore__ inline void Synchronise()
    {
        event_t id = static_cast<event_t>(pipe.FetchEventID(EVENT));
        AscendC::SetFlag<EVENT>(id);
        AscendC::WaitFlag<EVENT>(id);
    }

    __aicore__ inline void CopyOut(int64_t row)
    {
        AscendC::LocalTensor<T> yLocal = outQueueY.DeQue<T>();
        AscendC::DataCopyExtParams params{1, static_cast<uint32_t>(rowLength * sizeof(T)), 0, 0, 0};
        AscendC::DataCopyPad(yGm[row * rowLength], yLocal, params);
        outQueueY.FreeTensor(yLocal);
    }

    AscendC::TPipe pipe;
    AscendC::TQue<AscendC::TPosition::VECIN, BUFFER_NUM> inQueueX;
    AscendC::TQue<AscendC::TPosition::VECOUT, BUFFER_NUM> outQueueY;
    AscendC::TBuf<AscendC::TPosition::VECCALC> workBuf;
    AscendC::TBuf<AscendC::TPosition::VECCALC> scalarBuf;
    AscendC::TBuf<AscendC::TPosition::VECCALC> castBuf;
    AscendC::GlobalTensor<T> xGm;
    AscendC::GlobalTensor<T> yGm;
    int64_t rows;
    int32_t rowLength;
};

template <typename T>
__aicore__ inline void RunSoftmax(GM_ADDR x, GM_ADDR y, int64_t totalRows, int64_t blockRows, int64_t rowLength,
                                  int64_t tileLength)
{
    KernelSoftmax<T> op;
    op.Init(x, y, totalRows, blockRows, rowLength, tileLength);
    op.Process();
}

}  // namespace

extern "C" __global__ __aicore__ void softmax(GM_ADDR x, GM_ADDR y, int64_t totalRows, int64_t blockRows,
                                              int64_t rowLength, int64_t tileLength, int64_t dtypeKey)
{
    if (dtypeKey == 0) {
        RunSoftmax<float>(x, y, totalRows, blockRows, rowLength, tileLength);
    } else if (dtypeKey == 1) {
        RunSoftmax<half>(x, y, totalRows, blockRows, rowLength, tileLength);
    } else {
        RunSoftmax<bfloat16_t>(x, y, totalRows, blockRows, rowLength, tileLength);
    }
}
