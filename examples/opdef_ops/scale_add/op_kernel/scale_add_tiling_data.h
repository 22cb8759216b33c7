#pragma once

#include <cstdint>

#define KEY_PLAIN 0
#define KEY_RESIDUAL 1

struct ScaleAddTilingData {
    int64_t totalLength;
    int64_t blockLength;
    int64_t tileLength;
    float scale;
};
