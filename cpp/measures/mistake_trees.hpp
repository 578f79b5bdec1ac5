// The Littlestone dimension: is there a complete tree of points of some depth, whose every path
// some row follows? docs/pruning.md gives the reason for each rule.
#pragma once

#include "measures/memo.hpp"
#include "measures/subtable.hpp"

namespace vcdim {

class MistakeTrees {
 public:
  // Only the `leaders`, one point of each orbit, are tried as the root. Rows stay in lists until a
  // dense table of them would have at most `labels_for_a_one` labels for each of its ones.
  MistakeTrees(const Job& job, const SetSystem& system, Points leaders, size_t memo_bytes,
               uint32_t labels_for_a_one);

  // Threads call it together, for ever greater depths. Each runs the whole search, but puts off
  // what another is busy with, and so finds it in the memo. There is a tree if any of them says so.
  bool exists(const Job& job, uint32_t depth);

  // Given columns. Those after column i, for its labels 0 and 1, are at 2i + 1 and 2i + 2.
  Points tree(const Job& job, uint32_t depth);

 private:
  class Walker;

  const SetSystem& system_;
  Points leaders_;
  const uint64_t labels_for_a_one_;
  Points every_row_;
  Subtable whole_;  // if the table is dense
  Memo memo_;
  std::atomic<uint32_t> settled_{0};
  std::array<std::atomic<uint16_t>, 1 << 14> busy_{};
};

}  // namespace vcdim
