// The fewest items that meet each of some sets, by branch and reduce. It suits sparse problems with
// a large answer, which fall apart. docs/pruning.md gives the reason for each rule.
#pragma once

#include <optional>

#include "finite/bit_rows.hpp"

namespace vcdim {

// The sets are the rows, and an answer lists columns. Both throw TooLarge if their tables would
// take more than `bytes`.

// Nothing if more than `most` items are needed.
std::optional<Points> smallest_hitting_set(const Job& job, const BitRows& sets, uint32_t most,
                                           size_t bytes);

// The first answer that the search comes to, and a lower bound on the size of any.
std::pair<Points, uint32_t> small_hitting_set(const Job& job, const BitRows& sets, size_t bytes);

}  // namespace vcdim
