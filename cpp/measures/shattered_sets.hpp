// Goes through all the shattered sets of one size, of at least two *items*. An item is a point, or
// for a table of many labels a point with two of its labels.
#pragma once

#include <array>
#include <mutex>

#include "measures/subtable.hpp"
#include "portable/wide.hpp"

namespace vcdim {

class ShatteredSets {
 public:
  using Count = Wide;

  // An item that sets start with. Those from it up to `orbit_end` are alike, and it stands for
  // them.
  using Root = std::pair<uint32_t, uint32_t>;

  // The items are these points, each of which counts `weights` times. If the table `is_sparse`,
  // their ones must not fall from one to the next, and a dense table is cut out around each root.
  ShatteredSets(const Job& job, const SetSystem& system, const Points& points, Points weights,
                std::vector<Root> roots, uint32_t size, bool is_sparse);

  // `labels` has, row after row, numbers from 0. An item is a point and two labels.
  ShatteredSets(const Job& job, List labels, uint32_t points,
                const std::vector<std::array<uint32_t, 3>>& items, uint32_t size);

  // Threads call it together. True if it stopped, since one had met more than `enough` sets.
  bool count(const Job& job, uint64_t enough);

  // Up to `most` sets end to end, in ascending order, from the one that follows `after`.
  Points list(const Job& job, const Points& after, size_t most) const;

  // A set with j items in its root's orbit is met once in j times that it could be. So entry j is
  // the total weight of such sets, times the orbit's size. It holds even if `count` is stopped.
  std::vector<Count> totals;
  Points example;

 private:
  struct Node {
    BitMatrix matrix;
    Points items;
  };
  template <class Visit>
  class Walker;

  const uint32_t size_, stride_;  // an item has one column, or one for each of its labels
  Points weights_;
  std::vector<Root> roots_;
  Node whole_;
  const SetSystem* sparse_ = nullptr;
  Points point_of_, item_of_, ends_;  // the points of the items after each lie below its end
  std::atomic<uint32_t> next_root_{0};
  std::vector<std::atomic<uint32_t>> next_second_;
  std::atomic<bool> has_enough_{false};
  std::mutex mutex_;
};

// For each row, the total weight of its points. Each shattered set lies within some row.
std::vector<uint64_t> row_weights(const SetSystem& system, const Points& points,
                                  const Points& weights);

}  // namespace vcdim
