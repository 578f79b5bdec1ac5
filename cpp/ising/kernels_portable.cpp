// The perceptron's kernels in plain C++, for any processor.
#include <array>
#include <bit>

#include "ising/kernels.hpp"

namespace vcdim::ising {
namespace {

using Held = std::array<uint64_t, 4>;

Held hold(const Products& one) { return std::bit_cast<Held>(one); }

uint32_t labeling(const Held& one, const Products& other) {
  const Held two = hold(other);
  uint32_t labels = 0;
  for (int word = 0; word < 4; word++) {
    // No lane overflows, and the product gathers the eight top bits in the highest byte.
    const uint64_t tops = (one[word] + two[word]) & 0x8080808080808080;
    labels |= static_cast<uint32_t>(tops * 0x0002040810204081 >> 56) << 8 * word;
  }
  return labels;
}

}  // namespace
}  // namespace vcdim::ising

#include "ising/kernel_bodies.hpp"

const vcdim::ising::IsingKernels vcdim::ising::IsingKernels::kPortable = make_kernels<2>();
