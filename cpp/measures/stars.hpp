// The star number: the most points on which a *center* row has, for each point, another row that
// differs from it there alone. docs/pruning.md gives the reason for each rule.
#pragma once

#include <deque>
#include <mutex>

#include "measures/subtable.hpp"

namespace vcdim {

// Threads call the methods together. What they have written below holds even if they are stopped.
class Stars {
 public:
  // Only the `centers`, one row of each orbit, are tried.
  Stars(const Job& job, const DenseTable& table, Points centers, uint64_t seed);

  // Keeps a star if it is the largest so far.
  void offer(uint32_t center, const Points& points);

  // Builds a star around each center greedily, and then improves the best by local search.
  void guess(const Job& job);

  // Proves the best, or finds a better one.
  void search(const Job& job);

  // Call it while no thread is at work.
  uint32_t at_most() const;

  uint32_t best_center;
  Points best_points;

 private:
  class Builder;

  // A Russian-doll search: the largest stars within ever more of the last points of `order_`. Each
  // step asks whether the next point allows one more, and each thread takes a second point for
  // that.
  struct Doll {
    std::mutex mutex;
    Points largest;  // from each place on
    uint32_t first = 0, next_second = 0, running = 0;
    bool is_open = false, is_done = false;
    std::atomic<bool> has_grown{false};
  };

  bool work_on(Builder& builder, uint32_t place, bool is_owner);

  const DenseTable& table_;
  const Points centers_;
  const uint64_t seed_;
  Points order_, place_of_;
  std::deque<Doll> dolls_;
  std::atomic<uint32_t> best_{0}, next_guess_{0}, next_center_{0};
  std::mutex mutex_;
};

}  // namespace vcdim
