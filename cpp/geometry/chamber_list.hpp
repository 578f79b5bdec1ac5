// The chambers of hyperplanes through the origin, listed by their signs.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "search/job.hpp"

namespace vcdim::geometry {

// `forms` holds the rows of a matrix. Each entry is `limbs` words in two's complement, the lowest
// first, which must have room for the square of any minor of order dimension - 1, times four.
// Each chamber is returned as (rows + 63) / 64 words, whose bit i says that form i is positive.
std::vector<uint64_t> list_chambers(const Job& job, std::span<const uint64_t> forms,
                                    size_t dimension, size_t limbs);

}  // namespace vcdim::geometry
