// Teaching sets in a sparse table. A point at which the member has a 1 rules out all rows but the
// few in its column, so only those need a dense table. docs/pruning.md gives the reasons.
#pragma once

#include "measures/teaching_search.hpp"

namespace vcdim {

// The rows that a member must be told from. One thread at a time may remove some while others read.
struct RowsLeft {
  RowsLeft(const SetSystem& system, const Points& rows);
  void remove(const SetSystem& system, uint32_t row);

  std::vector<std::atomic<bool>> has;
  std::vector<std::atomic<uint32_t>> ones;  // by point
  std::atomic<uint32_t> count;
};

// A point is *positive* if the member has a 1 there, and *negative* otherwise. The member's
// *anchor* is the positive point that leaves the fewest rivals.
class SparseTeacher {
 public:
  SparseTeacher(const Job& job, const SetSystem& system, const RowsLeft& rows_left,
                const std::atomic<bool>& is_over);

  // Each leaves the set in `search.chosen`. The first two also set `search.needed`.
  bool greedily(uint32_t member, uint32_t most);
  bool by_reducing(uint32_t member);  // slower, and nearly always as good as can be
  bool exactly(uint32_t member, uint32_t most);

 private:
  void start(uint32_t member);
  bool needs_positive_point(uint32_t most) const;
  bool teaches(uint32_t positive, uint32_t other) const;
  bool try_pairs_with(uint32_t positive, List positives);
  bool try_two_points(uint32_t most);
  uint32_t anchor_among(List points) const;
  Points rivals_at(uint32_t anchor) const;
  uint32_t count_disjoint(const Points& rivals);
  Points useful_points(const Points& rivals);
  Points cut_out(const Points& rivals, bool as_differences);
  BitRows without_member() const;
  bool search_among(const Points& rivals, uint32_t most);
  bool add_rivals(Points& rivals);
  void keep_shortest(Points& rows, size_t most) const;

  const Job& job_;
  const SetSystem& system_;
  const RowsLeft& rows_left_;
  Cutter cutter_;
  size_t allowance_;
  uint32_t member_ = 0, anchor_ = 0;
  List positives_;
  Points rivals_;  // those that the anchor leaves
  std::vector<uint8_t> is_positive_, is_marked_point_, is_marked_row_;
  Points ones_;     // by point
  Subtable table_;  // whose rows and points are numbered afresh
  BitRows by_row_;

 public:
  TeachingSearch search;
};

}  // namespace vcdim
