// The perceptron's kernels for AVX2 and AVX-512.
#include <immintrin.h>

#include "ising/kernels.hpp"

namespace vcdim::ising {
namespace {

using Held = __m256i;  // a labeling is 32 bytes wide, so AVX-512 has nothing to add there

Held hold(const Products& one) { return _mm256_load_si256(reinterpret_cast<const Held*>(&one)); }

uint32_t labeling(Held one, const Products& other) {
  return _mm256_movemask_epi8(_mm256_add_epi8(one, hold(other)));
}

}  // namespace
}  // namespace vcdim::ising

#include "ising/kernel_bodies.hpp"

const vcdim::ising::IsingKernels vcdim::ising::IsingKernels::VCDIM_BUILD =
    make_kernels<VCDIM_VECTOR_BYTES / 8>();
