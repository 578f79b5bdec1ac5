// The part of the kernels that all instruction sets share.
//
// Everything here has internal linkage, and takes only scalar one-liners from the standard library:
// the linker could otherwise pick an AVX copy of an inline function for a processor that lacks AVX.
#pragma once

#include <cstring>

#include "portable/compiler.hpp"
#include "simd/kernels.hpp"

namespace vcdim {
namespace {

// A byte counts up to 8 ones per word, so it overflows after this many words.
constexpr uint32_t kWordsPerByteSum = 31;

// Isa::failing_lanes(cell, need, point, block, lanes) is the mask of the pairs that fail.
template <class Isa>
size_t filter_pairs(const Cell& shared_cell, int32_t need, PairBlock* pairs, size_t count) {
  const auto run = [&](const Cell cell) VCDIM_INLINE_LAMBDA {
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
      const uint32_t point = pairs[i].point;
      uint32_t packed = pairs[i].block_and_lanes;
      packed &= ~Isa::failing_lanes(cell, need, point, packed >> kLanes, packed & 0xff);
      // As one word, or the compiler joins the halves in a vector register, which is slower.
      const uint64_t both = point | uint64_t{packed} << 32;
      std::memcpy(pairs + kept, &both, 8);
      kept += (packed & 0xff) != 0;
    }
    return kept;
  };
  // Deep cells are a few words long; a constant length lets their loops vanish.
  const auto [bits, ones, words, size] = shared_cell;
  if (words == 1) return run({bits, ones, 1, size});
  if (words == 2) return run({bits, ones, 2, size});
  if (words == 3) return run({bits, ones, 3, size});
  if (words == 4) return run({bits, ones, 4, size});
  return run(shared_cell);
}

// Isa::compress(word, mask) packs the masked bits of a word into its low end.
template <class Isa>
void extract(const Cell& shared_source, const Cell& shared_target, const Gather* plan, size_t steps,
             const Move* moves, size_t count) {
  const Cell source = shared_source, target = shared_target;
  // With a constant number of steps into one word, the plan stays in registers.
  const auto into_one_word = [&]<size_t kSteps>() VCDIM_INLINE_LAMBDA {
    Gather own[kSteps];
    for (size_t step = 0; step < kSteps; step++) own[step] = plan[step];
    for (size_t i = 0; i < count; i++) {
      const uint64_t* from = source.bits + first_word(moves[i].source, source.words);
      uint64_t word = Isa::compress(from[own[0].source], own[0].mask);
      for (size_t step = 1; step < kSteps; step++)
        word |= Isa::compress(from[own[step].source], own[step].mask) << own[step].shift;
      target.bits[moves[i].target] = word;
      target.ones[moves[i].target] = std::popcount(word);
    }
  };
  if (target.words == 1) {
    if (steps == 1) return into_one_word.template operator()<1>();
    if (steps == 2) return into_one_word.template operator()<2>();
    if (steps == 3) return into_one_word.template operator()<3>();
    if (steps == 4) return into_one_word.template operator()<4>();
  }
  for (size_t i = 0; i < count; i++) {
    const uint64_t* from = source.bits + first_word(moves[i].source, source.words);
    uint64_t* to = target.bits + first_word(moves[i].target, target.words);
    uint64_t pending = 0;
    int32_t ones = 0;
    for (const Gather* step = plan; step != plan + steps; step++) {
      const uint64_t packed = Isa::compress(from[step->source], step->mask);
      pending |= packed << step->shift;
      if (step->fills_word) {
        to[step->target] = pending;
        ones += std::popcount(pending);
        pending = packed >> 1 >> (63 - step->shift);
      }
    }
    if (target.size % 64) to[size_t{target.words - 1} * kLanes] = pending;
    target.ones[moves[i].target] = ones + std::popcount(pending);
  }
}

template <class Isa>
constexpr CellKernels make_kernels() {
  return {filter_pairs<Isa>, extract<Isa>};
}

}  // namespace
}  // namespace vcdim
