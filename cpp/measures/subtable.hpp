// Some of a table's rows on some of its points, packed so that a search gets cheaper as it deepens.
#pragma once

#include "finite/cutter.hpp"

namespace vcdim {

using Words = std::vector<uint64_t>;

constexpr uint32_t kNowhere = ~0u;

// A *place* is a position in `points`.
class Subtable {
 public:
  Points rows, points;

  const Cell& cell() const { return matrix_.cells[0]; }
  int32_t size() const { return rows.size(); }
  int32_t with_label(uint32_t place, bool label) const {
    return label ? cell().ones[place] : size() - cell().ones[place];
  }

  // Cuts out the `rows`, of which there is at least one, on the `points`, which ascend.
  void load(Cutter& cutter, size_t& allowance);

  // Cuts out some rows, on the points at which any of them has a 1, ascending.
  void load_whole(const Job& job, const SetSystem& system, Points chosen, size_t& allowance);

  // In two steps, since the rows alone may show that the rest is not needed.
  void take_rows(const Subtable& parent, const Selection& selection);
  void take_points(const Job& job, const Subtable& parent, const Selection& selection,
                   const Points& places, size_t& allowance);

 private:
  BitMatrix matrix_;
  std::vector<Move> moves_;
};

// A table both ways.
struct DenseTable {
  DenseTable(const Job& job, const SetSystem& system);

  const SetSystem& system;
  const BitRows by_row, by_point;
};

}  // namespace vcdim
