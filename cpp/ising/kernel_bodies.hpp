// Included by each instruction set's file, after it defines `Held`, `hold` and `labeling`.
// As in simd/kernel_bodies.hpp, everything has internal linkage.
#pragma once

#include <atomic>
#include <cstring>

#include "portable/lanes.hpp"

namespace vcdim::ising {
namespace {

// The bit positions at which `kLeast` or more of the votes are set. Full adders turn the votes
// into half as many carries, of which half as many must be set.
template <uint32_t kLeast, class Vector, uint32_t kVotes>
VCDIM_INLINE Vector at_least(const Vector (&votes)[kVotes]) {
  if constexpr (kLeast == 1) {
    Vector any = votes[0];
    VCDIM_UNROLL(32)
    for (uint32_t i = 1; i < kVotes; i++) any |= votes[i];
    return any;
  } else {
    // One extra vote, always set, makes an odd target even, so that the low bit cannot matter.
    constexpr uint32_t kFirst = 1 - kLeast % 2, kCarries = (kVotes - kFirst + 1) / 2;
    Vector low = kLeast % 2 ? ~Vector{} : votes[0], carries[kCarries];
    VCDIM_UNROLL(32)
    for (uint32_t i = 0; i < kCarries; i++) {
      const uint32_t at = kFirst + 2 * i;
      const Vector a = votes[at], b = at + 1 < kVotes ? votes[at + 1] : Vector{};
      carries[i] = (a & b) | (low & (a ^ b));
      low ^= a ^ b;
    }
    return at_least<(kLeast + 1) / 2>(carries);
  }
}

// Compiled for each number of inputs, so that the adders are straight-line code.
template <class Vector, uint32_t kInputs = kMostLabelledInputs>
void label_patterns(const Cell& shared_cell, const uint64_t* weights, uint32_t inputs,
                    const uint32_t* patterns, uint32_t count) {
  if constexpr (kInputs > 1)
    if (inputs < kInputs)
      return label_patterns<Vector, kInputs - 2>(shared_cell, weights, inputs, patterns, count);
  constexpr uint32_t kWidth = sizeof(Vector) / sizeof(uint64_t);
  const Cell cell = shared_cell;
  const uint64_t last_word = ~uint64_t{0} >> (63 - (cell.size + 63) % 64);
  for (uint32_t first = 0; first < count; first += kWidth) {
    Vector negated{}, entries[kInputs];
    for (uint32_t k = 0; k < kWidth && first + k < count; k++) negated[k] = ~patterns[first + k];
    for (uint32_t i = 0; i < kInputs; i++) entries[i] = -(negated >> i & 1);
    int32_t ones[kWidth] = {};
    uint64_t* to = cell.bits + first_word(first, cell.words);
    for (uint32_t word = 0; word < cell.words; word++, to += kLanes) {
      Vector agreements[kInputs];
      VCDIM_UNROLL(32)
      for (uint32_t i = 0; i < kInputs; i++)
        agreements[i] = entries[i] ^ weights[first_word(i, cell.words) + size_t{word} * kLanes];
      Vector labels = at_least<(kInputs + 1) / 2>(agreements);
      if (word + 1 == cell.words) labels &= last_word;
      std::memcpy(to, &labels, sizeof labels);
      // Reading back from memory is cheaper than taking the vector apart.
      for (uint32_t k = 0; k < kWidth; k++)
        ones[k] += std::popcount(static_cast<volatile uint64_t*>(to)[k]);
    }
    std::memcpy(cell.ones + first, ones, sizeof ones);
  }
}

void list(const Products& one, const Products* others, size_t count, uint32_t* labelings) {
  const Held held = hold(one);
  VCDIM_UNROLL(4)
  for (size_t i = 0; i < count; i++) labelings[i] = labeling(held, others[i]);
}

void mark(const Products& one, const Products* others, size_t count, uint64_t* table) {
  const Held held = hold(one);
  VCDIM_UNROLL(4)
  for (size_t i = 0; i < count; i++) {
    const uint64_t labels = labeling(held, others[i]);
    table[labels >> 6] |= uint64_t{1} << (labels & 63);
  }
}

// std::atomic_ref would do, but libc++ has it only from version 19.
std::atomic<uint64_t>& shared_word(uint64_t* table, uint32_t labels) {
  static_assert(sizeof(std::atomic<uint64_t>) == 8 && std::atomic<uint64_t>::is_always_lock_free);
  return reinterpret_cast<std::atomic<uint64_t>*>(table)[labels >> 6];
}

// Sets a bit. It is kept out of line, so that the loop below prepares nothing for it.
VCDIM_NO_INLINE bool was_clear(uint64_t* table, uint32_t labels) {
  const uint64_t bit = uint64_t{1} << (labels & 63);
  return !(shared_word(table, labels).fetch_or(bit, std::memory_order_relaxed) & bit);
}

uint64_t mark_shared(const Products* ones, const uint16_t* order, size_t many,
                     const Products* others, size_t count, uint64_t* table) {
  uint64_t fresh = 0;
  for (size_t j = 0; j < many; j++) {
    const Held held = hold(ones[order[j]]);
    VCDIM_UNROLL(8)
    for (const Products* other = others; other != others + count; other++) {
      const uint32_t labels = labeling(held, *other);
      const uint64_t word = shared_word(table, labels).load(std::memory_order_relaxed);
      if (!(word >> (labels & 63) & 1)) [[unlikely]]
        fresh += was_clear(table, labels);
    }
  }
  return fresh;
}

template <size_t kWordsInAVector>
constexpr IsingKernels make_kernels() {
  return {label_patterns<Lanes<uint64_t, kWordsInAVector>>, list, mark, mark_shared};
}

}  // namespace
}  // namespace vcdim::ising
