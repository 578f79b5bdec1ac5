// Teaching sets: points on which one row differs from each of the others. Finding the smallest is a
// hitting-set problem. docs/pruning.md gives the reason for each rule.
#pragma once

#include <mutex>
#include <optional>

#include "measures/subtable.hpp"

namespace vcdim {

// Asks of some `members` whether `most` points tell each from the other `rows`.
class TeachingRound {
 public:
  enum Mode { kGreedy, kExact, kUntilRefuted };

  // A member's search is cut into `slices`, so that a few members can keep many threads busy.
  TeachingRound(const Job& job, const DenseTable& table, Points rows, Points members, uint32_t most,
                Mode mode, uint32_t slices);

  // Threads call it together. What it has written below holds even if it is stopped.
  void work(const Job& job);

  std::vector<std::optional<Points>> sets;  // for each of the members
  Points forced;                            // how many points every teaching set of it has
  std::optional<uint32_t> refuted;          // the place of a member for which `most` are too few

 private:
  class Solver;

  const DenseTable& table_;
  const Points members_;
  const uint32_t most_, slices_;
  const Mode mode_;
  Subtable whole_;
  std::atomic<size_t> next_{0};
  std::atomic<bool> is_over_{false};
  std::vector<std::atomic<bool>> is_taught_;
  Points failed_slices_;
  std::mutex mutex_;
};

}  // namespace vcdim
