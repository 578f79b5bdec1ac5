// The dimensions of a table whose rows and columns each fit in a few machine words. Setting up the
// general searches takes longer than solving such a table, so these allocate nothing.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "small/bits.hpp"

namespace vcdim {

enum class Measure {
  kVc,
  kDual,
  kLittlestone,
  kTeaching,
  kBestTeaching,
  kRecursiveTeaching,
  kStar,
  kNoClash,
  kPositiveNoClash,
};

template <uint32_t MemberWords, uint32_t PointWords>
struct SmallTable {
  using MemberSet = Bits<MemberWords>;
  using PointSet = Bits<PointWords>;

  uint32_t members = 0, points = 0;
  // Only the first `members` rows and `points` columns are set.
  std::array<PointSet, MemberSet::kMost> rows;
  std::array<MemberSet, PointSet::kMost> columns;

  static bool holds(uint64_t members, uint64_t points) {
    return members <= MemberSet::kMost && points <= PointSet::kMost;
  }

  void columns_from_rows();

  // A search that would pass `steps` gives nothing, and is left to the general one.
  std::optional<int> measure(Measure kind, int64_t steps) const;
};

using WordTable = SmallTable<1, 1>;
using DoubleTable = SmallTable<2, 2>;
using WideTable = SmallTable<4, 4>;
using TallTable = SmallTable<16, 1>;

struct Shattered {
  Word points;
  int64_t nodes;
};

// A largest shattered set of a table that has a member.
std::optional<Shattered> largest_shattered(const WordTable& table, int64_t steps);

}  // namespace vcdim
