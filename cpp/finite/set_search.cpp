// Each point in turn is the *root*: the point of the set that has the fewest ones. The rows that
// label it 1 are the inside cell, the rest the outside cell. Only those two cells, cut down to the
// points that can join the root, ever become a dense table.
#include "finite/set_search.hpp"

#include <numeric>

#include "search/selection.hpp"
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
        classes_(system.rows()),
        inside_ones_(system.points()),
        words_(system.points()),
        place_(system.rows(), kNone),
        met_(system.points()) {}

  // The points that have enough ones to be a root are those below this one.
  uint32_t roots() const {
    const size_t need = search_.need(size_ - 1);
    uint32_t point = 0;
    while (point < system_.points() && system_.rows_of(point).size() >= need) point++;
    return point;
  }

  bool run(uint32_t root) {
    if (highest_like(root) > root) return false;
    root_ = root;
    name_from(system_.points() - 1 - root);
    walk_.count_node();
    if (size_ == 1) {  // no point is constant
      walk_.outcome.points = {0};
      return walk_.outcome.found = true;
    }
    uint64_t in_lists = 0;
    for (const uint32_t row : system_.rows_of(root))
      in_lists += system_.points_of(row).size() / 2 + 1;
    walk_.charge(in_lists);  // either way, so that the units stay the same
    const bool is_dense =
        root < system_.heavy_points() && uint64_t{root} * words_for(system_.rows()) < in_lists;
    const Points candidates = is_dense ? candidates_by_bits(root) : candidates_by_lists(root);
    if (candidates.size() + 1 < size_) return false;
    const uint32_t inside = system_.rows_of(root).size();
    const Cell cell = search_.start(below_root(candidates), 1, inside).add_empty(inside);
    is_dense ? copy_inside(candidates, cell) : fill_inside(root, candidates, cell);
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
    for (const uint32_t point : below_root(chosen)) refine(point);
    const bool has_empty_row = classes_.touched() < system_.rows();
    return classes_.take_leaders().size() + has_empty_row == size_t{1} << chosen.size();
  }

 private:
  static constexpr uint32_t kNone = RowClasses::kNone;

  // The highest point of its orbit.
  uint32_t highest_like(uint32_t point) const {
    return system_.points() - 1 - group_.leader(system_.points() - 1 - point);
  }

  // Whether a point with so many ones among the root's rows can join it.
  bool can_join(uint32_t point, uint32_t ones) const {
    const uint32_t need = search_.need(size_ - 2), inside = system_.rows_of(root_).size();
    return ones >= need && inside - ones >= need && highest_like(point) <= root_;
  }

  Points candidates_by_bits(uint32_t root) {
    job_.check();
    const Cell& heavy = system_.heavy_table();
    inside_.choose_side(heavy, root, true);
    inside_.plan();
    Points often;
    for (uint32_t point = root; point--;)
      if (can_join(point, inside_.ones(heavy, point))) often.push_back(point);
    return often;
  }

  void copy_inside(const Points& candidates, const Cell& cell) {
    std::vector<Move> moves;
    for (uint32_t i = 0; i < candidates.size(); i++) moves.push_back({candidates[i], i});
    inside_.copy(job_, system_.heavy_table(), cell, moves);
  }

  // Each of the root's rows holds the root, which ends the loop over it.
  Points candidates_by_lists(uint32_t root) {
    size_t count = 0;
    for (const uint32_t row : system_.rows_of(root)) {
      job_.check();
      for (const uint32_t* point = system_.points_of(row).data(); *point < root; point++) {
        met_[count] = *point;
        count += inside_ones_[*point]++ == 0;
      }
    }
    Points often;
    for (const uint32_t point : List(met_).first(count))
      if (can_join(point, std::exchange(inside_ones_[point], 0))) often.push_back(point);
    std::sort(often.rbegin(), often.rend());
    return often;
  }

  void fill_inside(uint32_t root, const Points& candidates, const Cell& cell) {
    const List rows = system_.rows_of(root);
    for (uint32_t word = 0; word < cell.words; word++) {
      job_.check();
      for (const uint32_t point : candidates) words_[point] = 0;
      uint64_t bit = 1;
      for (const uint32_t row :
           rows.subspan(64 * word, std::min<size_t>(64, rows.size() - 64 * word))) {
        for (const uint32_t* point = system_.points_of(row).data(); *point < root; point++)
          words_[*point] |= bit;
        bit <<= 1;
      }
      for (uint32_t i = 0; i < candidates.size(); i++) {
        cell.bits[first_word(i, cell.words) + size_t{word} * kLanes] = words_[candidates[i]];
        cell.ones[i] += std::popcount(words_[candidates[i]]);
      }
    }
  }

  // Does nothing if the outside cell would take too much memory.
  void add_cells(const Points& names, const std::vector<Move>& alive) override {
    const Points candidates = below_root(names);
    Points in_play;
    for (const auto [_, i] : alive) in_play.push_back(candidates[i]);
    const Points rows = rows_that_differ(root_, in_play);
    const bool fits = rows.size() / 8 * candidates.size() <= kMostTableBytes;
    if (!fits || !job_.uses(kOutsideCell)) return;

    // A place's low bit says which cell the row is in.
    int32_t sizes[2] = {0, 0};
    for (const uint32_t row : rows) place_[row] = 0;
    for (const uint32_t row : system_.rows_of(root_))
      if (place_[row] == 0) place_[row] = 2 * sizes[1]++ + 1;
    for (const uint32_t row : rows)
      if (place_[row] == 0) place_[row] = 2 * sizes[0]++;
    sizes[0] += has_empty_row_;
    BitMatrix& table = search_.start(below_root(candidates), 2, size_t(sizes[0]) + sizes[1]);
    const Cell cells[2] = {table.add_empty(sizes[0]), table.add_empty(sizes[1])};
    for (const auto [_, i] : alive) {
      job_.check();
      for (const uint32_t row : system_.rows_of(candidates[i]))
        if (const uint32_t place = place_[row]; place != kNone)
          set_bit(cells[place & 1], i, place / 2);
    }
    for (const uint32_t row : rows) place_[row] = kNone;
  }

  // Rows that agree on the root and on every candidate count as one. Leaves out the all-zero row.
  Points rows_that_differ(uint32_t root, const Points& candidates) {
    if (!job_.uses(kMergeRows)) {
      Points rows(system_.rows());
      std::iota(rows.begin(), rows.end(), 0);
      has_empty_row_ = false;
      return rows;
    }
    refine(root);
    for (const uint32_t point : candidates) refine(point);
    has_empty_row_ = classes_.touched() < system_.rows();
    return classes_.take_leaders();
  }

  void refine(uint32_t point) {
    job_.check();
    walk_.charge(system_.rows_of(point).size());
    classes_.refine(system_.rows_of(point));
  }

  const Job& job_;
  const SetSystem& system_;
  const symmetry::Group& group_;
  uint32_t size_;
  uint32_t root_ = 0;
  Walk& walk_;
  ShatterSearch search_;
  RowClasses classes_;
  Selection inside_;
  bool has_empty_row_ = false;
  Points inside_ones_;
  std::vector<uint64_t> words_;
  Points place_, met_;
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
