// Kernels for AVX-512. Built twice, since some processors have AVX-512 without its popcount.
#include "simd/kernels_x86.hpp"

namespace vcdim {
namespace {

struct Avx512 {
  VCDIM_INLINE static __m256i common_ones(const uint64_t* x, const uint64_t* block,
                                          uint32_t words) {
    __m512i total = _mm512_setzero_si512();
#ifdef VCDIM_VECTOR_POPCOUNT
    for (; words; words--, x += kLanes, block += kLanes) {
      const __m512i both = _mm512_and_si512(_mm512_set1_epi64(*x), _mm512_loadu_si512(block));
      total = _mm512_add_epi64(total, _mm512_popcnt_epi64(both));
    }
#else
    const __m512i zero = total, nibble = _mm512_set1_epi8(0x0f);
    const __m512i table =
        _mm512_broadcast_i32x4(_mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4));
    while (words) {
      __m512i bytes = zero;
      const uint32_t run = words < kWordsPerByteSum ? words : kWordsPerByteSum;
      for (uint32_t word = 0; word < run; word++, x += kLanes, block += kLanes) {
        const __m512i both = _mm512_and_si512(_mm512_set1_epi64(*x), _mm512_loadu_si512(block));
        const __m512i low = _mm512_and_si512(both, nibble);
        const __m512i high = _mm512_and_si512(_mm512_srli_epi64(both, 4), nibble);
        bytes = _mm512_add_epi8(bytes, _mm512_shuffle_epi8(table, low));
        bytes = _mm512_add_epi8(bytes, _mm512_shuffle_epi8(table, high));
      }
      total = _mm512_add_epi64(total, _mm512_sad_epu8(bytes, zero));
      words -= run;
    }
#endif
    return _mm512_cvtepi64_epi32(total);
  }
};

}  // namespace

const CellKernels CellKernels::VCDIM_BUILD = make_kernels<X86<Avx512>>();

}  // namespace vcdim
