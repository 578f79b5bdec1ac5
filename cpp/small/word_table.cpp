// docs/pruning.md gives the reason for each rule.
#include "small/word_table.hpp"

#include <algorithm>
#include <bit>

namespace vcdim {
namespace {

using std::countr_zero;
using std::popcount;
using Words = std::array<Word, WordTable::kMost>;

struct OutOfSteps {};

class Steps {
 public:
  explicit Steps(int64_t steps) : left(steps) {}
  void spend(int64_t steps) {
    if ((left -= steps) < 0) throw OutOfSteps();
  }
  int64_t left;
};

constexpr Word bit(uint32_t at) { return Word{1} << at; }
constexpr int floor_log2(uint32_t count) { return int(std::bit_width(count)) - 1; }

// Chooses `Left` more of the candidate sets, each of which must cut every cell.
template <int Left, int Cells>
bool cut_cells(const Words& sets, const std::array<Word, Cells>& cells, Word candidates,
               Word& chosen, Steps& steps) {
  constexpr int kNeed = 1 << (Left - 1);  // on each side of each cell
  steps.spend(Cells * popcount(candidates));
  Word kept = 0;
  for (Word rest = candidates; rest; rest &= rest - 1) {
    const Word set = sets[countr_zero(rest)];
    bool cuts = true;  // without a branch, which no processor could predict
    for (const Word cell : cells)
      cuts &= int{popcount(cell & set) >= kNeed} & int{popcount(cell & ~set) >= kNeed};
    kept |= rest & -rest & -Word{cuts};
  }
  if constexpr (Left == 1) {
    chosen = kept & -kept;
    return kept;
  } else {
    while (popcount(kept) >= Left) {
      const uint32_t at = countr_zero(kept);
      std::array<Word, 2 * Cells> halves;
      for (int cell = 0; cell < Cells; cell++) {
        halves[2 * cell] = cells[cell] & sets[at];
        halves[2 * cell + 1] = cells[cell] & ~sets[at];
      }
      kept &= kept - 1;
      if (cut_cells<Left - 1, 2 * Cells>(sets, halves, kept, chosen, steps))
        return chosen |= bit(at), true;
    }
    return false;
  }
}

// The most of the first `count` sets that cut `size` elements into all possible cells.
template <int Size = 6>
Word most_independent(const Words& sets, uint32_t count, uint32_t size, Steps& steps) {
  if constexpr (Size == 0) {
    return 0;
  } else {
    Word chosen = 0;
    if (size >> Size && cut_cells<Size, 1>(sets, {low_bits(size)}, low_bits(count), chosen, steps))
      return chosen;
    return most_independent<Size - 1>(sets, count, size, steps);
  }
}

// The measures that tell members apart, and so need each labeling once.
class Members {
 public:
  Members(const WordTable& table, Steps& steps)
      : rows_(table.rows), columns_(table.columns), points_(low_bits(table.points)), steps_(steps) {
    for (uint32_t row = 0; row < table.members; row++)
      if (std::find(&rows_[0], &rows_[0] + row, rows_[row]) == &rows_[0] + row) all_ |= bit(row);
  }

  int littlestone() {
    int depth = floor_log2(popcount(all_));
    while (!has_tree(all_, points_, depth)) depth--;
    return depth;
  }

  int teaching() {
    int most = 0;
    for (Word rest = all_; rest; rest &= rest - 1)
      while (!is_taught(countr_zero(rest), all_, points_, most)) most++;
    return most;
  }

  int best_teaching() {
    for (int most = 0;; most++)
      for (Word rest = all_; rest; rest &= rest - 1)
        if (is_taught(countr_zero(rest), all_, points_, most)) return most;
  }

  int recursive_teaching() {
    int most = 0;
    for (Word left = all_; left;) {
      const Word before = left;
      for (Word rest = left; rest; rest &= rest - 1)
        if (is_taught(countr_zero(rest), left, points_, most)) left ^= rest & -rest;
      most += left == before;
    }
    return most;
  }

  int star() {
    int best = 0;
    for (Word rest = all_; rest; rest &= rest - 1)
      grow_star(countr_zero(rest), 0, all_ ^ (rest & -rest), 0, points_, best);
    return best;
  }

  int no_clash(bool is_positive) {
    // Teaching the members in order never clashes.
    const int enough = is_positive ? popcount(points_) : recursive_teaching();
    for (most_ = 0; most_ < enough; most_++) {
      for (Word rest = all_; rest; rest &= rest - 1) {
        const uint32_t row = countr_zero(rest);
        taught_[row] = 0, allowed_[row] = is_positive ? rows_[row] : points_;
      }
      if (settle_clashes()) break;
    }
    return most_;
  }

 private:
  // The members that differ from this one at the point.
  Word unlike(uint32_t row, uint32_t point) const {
    return columns_[point] ^ -(rows_[row] >> point & 1);
  }

  bool has_tree(Word members, Word points, int depth) {
    if (depth <= 1) return popcount(members) > depth;
    steps_.spend(popcount(points));
    Word cutting = 0, roots = 0;
    for (Word rest = points; rest; rest &= rest - 1) {
      const Word ones = members & columns_[countr_zero(rest)];
      const int fewer = std::min(popcount(ones), popcount(members ^ ones));
      cutting |= rest & -rest & -Word{fewer > 1};
      roots |= rest & -rest & -Word{fewer >> (depth - 1) > 0};
    }
    for (; roots; roots &= roots - 1) {
      const Word ones = members & columns_[countr_zero(roots)];
      if (has_tree(ones, cutting, depth - 1) && has_tree(members ^ ones, cutting, depth - 1))
        return true;
    }
    return false;
  }

  // Whether `most` of the allowed points tell the row from the other members.
  bool is_taught(uint32_t row, Word members, Word allowed, int most) {
    const Word rivals = members & ~bit(row);
    if (!rivals || !most) return !rivals;
    steps_.spend(popcount(rivals));
    Word nearest = allowed, common = allowed;
    for (Word rest = rivals; rest; rest &= rest - 1) {
      const Word differences = (rows_[countr_zero(rest)] ^ rows_[row]) & allowed;
      common &= differences;
      if (popcount(differences) < popcount(nearest)) nearest = differences;
    }
    if (common || most == 1) return common;
    for (; nearest; nearest &= nearest - 1) {
      allowed ^= nearest & -nearest;
      if (is_taught(row, rivals & ~unlike(row, countr_zero(nearest)), allowed, most - 1))
        return true;
    }
    return false;
  }

  // `free` members agree with the center on the star, and `privates` differ at one point of it.
  void grow_star(uint32_t center, Word star, Word free, Word privates, Word candidates, int& best) {
    best = std::max(best, popcount(star));
    while (popcount(star) + std::min(popcount(candidates), popcount(free)) > best) {
      steps_.spend(1 + popcount(star));
      const uint32_t point = countr_zero(candidates);
      candidates &= candidates - 1;
      const Word differing = unlike(center, point), kept = privates & ~differing;
      bool is_star = free & differing;
      for (Word rest = star; rest && is_star; rest &= rest - 1)
        is_star = kept & unlike(center, countr_zero(rest));
      if (is_star)
        grow_star(center, star | bit(point), free & ~differing, kept | (free & differing),
                  candidates, best);
    }
  }

  // The points by which this member could still be told from the other.
  Word options(uint32_t row, uint32_t other) const {
    return popcount(taught_[row]) < most_ ? allowed_[row] & (rows_[row] ^ rows_[other]) : 0;
  }

  // Branches on the clashing pair that has the fewest ways out. One that is tried is excluded.
  bool settle_clashes() {
    steps_.spend(popcount(all_) * popcount(all_) / 2);
    int fewest = 2 * WordTable::kMost + 1;
    std::array<uint32_t, 2> pair{};
    for (Word rest = all_; rest; rest &= rest - 1)
      for (Word later = rest & (rest - 1); later; later &= later - 1) {
        const uint32_t one = countr_zero(rest), other = countr_zero(later);
        if ((taught_[one] | taught_[other]) & (rows_[one] ^ rows_[other])) continue;
        const int ways = popcount(options(one, other)) + popcount(options(other, one));
        if (!ways) return false;
        if (ways < fewest) fewest = ways, pair = {one, other};
      }
    if (pair[0] == pair[1]) return true;
    const std::array<Word, 2> before{allowed_[pair[0]], allowed_[pair[1]]};
    for (const int side : {0, 1}) {
      const uint32_t row = pair[side];
      for (Word rest = options(row, pair[!side]); rest; rest &= rest - 1) {
        taught_[row] ^= rest & -rest;
        if (settle_clashes()) return true;
        taught_[row] ^= rest & -rest;
        allowed_[row] ^= rest & -rest;
      }
    }
    allowed_[pair[0]] = before[0], allowed_[pair[1]] = before[1];
    return false;
  }

  const Words &rows_, &columns_;
  const Word points_;
  Steps& steps_;
  Word all_ = 0;
  Words taught_, allowed_;
  int most_ = 0;
};

int value_of(const WordTable& table, Measure kind, Steps& steps) {
  if (kind == Measure::kDual)
    return table.points ? popcount(most_independent(table.rows, table.members, table.points, steps))
                        : -1;
  if (table.members == 0) return -1;
  if (kind == Measure::kVc)
    return popcount(most_independent(table.columns, table.points, table.members, steps));
  Members members(table, steps);
  switch (kind) {
    case Measure::kLittlestone:
      return members.littlestone();
    case Measure::kTeaching:
      return members.teaching();
    case Measure::kBestTeaching:
      return members.best_teaching();
    case Measure::kRecursiveTeaching:
      return members.recursive_teaching();
    case Measure::kStar:
      return members.star();
    default:
      return members.no_clash(kind == Measure::kPositiveNoClash);
  }
}

}  // namespace

void WordTable::columns_from_rows() {
  std::fill_n(columns.begin(), points, 0);
  for (uint32_t row = 0; row < members; row++)
    for (Word rest = rows[row]; rest; rest &= rest - 1) columns[countr_zero(rest)] |= bit(row);
}

std::optional<int> measure(const WordTable& table, Measure kind, int64_t most_steps) {
  try {
    Steps steps(most_steps);
    return value_of(table, kind, steps);
  } catch (const OutOfSteps&) {
    return std::nullopt;
  }
}

std::optional<Shattered> largest_shattered(const WordTable& table, int64_t most_steps) {
  try {
    Steps steps(most_steps);
    const Word points = most_independent(table.columns, table.points, table.members, steps);
    return Shattered{points, most_steps - steps.left};
  } catch (const OutOfSteps&) {
    return std::nullopt;
  }
}

}  // namespace vcdim
