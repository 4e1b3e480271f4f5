#pragma once

// Include this before Highway, in a file that is compiled once for each instruction set. HTML's
// names and values are too short to gain from more than 32 bytes at once.
#define HWY_DISABLED_TARGETS (HWY_ALL_SVE | HWY_RVV | HWY_SSSE3 | (HWY_AVX2 - 1))
