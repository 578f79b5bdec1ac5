// docs/pruning.md gives the reason for each rule.
#include "small/word_table.hpp"

#include <algorithm>
#include <bit>

namespace vcdim {
namespace {

struct OutOfSteps {};

class Steps {
 public:
  explicit Steps(int64_t steps) : left(steps) {}
  void spend(int64_t steps) {
    if ((left -= steps) < 0) throw OutOfSteps();
  }
  int64_t left;
};

constexpr int floor_log2(uint32_t count) { return int(std::bit_width(count)) - 1; }

// Chooses `Left` more of the candidate sets, each of which must cut every cell.
template <int Left, size_t Cells, class Set, class Choice>
bool cut_cells(const Set* sets, const std::array<Set, Cells>& cells, const Choice& candidates,
               Choice& chosen, Steps& steps) {
  constexpr int kNeed = 1 << (Left - 1);  // on each side of each cell
  steps.spend(Cells * candidates.size());
  Choice kept{};
  if constexpr (Set::kMost == 64) {
    for (const uint32_t at : candidates) {
      bool cuts = true;  // without a branch, which no processor could predict
      for (const Set& cell : cells)
        cuts &= int{(cell & sets[at]).size() >= kNeed} & int{(cell & ~sets[at]).size() >= kNeed};
      kept.add(at, cuts);
    }
  } else {  // here cells are many and long, so it pays to stop early
    kept = candidates;
    for (const Set& cell : cells) {
      const int spare = cell.size() - 2 * kNeed;
      Choice cutting{};
      for (const uint32_t at : kept) {
        const int beyond = (cell & sets[at]).size() - kNeed;
        cutting.add(at, (beyond >= 0) & (beyond <= spare));
      }
      if ((kept = cutting).size() < Left) return false;
    }
  }
  if constexpr (Left == 1) {
    if (!kept) return false;
    chosen.add(kept.take_first());
    return true;
  } else {
    while (kept.size() >= Left) {
      const uint32_t at = kept.take_first();
      std::array<Set, 2 * Cells> halves;
      for (size_t cell = 0; cell < Cells; cell++) {
        halves[2 * cell] = cells[cell] & sets[at];
        halves[2 * cell + 1] = cells[cell] & ~sets[at];
      }
      if (cut_cells<Left - 1>(sets, halves, kept, chosen, steps)) return chosen.add(at), true;
    }
    return false;
  }
}

// The most of the first `count` sets that cut `size` elements into all possible cells.
template <class Choice, class Set, int Size = floor_log2(Set::kMost)>
Choice most_independent(const Set* sets, uint32_t count, uint32_t size, Steps& steps) {
  if constexpr (Size == 0) {
    return {};
  } else {
    Choice chosen{};
    const std::array<Set, 1> all{Set::below(size)};
    if (size >> Size && cut_cells<Size>(sets, all, Choice::below(count), chosen, steps))
      return chosen;
    return most_independent<Choice, Set, Size - 1>(sets, count, size, steps);
  }
}

// The measures that tell members apart, and so need each labeling once.
template <class Table>
class Members {
  using MemberSet = typename Table::MemberSet;
  using PointSet = typename Table::PointSet;

 public:
  Members(const Table& table, Steps& steps)
      : rows_(table.rows.data()),
        columns_(table.columns.data()),
        points_(PointSet::below(table.points)),
        steps_(steps) {
    for (uint32_t row = 0; row < table.members; row++)
      all_.add(row, std::find(rows_, rows_ + row, rows_[row]) == rows_ + row);
  }

  int littlestone() {
    int depth = floor_log2(all_.size());
    while (!has_tree(all_, points_, depth)) depth--;
    return depth;
  }

  int teaching() {
    int most = 0;
    for (const uint32_t row : all_)
      while (!is_taught(row, all_, points_, most)) most++;
    return most;
  }

  int best_teaching() {
    for (int most = 0;; most++)
      for (const uint32_t row : all_)
        if (is_taught(row, all_, points_, most)) return most;
  }

  int recursive_teaching() {
    int most = 0;
    for (MemberSet left = all_; left;) {
      const MemberSet before = left;
      for (const uint32_t row : before)
        if (is_taught(row, left, points_, most)) left.flip(row);
      most += left == before;
    }
    return most;
  }

  int star() {
    int best = 0;
    for (const uint32_t row : all_)
      grow_star(row, {}, all_ ^ MemberSet::only(row), {}, points_, best);
    return best;
  }

  int no_clash(bool is_positive) {
    // Teaching the members in order never clashes.
    const int enough = is_positive ? points_.size() : recursive_teaching();
    for (most_ = 0; most_ < enough; most_++) {
      for (const uint32_t row : all_)
        taught_[row] = {}, allowed_[row] = is_positive ? rows_[row] : points_;
      if (settle_clashes()) break;
    }
    return most_;
  }

 private:
  // The members that differ from this one at the point.
  MemberSet unlike(uint32_t row, uint32_t point) const {
    return columns_[point].complemented(rows_[row].has(point));
  }

  bool has_tree(MemberSet members, PointSet points, int depth) {
    const int size = members.size();
    if (depth <= 1) return size > depth;
    steps_.spend(points.size());
    PointSet cutting{}, roots{};
    for (const uint32_t point : points) {
      const int ones = (members & columns_[point]).size(), fewer = std::min(ones, size - ones);
      cutting.add(point, fewer > 1);
      roots.add(point, fewer >> (depth - 1) > 0);
    }
    for (const uint32_t root : roots) {
      const MemberSet ones = members & columns_[root];
      if (has_tree(ones, cutting, depth - 1) && has_tree(members ^ ones, cutting, depth - 1))
        return true;
    }
    return false;
  }

  // Whether `most` of the allowed points tell the row from the other members.
  bool is_taught(uint32_t row, MemberSet members, PointSet allowed, int most) {
    const MemberSet rivals = members & ~MemberSet::only(row);
    if (!rivals || !most) return !rivals;
    steps_.spend(rivals.size());
    PointSet nearest = allowed, common = allowed;
    for (const uint32_t rival : rivals) {
      const PointSet differences = (rows_[rival] ^ rows_[row]) & allowed;
      common = common & differences;
      if (differences.size() < nearest.size()) nearest = differences;
    }
    if (common || most == 1) return bool(common);
    for (const uint32_t point : nearest) {
      allowed.flip(point);
      if (is_taught(row, rivals & ~unlike(row, point), allowed, most - 1)) return true;
    }
    return false;
  }

  // `free` members agree with the center on the star, and `privates` differ at one point of it.
  void grow_star(uint32_t center, PointSet star, MemberSet free, MemberSet privates,
                 PointSet candidates, int& best) {
    best = std::max(best, star.size());
    while (star.size() + std::min(candidates.size(), free.size()) > best) {
      steps_.spend(1 + star.size());
      const uint32_t point = candidates.take_first();
      const MemberSet differing = unlike(center, point), kept = privates & ~differing;
      bool is_star = bool(free & differing);
      for (PointSet rest = star; rest && is_star;)
        is_star = bool(kept & unlike(center, rest.take_first()));
      if (is_star)
        grow_star(center, star | PointSet::only(point), free & ~differing,
                  kept | (free & differing), candidates, best);
    }
  }

  // The points by which this member could still be told from the other.
  PointSet options(uint32_t row, uint32_t other) const {
    return taught_[row].size() < most_ ? allowed_[row] & (rows_[row] ^ rows_[other]) : PointSet{};
  }

  // Branches on the clashing pair that has the fewest ways out. One that is tried is excluded.
  bool settle_clashes() {
    steps_.spend(all_.size() * all_.size() / 2);
    int fewest = 2 * PointSet::kMost + 1;
    std::array<uint32_t, 2> pair{};
    for (MemberSet later = all_; later;) {
      const uint32_t one = later.take_first();
      for (const uint32_t other : later) {
        if ((taught_[one] | taught_[other]) & (rows_[one] ^ rows_[other])) continue;
        const int ways = options(one, other).size() + options(other, one).size();
        if (!ways) return false;
        if (ways < fewest) fewest = ways, pair = {one, other};
      }
    }
    if (pair[0] == pair[1]) return true;
    const std::array<PointSet, 2> before{allowed_[pair[0]], allowed_[pair[1]]};
    for (const int side : {0, 1}) {
      const uint32_t row = pair[side];
      for (const uint32_t point : options(row, pair[!side])) {
        taught_[row].flip(point);
        if (settle_clashes()) return true;
        taught_[row].flip(point);
        allowed_[row].flip(point);
      }
    }
    allowed_[pair[0]] = before[0], allowed_[pair[1]] = before[1];
    return false;
  }

  const PointSet* rows_;
  const MemberSet* columns_;
  const PointSet points_;
  Steps& steps_;
  MemberSet all_{};
  std::array<PointSet, MemberSet::kMost> taught_, allowed_;
  int most_ = 0;
};

template <class Table>
auto shattered_points(const Table& table, Steps& steps) {
  return most_independent<typename Table::PointSet>(table.columns.data(), table.points,
                                                    table.members, steps);
}

template <class Table>
int value_of(const Table& table, Measure kind, Steps& steps) {
  using MemberSet = typename Table::MemberSet;
  if (kind == Measure::kDual) {
    if (table.points == 0) return -1;
    return most_independent<MemberSet>(table.rows.data(), table.members, table.points, steps)
        .size();
  }
  if (table.members == 0) return -1;
  if (kind == Measure::kVc) return shattered_points(table, steps).size();
  Members<Table> members(table, steps);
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

template <uint32_t MemberWords, uint32_t PointWords>
void SmallTable<MemberWords, PointWords>::columns_from_rows() {
  std::fill_n(columns.begin(), points, MemberSet{});
  for (uint32_t row = 0; row < members; row++)
    for (const uint32_t point : rows[row]) columns[point].add(row);
}

template <uint32_t MemberWords, uint32_t PointWords>
std::optional<int> SmallTable<MemberWords, PointWords>::measure(Measure kind,
                                                                int64_t most_steps) const {
  try {
    Steps steps(most_steps);
    return value_of(*this, kind, steps);
  } catch (const OutOfSteps&) {
    return std::nullopt;
  }
}

template struct SmallTable<1, 1>;
template struct SmallTable<2, 2>;
template struct SmallTable<4, 4>;
template struct SmallTable<16, 1>;

std::optional<Shattered> largest_shattered(const WordTable& table, int64_t most_steps) {
  try {
    Steps steps(most_steps);
    const Word points = shattered_points(table, steps).words[0];
    return Shattered{points, most_steps - steps.left};
  } catch (const OutOfSteps&) {
    return std::nullopt;
  }
}

}  // namespace vcdim
