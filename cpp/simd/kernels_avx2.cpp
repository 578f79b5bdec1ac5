// Kernels for AVX2 with BMI2. Ones are counted by nibble lookup (Muła, Kurz and Lemire 2018).
#include "simd/kernels_x86.hpp"

namespace vcdim {
namespace {

struct Avx2 {
  VCDIM_INLINE static __m256i common_ones(const uint64_t* x, const uint64_t* block,
                                          uint32_t words) {
    const __m256i zero = _mm256_setzero_si256(), nibble = _mm256_set1_epi8(0x0f);
    const __m256i table =
        _mm256_broadcastsi128_si256(_mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4));
    __m256i total[2] = {zero, zero};
    while (words) {
      __m256i bytes[2] = {zero, zero};
      const uint32_t run = words < kWordsPerByteSum ? words : kWordsPerByteSum;
      for (uint32_t word = 0; word < run; word++, x += kLanes, block += kLanes) {
        const __m256i own = _mm256_set1_epi64x(*x);
        const __m256i low = _mm256_and_si256(own, nibble);
        const __m256i high = _mm256_and_si256(_mm256_srli_epi64(own, 4), nibble);
        for (int half = 0; half < 2; half++) {
          const __m256i y = _mm256_loadu_si256((const __m256i*)block + half);
          const __m256i ones = _mm256_add_epi8(
              _mm256_shuffle_epi8(table, _mm256_and_si256(y, low)),
              _mm256_shuffle_epi8(table, _mm256_and_si256(_mm256_srli_epi64(y, 4), high)));
          bytes[half] = _mm256_add_epi8(bytes[half], ones);
        }
      }
      for (int half = 0; half < 2; half++)
        total[half] = _mm256_add_epi64(total[half], _mm256_sad_epu8(bytes[half], zero));
      words -= run;
    }
    const __m256 low_halves =
        _mm256_shuffle_ps(_mm256_castsi256_ps(total[0]), _mm256_castsi256_ps(total[1]), 0x88);
    return _mm256_permute4x64_epi64(_mm256_castps_si256(low_halves), 0xd8);
  }
};

}  // namespace

const CellKernels CellKernels::kAvx2 = make_kernels<X86<Avx2>>();

}  // namespace vcdim
