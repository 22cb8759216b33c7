#include "kernel_operator.h"

extern "C" __global__ __aicore__ void add_one(GM_ADDR x, GM_ADDR y, uint32_t count)
{
    AscendC::GlobalTensor<float> xGm, yGm;
    xGm.SetGlobalBuffer((__gm__ float *)x, count);
    yGm.SetGlobalBuffer((__gm__ float *)y, count);
    AscendC::TPipe pipe;
    AscendC::TBuf<AscendC::TPosition::VECCALC> buffer;
    pipe.InitBuffer(buffer, count * sizeof(float));

    AscendC::LocalTensor<float> tile = buffer.Get<float>();
    AscendC::DataCopy(tile, xGm, count);
    AscendC::PipeBarrier<PIPE_ALL>();
    AscendC::Adds(tile, tile, 1.0f, count);
    AscendC::PipeBarrier<PIPE_ALL>();
    AscendC::DataCopy(yGm, tile, count);
}
