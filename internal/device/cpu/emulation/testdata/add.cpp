// The workflow's elementwise kernel, for the benchmarks: 48 cores, double buffers, `option` elements a tile.
#include "rig.h"

template <typename T>
void add(const Arguments& given) {
  const int64_t total = given.a_bytes / sizeof(T), tile = given.option;
  TPipe pipe;
  TQue<TPosition::VECIN, 2> first, second;
  TQue<TPosition::VECOUT, 2> sums;
  pipe.InitBuffer(first, 2, tile * sizeof(T));
  pipe.InitBuffer(second, 2, tile * sizeof(T));
  pipe.InitBuffer(sums, 2, tile * sizeof(T));
  const auto a = global<T>(given.a), b = global<T>(given.b), out = global<T>(given.out);

  const int64_t share = (total / tile + GetBlockNum() - 1) / GetBlockNum() * tile, begin = GetBlockIdx() * share;
  for (int64_t at = begin; at < min(begin + share, total); at += tile) {
    const DataCopyExtParams bytes{1, static_cast<uint32_t>(tile * sizeof(T)), 0, 0, 0};
    LocalTensor<T> x = first.AllocTensor<T>(), y = second.AllocTensor<T>();
    DataCopyPad(x, a[at], bytes, {});
    DataCopyPad(y, b[at], bytes, {});
    first.EnQue(x);
    second.EnQue(y);

    x = first.DeQue<T>(), y = second.DeQue<T>();
    LocalTensor<T> z = sums.AllocTensor<T>();
    Add(z, x, y, tile);
    sums.EnQue(z);
    first.FreeTensor(x);
    second.FreeTensor(y);

    z = sums.DeQue<T>();
    DataCopyPad(out[at], z, bytes);
    sums.FreeTensor(z);
  }
}

const Kernel floats("float32", add<float>, 48), halves("float16", add<half>, 48);
