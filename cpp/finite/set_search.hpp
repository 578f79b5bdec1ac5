// The exact search applied to a finite class.
#pragma once

#include "finite/table_symmetry.hpp"
#include "search/walk.hpp"

namespace vcdim {

// Looks for `size` shattered points. A path is the set's highest point, and then how far below it
// each other point lies, ascending. The outcome lists given columns.
Outcome find_shattered(const Job& job, const SetSystem& system, const TableGroup& group,
                       uint32_t size, const Unit& unit);

}  // namespace vcdim
