// Each point in turn is the *root*: the point of the set that has the fewest ones. The rows that
// label it 1 are the inside cell, the rest the outside cell. Only those two cells, cut down to the
// points that can join the root, ever become a dense table.
#include "finite/set_search.hpp"

#include <numeric>

#include "finite/cutter.hpp"
#include "search/shatter.hpp"
#include "symmetry/stabilizers.hpp"

namespace vcdim {
namespace {

// Past this size the outside cell stays sparse, and is checked only for complete sets.
constexpr size_t kMostTableBytes = size_t{64} << 20;

class RootSearch final : public symmetry::Stabilizers {
 public:
  RootSearch(const Job& job, const SetSystem& system, const TableGroup& group, uint32_t size,
             Walk& walk)
      : Stabilizers(group.descending, group.points, walk),
        job_(job),
        system_(system),
        group_(group.descending),
        size_(size),
        walk_(walk),
        search_(job, *this, walk),
        cutter_(job, system) {}

  // The points that have enough ones to be a root are those below this one.
  uint32_t roots() const { return system_.points_with(search_.need(size_ - 1)); }

  bool run(uint32_t root) {
    if (highest_like(root) > root) return false;
    root_ = root;
    name_from(system_.points() - 1 - root);
    walk_.count_node();
    if (size_ == 1) {  // no point is constant
      walk_.outcome.points = {0};
      return walk_.outcome.found = true;
    }
    const uint64_t inside_cost = cutter_.inside_cost(root);
    walk_.charge(inside_cost);  // even if bits are read, so that the units stay the same
    const Points candidates =
        cutter_.partners(root, root, inside_cost,
                         [&](uint32_t point, uint32_t ones) { return can_join(point, ones); });
    if (candidates.size() + 1 < size_) return false;
    const uint32_t inside = system_.rows_of(root).size();
    const Cell cell = search_.start(below_root(candidates), 1, inside).add_empty(inside);
    cutter_.fill_inside(root, root, candidates, cell);
    uint64_t outside_cost = 0;
    for (const uint32_t point : candidates) outside_cost += 4 * system_.rows_of(point).size();
    return search_.run({0}, size_ - 1, outside_cost);
  }

  // Turns points into their distances below the root, or back.
  Points below_root(Points points) const {
    for (uint32_t& point : points) point = root_ - point;
    return points;
  }

  // Needed when the outside cell was left out of the table.
  bool accepts(const Points& chosen) override {
    const Cutter::Rows rows =
        rows_that_differ(below_root(Points(chosen.begin() + 1, chosen.end())));
    return rows.listed.size() + rows.has_empty_row == size_t{1} << chosen.size();
  }

 private:
  // The highest point of its orbit.
  uint32_t highest_like(uint32_t point) const {
    return system_.points() - 1 - group_.leader(system_.points() - 1 - point);
  }

  // Whether a point with so many ones among the root's rows can join it.
  bool can_join(uint32_t point, uint32_t ones) const {
    const uint32_t need = search_.need(size_ - 2), inside = system_.rows_of(root_).size();
    return ones >= need && inside - ones >= need && highest_like(point) <= root_;
  }

  // Does nothing if the outside cell would take too much memory.
  void add_cells(const Points& names, const std::vector<Move>& alive) override {
    const Points candidates = below_root(names);
    Points in_play;
    for (const auto [_, i] : alive) in_play.push_back(candidates[i]);
    const Cutter::Rows rows = job_.uses(kMergeRows) ? rows_that_differ(in_play) : every_row();
    const bool fits = rows.listed.size() / 8 * candidates.size() <= kMostTableBytes;
    if (!fits || !job_.uses(kOutsideCell)) return;
    BitMatrix& table =
        search_.start(below_root(candidates), 2, rows.listed.size() + rows.has_empty_row);
    cutter_.fill_both(root_, rows, candidates, alive, table);
  }

  Cutter::Rows every_row() const {
    Points rows(system_.rows());
    std::iota(rows.begin(), rows.end(), 0);
    return {rows, false};
  }

  Cutter::Rows rows_that_differ(const Points& points) {
    walk_.charge(system_.rows_of(root_).size());
    for (const uint32_t point : points) walk_.charge(system_.rows_of(point).size());
    return cutter_.rows_that_differ(root_, points);
  }

  const Job& job_;
  const SetSystem& system_;
  const symmetry::Group& group_;
  uint32_t size_;
  uint32_t root_ = 0;
  Walk& walk_;
  ShatterSearch search_;
  Cutter cutter_;
};

}  // namespace

Outcome find_shattered(const Job& job, const SetSystem& system, const TableGroup& group,
                       uint32_t size, const Unit& unit) {
  Walk walk(unit);
  RootSearch search(job, system, group, size, walk);
  walk.over_range(0, search.roots(), [&](uint32_t root) { return search.run(root); });
  walk.outcome.points = search.below_root(walk.outcome.points);
  for (uint32_t& point : walk.outcome.points) point = system.column_of(point);
  return walk.outcome;
}

}  // namespace vcdim
