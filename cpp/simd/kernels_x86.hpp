// What the AVX2 and AVX-512 kernels share. Only counting common ones differs between them.
#pragma once

#include <immintrin.h>

#include "simd/kernel_bodies.hpp"

namespace vcdim {
namespace {

// A byte counts up to 8 ones per word, so it overflows after this many words.
constexpr uint32_t kWordsPerByteSum = 31;

// Counter::common_ones(x, block, words) gives eight 32-bit counts.
template <class Counter>
struct X86 {
  __attribute__((always_inline)) static uint32_t failing_lanes(const Cell& cell, int32_t need,
                                                               uint32_t point, uint32_t block,
                                                               uint32_t) {
    typedef int32_t Counts __attribute__((vector_size(32)));
    const auto both =
        (Counts)Counter::common_ones(cell.bits + first_word(point, cell.words),
                                     cell.bits + size_t{block} * cell.words * kLanes, cell.words);
    const auto ones_y =
        (Counts)_mm256_loadu_si256((const __m256i*)(cell.ones + size_t{block} * kLanes));
    const auto ones_x = (Counts)_mm256_set1_epi32(cell.ones[point]);
    const Counts only_y = ones_y - both, neither = cell.size - ones_x - only_y;
    const __m256i least =
        _mm256_min_epi32(_mm256_min_epi32((__m256i)both, (__m256i)(ones_x - both)),
                         _mm256_min_epi32((__m256i)only_y, (__m256i)neither));
    return _mm256_movemask_ps(_mm256_castsi256_ps((__m256i)((Counts)least - need)));
  }

  static uint64_t compress(uint64_t word, uint64_t mask) { return _pext_u64(word, mask); }
};

}  // namespace
}  // namespace vcdim
