// Sparse tables and graphs, as lists of numbers.
#pragma once

#include <span>

#include "search/job.hpp"

namespace vcdim {

using List = std::span<const uint32_t>;

// Lists of numbers, end to end.
struct Lists {
  std::vector<uint64_t> starts{0};
  std::vector<uint32_t> items;

  uint32_t size() const { return starts.size() - 1; }
  List operator[](uint32_t i) const {
    return {items.data() + starts[i], items.data() + starts[i + 1]};
  }
  void end_list() { starts.push_back(items.size()); }

  // For each of `count` keys, the values that stand beside it.
  static Lists grouped(uint32_t count, List keys, List values);

  // For each of `count` items, the lists that hold it, ascending.
  Lists transposed(uint32_t count) const;
};

}  // namespace vcdim
