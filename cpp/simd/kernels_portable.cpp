// Kernels in plain C++, for any processor.
#include "simd/compress.hpp"
#include "simd/kernel_bodies.hpp"

namespace vcdim {
namespace {

struct Portable : ByNibbles {
  static uint32_t failing_lanes(const Cell& cell, int32_t need, uint32_t point, uint32_t block,
                                uint32_t lanes) {
    const uint64_t* x = cell.bits + first_word(point, cell.words);
    uint32_t failing = 0;
    for (; lanes; lanes &= lanes - 1) {
      const uint32_t lane = std::countr_zero(lanes), other = block * kLanes + lane;
      const uint64_t* y = cell.bits + first_word(other, cell.words);
      int32_t both = 0;
      for (size_t at = 0; at < size_t{cell.words} * kLanes; at += kLanes)
        both += std::popcount(x[at] & y[at]);
      const int32_t only_x = cell.ones[point] - both, only_y = cell.ones[other] - both;
      const int32_t neither = cell.size - both - only_x - only_y;
      failing |= (((both - need) | (only_x - need) | (only_y - need) | (neither - need)) < 0)
                 << lane;
    }
    return failing;
  }
};

}  // namespace

const CellKernels CellKernels::kPortable = make_kernels<Portable>();

}  // namespace vcdim
