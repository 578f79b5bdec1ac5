// The search for one member's teaching set in a dense table.
#pragma once

#include <deque>
#include <numeric>

#include "measures/subtable.hpp"

namespace vcdim {

// A subtable holds the member and its *rivals*: the rows that agree with it on the chosen points.
class TeachingSearch {
 public:
  // Thrown once the round is over, or another thread has taught the member.
  struct Needless {};

  // `by_row` has the rows of the tables to come, by the numbers that those give to rows and points.
  TeachingSearch(const Job& job, const BitRows& by_row, size_t allowance,
                 const std::atomic<bool>& is_over)
      : job_(job), by_row_(by_row), allowance_(allowance), is_over_(is_over) {}

  const std::atomic<bool>* is_taught = nullptr;
  Points chosen;
  uint32_t needed = 0;  // by every teaching set of the member

  // An exact search is cut into `slices`, and has failed only if each of them has.
  bool teach(const Subtable& table, uint32_t member, uint32_t most, bool is_greedy, uint32_t slice,
             uint32_t slices) {
    slice_ = slice, slices_ = slices, branches_ = needed = 0;
    member_ = by_row_[member];
    chosen.clear();
    if (!may_suffice(table, level(0), most)) return false;
    const Subtable& rest = after_forced_points(table);
    needed = chosen.size();
    if (needed > most) return false;
    return is_greedy ? greedily(&rest, most - needed) : exactly(rest, most - needed, 1);
  }

 private:
  using Scored = std::vector<std::pair<int32_t, uint32_t>>;

  struct Level {
    Points places;  // of the points that rule out some rival, and are not excluded
    std::vector<int32_t> counts;
    Words allowed;  // the same, by point
    Scored branches;
    Selection selection;
    Subtable child;
  };

  Level& level(size_t depth) {
    while (levels_.size() <= depth) levels_.emplace_back();
    return levels_[depth];
  }

  void check() const {
    job_.check();
    if (is_over_.load(std::memory_order_relaxed) || is_taught->load(std::memory_order_relaxed))
      throw Needless();
  }

  bool label(const Subtable& table, uint32_t place) const {
    return has_bit(member_, table.points[place]);
  }
  int32_t ruled_out(const Subtable& table, uint32_t place) const {
    return table.with_label(place, !label(table, place));
  }
  uint64_t differences(uint32_t row, uint32_t word) const {
    return by_row_[row][word] ^ member_[word];
  }

  // Whether the best `left` points rule out as many rivals as there are. It sets `own.places`.
  bool may_suffice(const Subtable& table, Level& own, uint32_t left) {
    check();
    own.places.clear();
    own.counts.clear();
    for (uint32_t place = 0; place < table.points.size(); place++)
      if (const int32_t count = ruled_out(table, place)) {
        own.places.push_back(place);
        own.counts.push_back(count);
      }
    const auto end = own.counts.begin() + std::min<size_t>(left, own.counts.size());
    if (left <= 4)
      std::partial_sort(own.counts.begin(), end, own.counts.end(), std::greater());
    else
      std::nth_element(own.counts.begin(), end, own.counts.end(), std::greater());
    return std::accumulate(own.counts.begin(), end, int64_t{1}) >= table.size();
  }

  const Subtable& narrowed(const Subtable& table, Level& own) {
    own.selection.plan();
    own.child.take_rows(table, own.selection);
    own.child.take_points(job_, table, own.selection, own.places, allowance_);
    return own.child;
  }

  // A rival that differs at one point alone forces that point. In a cut, two rows may be equal.
  const Subtable& after_forced_points(const Subtable& table) {
    for (const uint32_t row : table.rows) {
      uint32_t count = 0, point = 0;
      for (uint32_t word = 0; word < by_row_.words() && count < 2; word++)
        if (const uint64_t unlike = differences(row, word)) {
          count += std::popcount(unlike);
          point = 64 * word + std::countr_zero(unlike);
        }
      if (count == 1 && std::find(chosen.begin(), chosen.end(), point) == chosen.end())
        chosen.push_back(point);
    }
    if (chosen.empty()) return table;
    Level& own = level(0);
    common_.assign(table.cell().words, ~uint64_t{0});
    for (const uint32_t point : chosen) {
      const uint32_t place =
          std::lower_bound(table.points.begin(), table.points.end(), point) - table.points.begin();
      own.selection.choose_side(table.cell(), place, label(table, place));
      for (size_t word = 0; word < common_.size(); word++)
        common_[word] &= own.selection.mask[word];
    }
    own.selection.mask = common_;
    return narrowed(table, own);
  }

  bool greedily(const Subtable* table, uint32_t left) {
    for (; table->size() > 1; left--) {
      Level& own = level(1 + left % 2);
      if (!may_suffice(*table, own, std::min<uint32_t>(left, table->size()))) return false;
      const uint32_t best = *std::max_element(
          own.places.begin(), own.places.end(),
          [&](auto a, auto b) { return ruled_out(*table, a) < ruled_out(*table, b); });
      chosen.push_back(table->points[best]);
      own.selection.choose_side(table->cell(), best, label(*table, best));
      table = &narrowed(*table, own);
    }
    return true;
  }

  // Some point at which the nearest rival differs must be chosen. Once tried, it is excluded.
  bool exactly(const Subtable& table, uint32_t left, uint32_t depth) {
    if (table.size() == 1) return true;
    if (depth > kDeepest) throw TooLarge();
    Level& own = level(depth);
    if (!may_suffice(table, own, left)) return false;
    own.allowed.assign(by_row_.words(), 0);
    for (const uint32_t place : own.places) flip_bit(own.allowed.data(), table.points[place]);
    const uint32_t nearest = nearest_rival(table, own, left);
    if (nearest == kNowhere) return false;
    own.branches.clear();
    for (const uint32_t place : own.places)
      if (has_bit(by_row_[nearest], table.points[place]) != label(table, place))
        own.branches.emplace_back(-ruled_out(table, place), place);
    if (left != 2) std::sort(own.branches.begin(), own.branches.end());

    for (const auto& [negated_count, place] : own.branches) {
      chosen.push_back(table.points[place]);
      if (table.size() + negated_count == 1) return true;
      flip_bit(own.allowed.data(), table.points[place]);
      own.selection.choose_side(table.cell(), place, label(table, place));
      if (left == 2) {
        if (one_more_suffices(table, own)) return true;
      } else if (left > 2) {
        own.places.erase(std::lower_bound(own.places.begin(), own.places.end(), place));
        const bool is_own = depth != 2 || branches_++ % slices_ == slice_;
        if (is_own && exactly(narrowed(table, own), left - 1, depth + 1)) return true;
      }
      chosen.pop_back();
    }
    return false;
  }

  // kNowhere if one is out of reach, or if more than `left` need a point each.
  uint32_t nearest_rival(const Subtable& table, const Level& own, uint32_t left) {
    distances_.clear();
    for (const uint32_t row : table.rows) {
      if (by_row_[row] == member_) continue;
      int32_t distance = 0;
      for (uint32_t word = 0; word < by_row_.words(); word++)
        distance += std::popcount(differences(row, word) & own.allowed[word]);
      if (!distance) return kNowhere;
      distances_.emplace_back(distance, row);
    }
    const auto [least, nearest] = *std::min_element(distances_.begin(), distances_.end());
    if (left <= 2 || size_t(least) * (left + 1) > own.places.size()) return nearest;
    std::sort(distances_.begin(), distances_.end());
    common_.assign(by_row_.words(), 0);
    uint32_t disjoint = 0;
    for (const auto& [distance, row] : distances_) {
      uint32_t word = 0;
      while (word < by_row_.words() && !(differences(row, word) & common_[word])) word++;
      if (word < by_row_.words()) continue;
      if (++disjoint > left) return kNowhere;
      for (word = 0; word < by_row_.words(); word++)
        common_[word] |= differences(row, word) & own.allowed[word];
    }
    return nearest;
  }

  // The last point must be one at which all the selected rivals differ.
  bool one_more_suffices(const Subtable& table, const Level& own) {
    const Words& mask = own.selection.mask;
    for (uint32_t word = 0; word < by_row_.words(); word++) {
      uint64_t points = own.allowed[word];
      for (size_t at = 0; at < mask.size() && points; at++)
        for (uint64_t rows = mask[at]; rows && points; rows &= rows - 1) {
          const uint32_t row = table.rows[64 * at + std::countr_zero(rows)];
          if (by_row_[row] != member_) points &= differences(row, word);
        }
      if (points) return chosen.push_back(64 * word + std::countr_zero(points)), true;
    }
    return false;
  }

  static constexpr uint32_t kDeepest = 4000;  // which a thread's stack holds

  const Job& job_;
  const BitRows& by_row_;
  size_t allowance_;
  const std::atomic<bool>& is_over_;
  const uint64_t* member_ = nullptr;
  uint32_t slice_ = 0, slices_ = 1, branches_ = 0;
  std::deque<Level> levels_;
  Scored distances_;
  Words common_;
};

}  // namespace vcdim
