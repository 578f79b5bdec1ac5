// Local search for a shattered set among the sets of patterns that a group permutes.
#pragma once

#include <optional>

#include "ising/orbit_count.hpp"

namespace vcdim::ising {

// Any XOR of `start` with some of the `moves` is permuted by the group. Column c is bit c.
// With an even number of columns, the last only keeps the patterns' parities alike, and is no
// input.
struct Design {
  uint32_t inputs, leading;
  std::vector<Symmetry> group;
  Points start;
  std::vector<Points> moves;  // each changes the patterns of one orbit
  bool tight;     // whether only the weights that add up to +1 or -1 count, as for a block
  bool odd_rows;  // whether each pattern that moves must have an odd number of ones
};

struct Effort {
  double least_volume;   // sets with a smaller Gram determinant, divided by N^P, are not counted
  uint32_t most_excess;  // nor are sets with a larger sum of (overlap^2 - 1) / 8
  uint64_t patience;  // it ends when work since the last gain, times orbits missing, is this much
  uint64_t budget;    // or when this much work is done
  uint64_t seed;
  bool warm;      // whether to climb from the design's start itself
  bool screened;  // whether to prefer nearly orthogonal sets, or to count whatever comes
};

struct LocalOptimum {
  Points patterns;
  std::optional<uint64_t> missing;  // orbits of labelings; none if no set was worth counting
  uint32_t excess = 0;
  uint64_t counted = 0, work = 0;
};

LocalOptimum climb(const Design& design, const Effort& effort, const Job& job);

}  // namespace vcdim::ising
