// The exact search on a table with a very large group. It starts from one quad of each orbit, and
// takes that to be the tightest quad of the set. docs/pruning.md says why that is sound.
#pragma once

#include "finite/quad_table.hpp"
#include "search/walk.hpp"

namespace vcdim {

// Looks for `size` > 4 shattered points. A path is a tightest quad of the set, ascending, and then
// its other points, ascending. The outcome lists given columns.
Outcome find_from_quads(const Job& job, const QuadTable& table, uint32_t size, const Unit& unit);

}  // namespace vcdim
