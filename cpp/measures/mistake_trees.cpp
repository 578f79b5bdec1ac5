#include "measures/mistake_trees.hpp"

#include <numeric>

#include "symmetry/group.hpp"

namespace vcdim {
namespace {

constexpr uint32_t kSharedLevels = 3;

struct Settled {};

// Up to 64 rows: a point is a word. `spare` has room for as many words again at each level.
bool has_tree(const Job& job, std::span<const uint64_t> points, uint64_t rows, uint32_t depth,
              uint64_t* spare) {
  const int32_t size = std::popcount(rows), need = 1 << (depth - 1);
  const auto smaller = [&](uint64_t ones) {
    const int32_t count = std::popcount(ones & rows);
    return std::min(count, size - count);
  };
  if (depth == 2)
    return std::any_of(points.begin(), points.end(), [&](uint64_t x) { return smaller(x) >= 2; });
  uint64_t* end = spare;
  for (const uint64_t ones : points) {
    *end = 2 * std::popcount(ones & rows) <= size ? ones & rows : ~ones & rows;
    end += std::popcount(*end) >= 2;
  }
  if (depth > 3) {
    job.check();
    std::sort(spare, end);
    end = std::unique(spare, end);
  }
  const std::span<const uint64_t> sides(spare, end);
  return std::any_of(sides.begin(), sides.end(), [&](uint64_t side) {
    return std::popcount(side) >= need && has_tree(job, sides, side, depth - 1, end) &&
           has_tree(job, sides, rows ^ side, depth - 1, end);
  });
}

}  // namespace

class MistakeTrees::Walker {
 public:
  Walker(MistakeTrees& shared, const Job& job, uint32_t asked)
      : shared_(shared), job_(job), asked_(asked), allowance_(job.bytes_per_thread) {}

  // The place of the root of a tree, or kNowhere.
  uint32_t root(const Subtable& table, uint32_t depth, uint32_t level, uint64_t path) {
    Level& own = levels_[level];
    const int32_t need = 1 << (depth - 1);
    own.kept.clear();
    own.candidates.clear();
    for (uint32_t place = 0; place < table.points.size(); place++) {
      const int32_t smaller = std::min(table.with_label(place, 0), table.with_label(place, 1));
      if (smaller >= 2) own.kept.push_back(place);
      if (smaller < need) continue;
      if (depth <= 2) return place;
      const Points& leaders = shared_.leaders_;
      if (&table != &shared_.whole_ || std::binary_search(leaders.begin(), leaders.end(), place))
        own.candidates.emplace_back(-smaller, place);
    }
    std::sort(own.candidates.begin(), own.candidates.end());
    const size_t count = own.candidates.size();
    for (size_t at = 0; at < own.candidates.size(); at++) {
      const uint32_t place = own.candidates[at].second;
      const uint64_t below = symmetry::scrambled(path + table.points[place]);
      auto& busy = shared_.busy_[below % shared_.busy_.size()];
      const bool is_shared = level < kSharedLevels && depth > 3;
      if (is_shared && at < count && busy) {
        own.candidates.push_back(own.candidates[at]);
        continue;
      }
      if (is_shared) busy++;
      const bool rarer = 2 * table.with_label(place, 1) <= table.size();
      const bool is_root = side_has_tree(table, place, rarer, depth - 1, level, below) &&
                           side_has_tree(table, place, !rarer, depth - 1, level, ~below);
      if (is_shared) busy--;  // a mark that an exception leaves behind changes only the order
      if (is_root) return place;
    }
    return kNowhere;
  }

  void write_tree(const Subtable& table, uint32_t depth, size_t at, Points& columns) {
    job_.check();
    const SetSystem& system = shared_.system_;
    const uint32_t place = root(table, depth, 0, 0);
    if (place == kNowhere) throw std::invalid_argument("there is no such tree");
    columns[at] = system.column_of(table.points[place]);
    if (depth == 1) return;
    Points scratch;
    const List ones = system.given_column(columns[at], scratch);
    Points sides[2];
    for (const uint32_t row : table.rows)
      sides[std::binary_search(ones.begin(), ones.end(), system.given_row(row))].push_back(row);
    for (const int label : {0, 1}) {
      subtree_.load(job_, system, std::move(sides[label]), allowance_);
      write_tree(subtree_, depth - 1, 2 * at + 1 + label, columns);
    }
  }

 private:
  struct Level {
    Points kept;  // the places that can still stand above the last level
    std::vector<std::pair<int32_t, uint32_t>> candidates;
    Selection selection;
    Subtable side;
    std::string key;
  };

  bool side_has_tree(const Subtable& table, uint32_t place, bool label, uint32_t depth,
                     uint32_t level, uint64_t path) {
    job_.check();
    if (shared_.settled_.load(std::memory_order_relaxed) >= asked_) throw Settled();
    Level& own = levels_[level];
    own.selection.choose_side(table.cell(), place, label);
    const int32_t size = own.selection.plan();
    if (depth == 2)
      return std::any_of(own.kept.begin(), own.kept.end(), [&](uint32_t other) {
        const int32_t ones = own.selection.ones(table.cell(), other);
        return ones >= 2 && size - ones >= 2;
      });
    own.side.take_rows(table, own.selection);
    const bool remembers = depth > 3 || level < kSharedLevels - 1;
    if (remembers) {
      Memo::write_key(own.side.rows, own.key);
      const Memo::Bounds known = shared_.memo_.find(own.key);
      if (depth <= known.lower || depth > known.upper) return depth <= known.lower;
    }
    own.side.take_points(job_, table, own.selection, own.kept, allowance_);
    const size_t count = own.kept.size();
    const bool found = size <= 64 ? has_tree(job_, {own.side.cell().bits, count}, last_word(size),
                                             depth, spare_.reserve(6 * count + 1, allowance_))
                                  : root(own.side, depth, level + 1, path) != kNowhere;
    const uint8_t asked = depth;
    if (remembers)
      shared_.memo_.narrow(own.key,
                           found ? Memo::Bounds{asked} : Memo::Bounds{0, uint8_t(asked - 1)});
    return found;
  }

  MistakeTrees& shared_;
  const Job& job_;
  const uint32_t asked_;
  size_t allowance_;
  std::array<Level, 32> levels_;
  Subtable subtree_;
  Scratch<uint64_t> spare_;
};

MistakeTrees::MistakeTrees(const Job& job, const SetSystem& system, Points leaders,
                           size_t memo_bytes)
    : system_(system), leaders_(std::move(leaders)), memo_(memo_bytes) {
  std::sort(leaders_.begin(), leaders_.end());
  Points rows(system.rows());
  std::iota(rows.begin(), rows.end(), 0);
  size_t allowance = job.bytes_per_thread;
  whole_.load(job, system, std::move(rows), allowance);
}

bool MistakeTrees::exists(const Job& job, uint32_t depth) {
  try {
    const bool found = Walker(*this, job, depth).root(whole_, depth, 0, depth) != kNowhere;
    settled_ = depth;
    return found;
  } catch (const Settled&) {
    return false;
  }
}

Points MistakeTrees::tree(const Job& job, uint32_t depth) {
  Points columns((size_t{1} << depth) - 1);
  Walker(*this, job, kNowhere).write_tree(whole_, depth, 0, columns);
  return columns;
}

}  // namespace vcdim
