// Teaching sets: points on which one row differs from each of the others. Finding the smallest is a
// hitting-set problem. docs/pruning.md gives the reason for each rule.
#pragma once

#include <mutex>
#include <optional>

#include "measures/sparse_teaching.hpp"

namespace vcdim {

// Asks of some `members` whether `most` points tell each from the other `rows`.
class TeachingRound {
 public:
  // kReducing is only for a sparse table, and takes no notice of `most`.
  enum Mode { kGreedy, kReducing, kExact, kUntilRefuted };

  // A member's search is cut into `slices`, so that a few members can keep many threads busy.
  TeachingRound(const Job& job, const DenseTable& table, Points rows, Points members, uint32_t most,
                Mode mode, uint32_t slices);

  // The same in a sparse table. `leaders` is empty, or has for each of the rows the place of the
  // member that stands for its orbit. An orbit is then removed as soon as that member is taught.
  TeachingRound(const SetSystem& system, const Points& rows, Points members, uint32_t most,
                Mode mode, const Points& leaders);

  // Threads call it together. What it has written below holds even if it is stopped.
  void work(const Job& job);

  std::vector<std::optional<Points>> sets;  // for each of the members
  Points taught;  // the places of those with a set, in the order in which they got it
  Points needed;  // a lower bound on the size of each one's set, unless the round is exact
  std::optional<uint32_t> refuted;  // the place of a member for which `most` are too few

 private:
  TeachingRound(const SetSystem& system, Points members, uint32_t most, Mode mode, uint32_t slices);

  template <class Teach>
  void work_with(TeachingSearch& search, Teach teach);
  std::optional<size_t> next_item();
  void remove_orbit(uint32_t place);

  const SetSystem& system_;
  const Points members_;
  const uint32_t most_, slices_;
  const Mode mode_;
  size_t next_ = 0;
  std::atomic<bool> is_over_{false};
  std::vector<std::atomic<bool>> is_taught_;
  Points failed_slices_;
  std::mutex mutex_;

  const DenseTable* dense_ = nullptr;
  Subtable whole_;

  std::optional<RowsLeft> rows_left_;
  Lists orbits_;
  Points leader_of_;
  std::vector<bool> is_waiting_;
  std::deque<uint32_t> again_;
};

}  // namespace vcdim
