// The fewest items that meet each of some sets, by branch and reduce. It suits sparse problems with
// a large answer, which fall apart. docs/pruning.md gives the reason for each rule.
#pragma once

#include <optional>

#include "finite/bit_rows.hpp"

namespace vcdim {

// The sets are the rows. The answer lists columns, and is missing if more than `most` are needed.
// Throws TooLarge if its tables would take more than `bytes`.
std::optional<Points> smallest_hitting_set(const Job& job, const BitRows& sets, uint32_t most,
                                           size_t bytes);

}  // namespace vcdim
