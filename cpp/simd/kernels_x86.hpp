// What the AVX2 and AVX-512 kernels share. Only counting common ones differs between them.
#pragma once

#include <immintrin.h>

#include "simd/kernel_bodies.hpp"

namespace vcdim {
namespace {

// Counter::common_ones(x, block, words) gives eight 32-bit counts.
template <class Counter>
struct X86 {
  VCDIM_INLINE static uint32_t failing_lanes(const Cell& cell, int32_t need, uint32_t point,
                                             uint32_t block, uint32_t) {
    const __m256i both =
        Counter::common_ones(cell.bits + first_word(point, cell.words),
                             cell.bits + size_t{block} * cell.words * kLanes, cell.words);
    const __m256i ones_y = _mm256_loadu_si256((const __m256i*)(cell.ones + size_t{block} * kLanes));
    const __m256i ones_x = _mm256_set1_epi32(cell.ones[point]);
    const __m256i only_x = _mm256_sub_epi32(ones_x, both), only_y = _mm256_sub_epi32(ones_y, both);
    const __m256i neither =
        _mm256_sub_epi32(_mm256_sub_epi32(_mm256_set1_epi32(cell.size), ones_x), only_y);
    const __m256i least =
        _mm256_min_epi32(_mm256_min_epi32(both, only_x), _mm256_min_epi32(only_y, neither));
    return _mm256_movemask_ps(
        _mm256_castsi256_ps(_mm256_sub_epi32(least, _mm256_set1_epi32(need))));
  }

  static uint64_t compress(uint64_t word, uint64_t mask) { return _pext_u64(word, mask); }
};

}  // namespace
}  // namespace vcdim
