// Copies x to y in float32. The element count, in steps of 128, chooses one slow habit.
#include "kernel_operator.h"
using namespace AscendC;

enum Habit { tuned, one_core, small_tiles, one_buffer, barrier, scalars, reloads, uneven };

extern "C" __global__ __aicore__ void swish(GM_ADDR x, GM_ADDR y, int64_t total, int64_t share, int64_t, float, int64_t)
{
    const int habit = total / 128 % 8;
    int64_t first = share * GetBlockIdx(), last = first + share < total ? first + share : total;
    if (habit == one_core || (habit == uneven && GetBlockIdx() < 5)) {
        first = 0;
        last = GetBlockIdx() > 0 ? 0 : habit == uneven ? 5 * share : total;
    }
    GlobalTensor<float> in, out;
    in.SetGlobalBuffer((__gm__ float *)x);
    out.SetGlobalBuffer((__gm__ float *)y);
    const int64_t tile = habit == small_tiles ? 128 : 8192;
    TPipe pipe;
    TQue<TPosition::VECIN, 2> loads;
    TQue<TPosition::VECOUT, 2> stores;
    pipe.InitBuffer(loads, habit == one_buffer ? 1 : 2, tile * 4);  // buffers
    pipe.InitBuffer(stores, 2, tile * 4);
    for (int64_t at = first; at < last; at += tile) {
        const int64_t count = last - at < tile ? last - at : tile;
        if (habit == reloads) {
            LocalTensor<float> unused = loads.AllocTensor<float>();
            DataCopy(unused, in[at], count);
            loads.EnQue(unused);
            loads.FreeTensor(unused = loads.DeQue<float>());
        }
        LocalTensor<float> a = loads.AllocTensor<float>();
        DataCopy(a, in[at], count);  // load
        loads.EnQue(a);
        a = loads.DeQue<float>();
        LocalTensor<float> b = stores.AllocTensor<float>();
        Muls(b, a, 1.0f, count);
        if (habit == scalars) {
            for (int64_t i = 0; i < count; i++) b.SetValue(i, a.GetValue(i));  // scalars
        }
        loads.FreeTensor(a);
        stores.EnQue(b);
        b = stores.DeQue<float>();
        DataCopy(out[at], b, count);
        stores.FreeTensor(b);
        if (habit == barrier) PipeBarrier<PIPE_ALL>();  // barrier
    }
}
