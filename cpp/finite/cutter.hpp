// Cuts small dense tables out of a sparse one, at a cost that follows the ones that they hold.
//
// Around a point, the *root*, the rows that label it 1 are the *inside* cell, and the rest are the
// *outside* cell. Only points below an `end` are looked at, and so only the heavier ones.
#pragma once

#include "finite/set_system.hpp"
#include "search/selection.hpp"

namespace vcdim {

class Cutter {
 public:
  Cutter(const Job& job, const SetSystem& system)
      : job_(job),
        system_(system),
        classes_(system.rows()),
        ones_(system.points()),
        met_(system.points() + 1),
        words_(system.points()),
        place_(system.rows(), RowClasses::kNone) {}

  // Calls visit(point, ones) for each point that has ones among the rows, in no order.
  template <class Visit>
  void count(List rows, uint32_t end, Visit visit) {
    size_t count = 0;
    for (const uint32_t row : rows) {
      job_.check();
      for (const uint32_t point : system_.points_of(row)) {
        if (point >= end) break;
        met_[count] = point;
        count += ones_[point]++ == 0;
      }
    }
    for (const uint32_t point : List(met_).first(count))
      visit(point, std::exchange(ones_[point], 0));
  }

  // Writes the labels that the rows give to the points into an empty cell.
  void fill(List rows, uint32_t end, const Points& points, const Cell& cell);

  // About the steps that it takes to go through the lists of the inside cell.
  uint64_t inside_cost(uint32_t root) const;

  // The points that keep(point, its ones inside) accepts, descending. It must refuse 0 ones.
  template <class Keep>
  Points partners(uint32_t root, uint32_t end, uint64_t inside_cost, Keep keep) {
    Points kept;
    by_bits_ = std::max(root + 1, end) <= system_.heavy_points() &&
               uint64_t{end} * words_for(system_.rows()) < inside_cost;
    if (by_bits_) {
      job_.check();
      const Cell& heavy = system_.heavy_table();
      inside_.choose_side(heavy, root, true);
      inside_.plan();
      for (uint32_t point = end; point--;)
        if (keep(point, inside_.ones(heavy, point))) kept.push_back(point);
      return kept;
    }
    count(system_.rows_of(root), end, [&](uint32_t point, uint32_t ones) {
      if (keep(point, ones)) kept.push_back(point);
    });
    std::sort(kept.rbegin(), kept.rend());
    return kept;
  }

  // Fills an empty inside cell, for the root whose partners were the last to be asked for.
  void fill_inside(uint32_t root, uint32_t end, const Points& partners, const Cell& cell);

  // Rows of both cells. The outside one has a further row of zeros if `has_empty_row`.
  struct Rows {
    Points listed;
    bool has_empty_row;
  };

  // One row for each labeling of the root and the points.
  Rows rows_that_differ(uint32_t root, const Points& points);

  // Adds the outside cell and then the inside one. Only the `alive` points get their labels.
  void fill_both(uint32_t root, const Rows& rows, const Points& points,
                 const std::vector<Move>& alive, BitMatrix& table);

 private:
  const Job& job_;
  const SetSystem& system_;
  RowClasses classes_;
  Selection inside_;
  bool by_bits_ = false;
  Points ones_, met_;
  std::vector<uint64_t> words_;
  Points place_;
};

}  // namespace vcdim
