// The perceptron's innermost loops, built for each instruction set and chosen at run time.
#pragma once

#include <cstddef>
#include <cstdint>

#include "simd/kernels.hpp"

namespace vcdim::ising {

constexpr uint32_t kMostPatterns = 32;
constexpr uint32_t kMostInputs = 63;
constexpr uint32_t kMostLabelledInputs = 29;

// The products of some of the weights with each pattern, plus 64. Two of these that cover all the
// weights add up to 128 or more just where the label is +. A lane without a pattern holds 0.
struct alignas(32) Products {
  uint8_t lane[kMostPatterns];
};

struct IsingKernels {
  // Fills the cell with an Ising perceptron's labels for the patterns. `inputs` is odd.
  // `weights` is a table with the same rows, whose point i is the weights' entry i.
  void (*label_patterns)(const Cell& cell, const uint64_t* weights, uint32_t inputs,
                         const uint32_t* patterns, uint32_t count);

  // The rest take the labelings of `one` with others[0 .. count). Bit p is the label of pattern p.
  void (*list)(const Products& one, const Products* others, size_t count, uint32_t* labelings);
  // Sets their bits in a table that no other thread uses.
  void (*mark)(const Products& one, const Products* others, size_t count, uint64_t* table);
  // The same for each of ones[0 .. many), in a shared table where most bits are set already.
  // Returns how many were not.
  uint64_t (*mark_shared)(const Products* ones, const uint16_t* order, size_t many,
                          const Products* others, size_t count, uint64_t* table);

  static const IsingKernels kPortable, kNeon, kAvx2, kAvx512, kAvx512Popcount;
};

}  // namespace vcdim::ising
