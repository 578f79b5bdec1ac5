#include "measures/sparse_stars.hpp"

#include <optional>
#include <queue>

namespace vcdim {
namespace {

constexpr uint32_t kNone = RowClasses::kNone;

// What is left of a table as pairs of a point and a row are taken into the matching, or dropped.
class Remainder {
 public:
  Remainder(const Job& job, const SetSystem& system, List barred_points)
      : job_(job), system_(system), rows_at_(system.points()), points_at_(system.rows()) {
    for (uint32_t row = 0; row < system.rows(); row++)
      points_at_[row] = system.points_of(row).size();
    for (uint32_t point = 0; point < system.points(); point++) {
      rows_at_[point] = system.rows_of(point).size();
      changed_.push_back(point);
    }
    for (const uint32_t point : barred_points) remove_point(point);
  }

  Points taken;

  // Takes each pair that some largest matching holds.
  void take_safe_pairs() {
    while (!changed_.empty()) {
      job_.check();
      const uint32_t point = changed_.back();
      changed_.pop_back();
      if (!rows_at_[point]) continue;
      if (lightest_) lightest_->emplace(rows_at_[point], point);
      if (rows_at_[point] > 2) continue;
      for (const uint32_t row : system_.rows_of(point)) {
        if (!points_at_[row] || points_at_[row] > 2) continue;
        const uint32_t other_row = first_left(system_.rows_of(point), points_at_, row);
        const uint32_t other_point = first_left(system_.points_of(row), rows_at_, point);
        if (other_row == kNone || other_point == kNone || system_.has_one(other_row, other_point)) {
          take(point, row);
          break;
        }
      }
    }
  }

  // Takes the point with the fewest rows, and its shortest row, until nothing is left.
  void take_greedily() {
    lightest_.emplace();
    for (uint32_t point = 0; point < system_.points(); point++)
      if (rows_at_[point]) lightest_->emplace(rows_at_[point], point);
    while (!lightest_->empty()) {
      const uint32_t point = lightest_->top().second;
      lightest_->pop();
      if (!rows_at_[point]) continue;
      take(point, extreme_row(point, std::less()));
      take_safe_pairs();
    }
  }

  // Drops the point with the most rows, and its longest row, until nothing is left. Each such pair
  // costs a matching at most one. Returns an upper bound on the matchings.
  uint32_t drop_greedily() {
    std::priority_queue<Weighted> heaviest;
    for (uint32_t point = 0; point < system_.points(); point++)
      if (rows_at_[point]) heaviest.emplace(rows_at_[point], point);
    uint32_t upper = kNone, dropped = 0;
    for (uint32_t next_count = 0; !heaviest.empty();) {
      const auto [rows, point] = heaviest.top();
      heaviest.pop();
      if (rows != rows_at_[point]) {
        if (rows_at_[point]) heaviest.emplace(rows_at_[point], point);
        continue;
      }
      if (dropped == next_count) {
        upper = std::min<uint32_t>(upper, taken.size() + dropped + most_by_shares());
        next_count = 2 * next_count + 1;
      }
      const uint32_t row = extreme_row(point, std::greater());
      remove_point(point), remove_row(row), dropped++;
      take_safe_pairs();
    }
    return std::min<uint32_t>(upper, taken.size() + dropped);
  }

 private:
  using Weighted = std::pair<uint32_t, uint32_t>;

  static uint32_t first_left(List list, const Points& counts, uint32_t but) {
    for (const uint32_t item : list)
      if (counts[item] && item != but) return item;
    return kNone;
  }

  template <class Compare>
  uint32_t extreme_row(uint32_t point, Compare comes_first) const {
    uint32_t best = kNone;
    for (const uint32_t row : system_.rows_of(point))
      if (points_at_[row] && (best == kNone || comes_first(points_at_[row], points_at_[best])))
        best = row;
    return best;
  }

  // Each point is shared out among its rows. A pair uses up its point, and its row's other shares.
  uint32_t most_by_shares() const {
    constexpr uint64_t kWhole = 1 << 24;  // shares are rounded down, which only raises the bound
    job_.check();
    std::vector<uint64_t> shares(system_.rows()), costs;
    for (uint32_t point = 0; point < system_.points(); point++)
      for (const uint32_t row : rows_at_[point] ? system_.rows_of(point) : List())
        shares[row] += kWhole / rows_at_[point];
    for (uint32_t point = 0; point < system_.points(); point++) {
      if (!rows_at_[point]) continue;
      uint64_t least = UINT64_MAX;
      for (const uint32_t row : system_.rows_of(point))
        if (points_at_[row]) least = std::min(least, shares[row]);
      costs.push_back(kWhole + least - kWhole / rows_at_[point]);
    }
    std::sort(costs.begin(), costs.end());
    uint32_t count = 0;
    for (uint64_t left = kWhole * costs.size(); count < costs.size() && costs[count] <= left;)
      left -= costs[count++];
    return count;
  }

  void take(uint32_t point, uint32_t row) {
    taken.push_back(point);
    for (const uint32_t other : system_.points_of(row)) remove_point(other);
    for (const uint32_t other : system_.rows_of(point)) remove_row(other);
  }

  void remove_point(uint32_t point) {
    if (!std::exchange(rows_at_[point], 0)) return;
    for (const uint32_t row : system_.rows_of(point)) {
      if (!points_at_[row] || --points_at_[row] > 2) continue;
      for (const uint32_t other : system_.points_of(row))
        if (rows_at_[other]) changed_.push_back(other);
    }
  }

  void remove_row(uint32_t row) {
    if (!std::exchange(points_at_[row], 0)) return;
    for (const uint32_t point : system_.points_of(row))
      if (rows_at_[point]) rows_at_[point]--, changed_.push_back(point);
  }

  const Job& job_;
  const SetSystem& system_;
  Points rows_at_, points_at_;  // those that are left, or 0 for what is removed
  Points changed_;
  std::optional<std::priority_queue<Weighted, std::vector<Weighted>, std::greater<>>> lightest_;
};

// The center is the row with the fewest points of the matching, and those are left out.
void offer(const SetSystem& system, Points matched, StarBounds& bounds) {
  bounds.without_center = std::max<uint32_t>(bounds.without_center, matched.size());
  Points ones(system.rows());
  for (const uint32_t point : matched)
    for (const uint32_t row : system.rows_of(point)) ones[row]++;
  const uint32_t center = std::min_element(ones.begin(), ones.end()) - ones.begin();
  std::erase_if(matched, [&](uint32_t point) { return system.has_one(center, point); });
  if (matched.size() > bounds.points.size()) bounds.center = center, bounds.points = matched;
}

}  // namespace

StarBounds bound_stars(const Job& job, const SetSystem& system, const Points& centers) {
  StarBounds bounds;
  const auto bound_without = [&](List barred_points) {
    Remainder dropping(job, system, barred_points);
    dropping.take_safe_pairs();
    Remainder taking = dropping;
    bounds.upper = std::max(bounds.upper, dropping.drop_greedily());
    offer(system, std::move(dropping.taken), bounds);
    if (bounds.without_center == bounds.upper) return;
    taking.take_greedily();
    offer(system, std::move(taking.taken), bounds);
  };
  if (centers.empty()) bound_without({});
  for (const uint32_t center : centers) bound_without(system.points_of(center));
  return bounds;
}

}  // namespace vcdim
