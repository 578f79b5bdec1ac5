// Branch and bound for the growth function: which points get the most labelings?
#pragma once

#include <functional>

#include "finite/table_symmetry.hpp"
#include "search/propagator.hpp"
#include "search/walk.hpp"

namespace vcdim {

// most_labelings[r] bounds the labelings of any r points, up to the number of points wanted.
// Each search looks for more than `floor` labelings, and may use fewer points if they get as many.
// The outcome lists given columns.
using Counts = std::vector<uint64_t>;

// Always adds the point that splits the most cells evenly. Returns early if the job is stopped.
Outcome grow_greedily(const Job& job, const SetSystem& system, size_t points);

// Fills a set up with the points that add the most labelings, and then swaps while that gains.
// It does a limited amount of work.
Outcome grow_by_swaps(const Job& job, const SetSystem& system, Points start, size_t points);

// A path lists the points taken, ascending.
Outcome grow(const Job& job, const SetSystem& system, const TableGroup& group,
             const Counts& most_labelings, uint64_t floor, const Unit& unit);

// The same for a sparse table, where a set grows by points that share a row with it. A path lists
// the points taken. One that shares no row with those before has the number of points added to it.
Outcome grow_connected(const Job& job, const SetSystem& system, const TableGroup& group,
                       const Counts& most_labelings, uint64_t floor, const Unit& unit);

// Starting sets, one of which every set holds up to symmetry. They list places in `points`,
// and an empty one is passed over.
struct Roots {
  const Points& points;
  Propagator& propagator;
  uint32_t count;
  std::function<Points(uint32_t)> start;
};

// A path is a root, and then the places of the points added to it.
Outcome grow_from_roots(const Job& job, const SetSystem& system, const Roots& roots,
                        const Counts& most_labelings, uint64_t floor, const Unit& unit);

}  // namespace vcdim
