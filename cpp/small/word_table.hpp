// The dimensions of a table whose rows and columns each fit in a machine word. Setting up the
// general searches takes longer than solving such a table, so these allocate nothing.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

namespace vcdim {

using Word = uint64_t;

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

constexpr Word low_bits(uint32_t count) { return count ? ~Word{0} >> (64 - count) : 0; }

struct WordTable {
  static constexpr uint32_t kMost = 64;

  uint32_t members = 0, points = 0;
  std::array<Word, kMost> rows, columns;  // only the first `members` and `points` are set

  void columns_from_rows();
};

// A search that would pass `steps` gives nothing, and is left to the general one.
std::optional<int> measure(const WordTable& table, Measure kind, int64_t steps);

struct Shattered {
  Word points;
  int64_t nodes;
};

// A largest shattered set of a table that has a member.
std::optional<Shattered> largest_shattered(const WordTable& table, int64_t steps);

}  // namespace vcdim
