// Kernels for 64-bit Arm, where every processor has NEON.
#include <arm_neon.h>

#include "simd/compress.hpp"
#include "simd/kernel_bodies.hpp"

namespace vcdim {
namespace {

struct Neon : ByNibbles {
  // The ones that `x` has in common with each of four neighbouring points.
  VCDIM_INLINE static int32x4_t common_ones(const uint64_t* x, const uint64_t* y, uint32_t words) {
    uint32x4_t first = vdupq_n_u32(0), second = first;
    while (words) {
      uint8x16_t first_bytes = vdupq_n_u8(0), second_bytes = first_bytes;
      const uint32_t run = words < kWordsPerByteSum ? words : kWordsPerByteSum;
      for (uint32_t word = 0; word < run; word++, x += kLanes, y += kLanes) {
        const uint64x2_t own = vld1q_dup_u64(x);
        first_bytes = vaddq_u8(first_bytes, ones_in_bytes(own, y));
        second_bytes = vaddq_u8(second_bytes, ones_in_bytes(own, y + 2));
      }
      first = vpadalq_u16(first, vpaddlq_u8(first_bytes));
      second = vpadalq_u16(second, vpaddlq_u8(second_bytes));
      words -= run;
    }
    return vreinterpretq_s32_u32(vpaddq_u32(first, second));
  }

  VCDIM_INLINE static uint8x16_t ones_in_bytes(uint64x2_t own, const uint64_t* two) {
    return vcntq_u8(vreinterpretq_u8_u64(vandq_u64(own, vld1q_u64(two))));
  }

  VCDIM_INLINE static uint32_t failing_lanes(const Cell& cell, int32_t need, uint32_t point,
                                             uint32_t block, uint32_t lanes) {
    static constexpr uint32_t kBits[kLanes] = {1, 2, 4, 8, 16, 32, 64, 128};
    const uint64_t* const x = cell.bits + first_word(point, cell.words);
    const int32x4_t ones_x = vdupq_n_s32(cell.ones[point]);
    const int32x4_t zeros_x = vdupq_n_s32(cell.size - cell.ones[point]);
    uint32x4_t failing = vdupq_n_u32(0);
    for (uint32_t lane = 0; lane < kLanes; lane += 4) {
      if (!(lanes >> lane & 0xf)) continue;
      const uint32_t other = block * kLanes + lane;
      const int32x4_t both = common_ones(x, cell.bits + first_word(other, cell.words), cell.words);
      const int32x4_t only_y = vsubq_s32(vld1q_s32(cell.ones + other), both);
      const int32x4_t least = vminq_s32(vminq_s32(both, vsubq_s32(ones_x, both)),
                                        vminq_s32(only_y, vsubq_s32(zeros_x, only_y)));
      const uint32x4_t too_few = vcltq_s32(least, vdupq_n_s32(need));
      failing = vorrq_u32(failing, vandq_u32(too_few, vld1q_u32(kBits + lane)));
    }
    return vaddvq_u32(failing);
  }
};

}  // namespace

const CellKernels CellKernels::kNeon = make_kernels<Neon>();

}  // namespace vcdim
