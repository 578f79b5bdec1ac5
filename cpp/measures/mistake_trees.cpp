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
      : shared_(shared),
        system_(shared.system_),
        job_(job),
        asked_(asked),
        allowance_(job.bytes_per_thread),
        cutter_(job, system_) {}

  // The root of a tree that these rows follow, or kNowhere.
  uint32_t root(const Points& rows, uint32_t depth, uint32_t level, uint64_t path) {
    const bool is_whole = rows.size() == system_.rows();
    if (is_whole && shared_.whole_.size()) return root(shared_.whole_, depth, level, path);
    Level& own = levels_[level];
    const int32_t size = rows.size(), need = 1 << (depth - 1);
    own.candidates.clear();
    own.cut.points.clear();
    uint64_t all_ones = 0;
    const uint32_t end = system_.points_with(std::min(need, 2));
    cutter_.count(rows, end, [&](uint32_t point, int32_t ones) {
      const int32_t smaller = std::min(ones, size - ones);
      if (smaller >= 2) own.cut.points.push_back(point), all_ones += ones;
      if (smaller >= need && may_be_root(point, size)) own.candidates.emplace_back(-smaller, point);
    });
    if (own.candidates.empty()) return kNowhere;
    if (depth <= 2) return own.candidates[0].second;
    if (rows.size() * own.cut.points.size() > shared_.labels_for_a_one_ * all_ones)
      return first_root(own, depth, level, path, [&](uint32_t point, uint64_t below) {
        return side_has_tree(rows, point, true, depth - 1, level, below) &&
               side_has_tree(rows, point, false, depth - 1, level, ~below);
      });
    own.cut.rows = rows;
    std::sort(own.cut.points.begin(), own.cut.points.end());
    own.cut.load(cutter_, allowance_);
    return root(own.cut, depth, level, path);
  }

  void write_tree(const Points& rows, uint32_t depth, size_t at, Points& columns) {
    job_.check();
    const uint32_t point = root(rows, depth, 0, 0);
    if (point == kNowhere) throw std::invalid_argument("there is no such tree");
    columns[at] = system_.column_of(point);
    if (depth == 1) return;
    Points scratch;
    const List ones = system_.given_column(columns[at], scratch);
    Points sides[2];
    for (const uint32_t row : rows)
      sides[std::binary_search(ones.begin(), ones.end(), system_.given_row(row))].push_back(row);
    for (const int label : {0, 1}) write_tree(sides[label], depth - 1, 2 * at + 1 + label, columns);
  }

 private:
  struct Level {
    Points kept;  // the places that can still stand above the last level
    std::vector<std::pair<int32_t, uint32_t>> candidates;
    Selection selection;
    Subtable cut, side;
    std::string key;
  };

  bool may_be_root(uint32_t point, uint32_t rows) const {
    const Points& leaders = shared_.leaders_;
    return rows < system_.rows() || std::binary_search(leaders.begin(), leaders.end(), point);
  }

  uint32_t root(const Subtable& table, uint32_t depth, uint32_t level, uint64_t path) {
    Level& own = levels_[level];
    const int32_t need = 1 << (depth - 1);
    own.kept.clear();
    own.candidates.clear();
    for (uint32_t place = 0; place < table.points.size(); place++) {
      const int32_t smaller = std::min(table.with_label(place, 0), table.with_label(place, 1));
      if (smaller >= 2) own.kept.push_back(place);
      if (smaller < need) continue;
      if (depth <= 2) return table.points[place];
      if (may_be_root(table.points[place], table.size()))
        own.candidates.emplace_back(-smaller, place);
    }
    const uint32_t found = first_root(own, depth, level, path, [&](uint32_t place, uint64_t below) {
      const bool rarer = 2 * table.with_label(place, 1) <= table.size();
      return side_has_tree(table, place, rarer, depth - 1, level, below) &&
             side_has_tree(table, place, !rarer, depth - 1, level, ~below);
    });
    return found == kNowhere ? kNowhere : table.points[found];
  }

  // Tries the most even candidates first, but puts off those that another thread is busy with.
  template <class IsRoot>
  uint32_t first_root(Level& own, uint32_t depth, uint32_t level, uint64_t path, IsRoot is_root) {
    std::sort(own.candidates.begin(), own.candidates.end());
    const size_t count = own.candidates.size();
    for (size_t at = 0; at < own.candidates.size(); at++) {
      const uint32_t candidate = own.candidates[at].second;
      const uint64_t below = symmetry::scrambled(path + candidate);
      auto& busy = shared_.busy_[below % shared_.busy_.size()];
      const bool is_shared = level < kSharedLevels && depth > 3;
      if (is_shared && at < count && busy) {
        own.candidates.push_back(own.candidates[at]);
        continue;
      }
      if (is_shared) busy++;
      const bool found = is_root(candidate, below);
      if (is_shared) busy--;  // a mark that an exception leaves behind changes only the order
      if (found) return candidate;
    }
    return kNowhere;
  }

  void check() const {
    job_.check();
    if (shared_.settled_.load(std::memory_order_relaxed) >= asked_) throw Settled();
  }

  // Whether the rows of the level's side follow a tree: from the memo, or else from `search`.
  template <class Search>
  bool remembered(uint32_t depth, uint32_t level, Search search) {
    if (depth <= 3 && level >= kSharedLevels - 1) return search();
    Level& own = levels_[level];
    Memo::write_key(own.side.rows, own.key);
    const Memo::Bounds known = shared_.memo_.find(own.key);
    if (depth <= known.lower || depth > known.upper) return depth <= known.lower;
    const bool found = search();
    const uint8_t asked = depth;
    shared_.memo_.narrow(own.key,
                         found ? Memo::Bounds{asked} : Memo::Bounds{0, uint8_t(asked - 1)});
    return found;
  }

  bool side_has_tree(const Points& rows, uint32_t point, bool label, uint32_t depth, uint32_t level,
                     uint64_t path) {
    check();
    Points& side = levels_[level].side.rows;
    const List ones = system_.rows_of(point);
    side.clear();
    if (label)
      std::copy_if(ones.begin(), ones.end(), std::back_inserter(side),
                   [&](uint32_t row) { return std::binary_search(rows.begin(), rows.end(), row); });
    else
      std::set_difference(rows.begin(), rows.end(), ones.begin(), ones.end(),
                          std::back_inserter(side));
    return remembered(depth, level, [&] { return root(side, depth, level + 1, path) != kNowhere; });
  }

  bool side_has_tree(const Subtable& table, uint32_t place, bool label, uint32_t depth,
                     uint32_t level, uint64_t path) {
    check();
    Level& own = levels_[level];
    own.selection.choose_side(table.cell(), place, label);
    const int32_t size = own.selection.plan();
    if (depth == 2)
      return std::any_of(own.kept.begin(), own.kept.end(), [&](uint32_t other) {
        const int32_t ones = own.selection.ones(table.cell(), other);
        return ones >= 2 && size - ones >= 2;
      });
    own.side.take_rows(table, own.selection);
    return remembered(depth, level, [&] {
      own.side.take_points(job_, table, own.selection, own.kept, allowance_);
      const size_t count = own.kept.size();
      return size <= 64 ? has_tree(job_, {own.side.cell().bits, count}, last_word(size), depth,
                                   spare_.reserve(6 * count + 1, allowance_))
                        : root(own.side, depth, level + 1, path) != kNowhere;
    });
  }

  MistakeTrees& shared_;
  const SetSystem& system_;
  const Job& job_;
  const uint32_t asked_;
  size_t allowance_;
  Cutter cutter_;
  std::array<Level, 32> levels_;
  Scratch<uint64_t> spare_;
};

MistakeTrees::MistakeTrees(const Job& job, const SetSystem& system, Points leaders,
                           size_t memo_bytes, uint32_t labels_for_a_one)
    : system_(system),
      leaders_(std::move(leaders)),
      labels_for_a_one_(labels_for_a_one),
      every_row_(system.rows()),
      memo_(memo_bytes) {
  std::sort(leaders_.begin(), leaders_.end());
  std::iota(every_row_.begin(), every_row_.end(), 0);
  size_t allowance = job.bytes_per_thread;
  if (uint64_t{system.rows()} * system.points() <= labels_for_a_one_ * system.ones())
    whole_.load_whole(job, system, every_row_, allowance);
}

bool MistakeTrees::exists(const Job& job, uint32_t depth) {
  try {
    const bool found = Walker(*this, job, depth).root(every_row_, depth, 0, depth) != kNowhere;
    settled_ = depth;
    return found;
  } catch (const Settled&) {
    return false;
  }
}

Points MistakeTrees::tree(const Job& job, uint32_t depth) {
  Points columns((size_t{1} << depth) - 1);
  Walker(*this, job, kNowhere).write_tree(every_row_, depth, 0, columns);
  return columns;
}

}  // namespace vcdim
