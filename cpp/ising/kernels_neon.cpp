// The perceptron's kernels for 64-bit Arm.
#include <arm_neon.h>

#include "ising/kernels.hpp"

namespace vcdim::ising {
namespace {

struct Held {
  uint8x16_t low, high;
};

Held hold(const Products& one) { return {vld1q_u8(one.lane), vld1q_u8(one.lane + 16)}; }

// NEON cannot gather top bits, so each lane is given its bit, and eight neighbours are added.
uint32_t labeling(const Held& one, const Products& other) {
  const uint8x16_t places = vreinterpretq_u8_u64(vdupq_n_u64(0x8040201008040201));
  const auto bits = [&](uint8x16_t a, uint8x16_t b) {
    return vandq_u8(vcltzq_s8(vreinterpretq_s8_u8(vaddq_u8(a, b))), places);
  };
  const Held two = hold(other);
  uint8x16_t sums = vpaddq_u8(bits(one.low, two.low), bits(one.high, two.high));
  sums = vpaddq_u8(sums, sums);
  return vgetq_lane_u32(vreinterpretq_u32_u8(vpaddq_u8(sums, sums)), 0);
}

}  // namespace
}  // namespace vcdim::ising

#include "ising/kernel_bodies.hpp"

const vcdim::ising::IsingKernels vcdim::ising::IsingKernels::kNeon = make_kernels<2>();
