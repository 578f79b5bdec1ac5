#include "ising/growth.hpp"

#include "ising/symmetry_breaker.hpp"

namespace vcdim::ising {

SetSystem ising_table(uint32_t inputs) {
  Lists columns;
  for (uint32_t pattern = 0; pattern >> (inputs - 1) == 0; pattern++) {
    for (uint32_t weights = 0; weights >> inputs == 0; weights++)
      if (2u * std::popcount(weights ^ pattern) < inputs) columns.items.push_back(weights);
    columns.end_list();
  }
  return {1u << inputs, columns};
}

Outcome grow(const Job& job, const SetSystem& table, const QuadTypes& types,
             const Counts& most_labelings, uint64_t floor, const Unit& unit) {
  Points points(table.points());
  for (uint32_t point = 0; point < table.points(); point++) points[table.column_of(point)] = point;
  SymmetryBreaker symmetries(job, types);
  const auto start = [&](uint32_t type) {
    Points quad = symmetries.start_from(type);
    for (uint32_t& pattern : quad) pattern = std::min(pattern, pattern ^ (2 * table.points() - 1));
    return quad;
  };
  const Roots roots{points, symmetries, uint32_t(types.representatives().size()), start};
  return grow_from_roots(job, table, roots, most_labelings, floor, unit);
}

}  // namespace vcdim::ising
