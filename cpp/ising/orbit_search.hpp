// The exact search applied to the Ising perceptron with an odd number of inputs.
#pragma once

#include "ising/symmetry.hpp"
#include "search/walk.hpp"

namespace vcdim::ising {

// Looks for a shattered set of `size` patterns: all of `chosen`, and the rest from `candidates`,
// which ascend. A path lists the candidates taken.
Outcome find_shattered(const Job& job, uint32_t inputs, const Points& chosen,
                       const Points& candidates, uint32_t size, const Unit& unit);

// Looks for any shattered set of `size` >= 4 patterns. A path is the lowest type among the set's
// quads, and then the patterns added to that type's quad, each the least of its orbit.
Outcome find_shattered(const Job& job, const QuadTypes& types, uint32_t size, const Unit& unit);

// Looks for a block (see docs/ising-limit.md), as pattern 0 and `rows` more that are shattered by
// the weights with a field of +1 or -1 on pattern 0. An even number of columns gains one of zeros.
Outcome find_block(const Job& job, uint32_t columns, uint32_t rows, const Unit& unit);

}  // namespace vcdim::ising
