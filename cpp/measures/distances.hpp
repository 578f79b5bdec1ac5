// How far a vector of signs lies from the nearest labeling. The Rademacher complexity is 1 less
// twice the mean share of the points at which they differ.
#pragma once

#include "measures/subtable.hpp"

namespace vcdim {

// Sums that distance over the vectors whose bits above the lowest `low` lie from `first` up to
// `end`. A labeling is one word.
uint64_t sum_of_distances(const Job& job, std::span<const uint64_t> labelings, uint32_t low,
                          uint64_t first, uint64_t end);

}  // namespace vcdim
