#include "finite/growth_search.hpp"

#include <functional>
#include <numeric>
#include <optional>
#include <queue>
#include <unordered_set>

#include "symmetry/stabilizers.hpp"

namespace vcdim {
namespace {

constexpr size_t kMostDepth = 2000;  // keeps the recursion within a thread's stack

// The rows, grouped by the labels they give to the points added so far.
class Partition {
 public:
  explicit Partition(uint32_t rows) : cell_of_(rows), sizes_{rows}, parents_{0}, ones_(rows) {}

  uint32_t cells() const { return sizes_.size(); }
  const Points& sizes() const { return sizes_; }
  uint32_t cell_of(uint32_t row) const { return cell_of_[row]; }  // 0 if no column has touched it

  // Calls visit(cell, its ones) for each cell that the column cuts in two.
  template <class Visit>
  void for_each_cut(List column, Visit visit) {
    touched_.resize(std::max(touched_.size(), column.size()));
    size_t count = 0;
    for (const uint32_t row : column) {
      touched_[count] = cell_of_[row];
      count += ones_[cell_of_[row]]++ == 0;
    }
    for (const uint32_t cell : List(touched_.data(), count))
      if (const uint32_t ones = std::exchange(ones_[cell], 0); ones < sizes_[cell])
        visit(cell, ones);
  }

  void add(List column) {
    const uint32_t before = cells();
    for_each_cut(column, [&](uint32_t cell, uint32_t ones) {
      sizes_[cell] -= ones;
      sizes_.push_back(ones);
      parents_.push_back(cell);
    });
    // ones_ is free between calls, and holds each cut cell's new half meanwhile.
    for (uint32_t cell = before; cell < cells(); cell++) ones_[parents_[cell]] = cell;
    for (const uint32_t row : column)
      if (const uint32_t half = ones_[cell_of_[row]]) cell_of_[row] = half;
    for (uint32_t cell = before; cell < cells(); cell++) ones_[parents_[cell]] = 0;
  }

  // Takes back the last column added; there were `before` cells without it.
  void undo(List column, uint32_t before) {
    for (const uint32_t row : column)
      if (cell_of_[row] >= before) cell_of_[row] = parents_[cell_of_[row]];
    for (uint32_t cell = before; cell < cells(); cell++) sizes_[parents_[cell]] += sizes_[cell];
    sizes_.resize(before);
    parents_.resize(before);
  }

 private:
  Points cell_of_, sizes_, parents_, ones_, touched_;
};

class GrowthSearch {
 public:
  // A branch is named by its place in `points`, which the propagator sees as well.
  GrowthSearch(const Job& job, const SetSystem& system, const Points& points,
               Propagator& propagator, const Counts& most_labelings, uint64_t floor, Walk& walk)
      : job_(job),
        system_(system),
        points_(points),
        propagator_(propagator),
        most_(most_labelings),
        best_(floor),
        walk_(walk),
        partition_(system.rows()) {}

  void run(const Points& start) {
    Points everything = up_to(points_.size());
    run_from(start, everything);
  }

 protected:
  struct Candidate {
    uint32_t name;
    uint64_t most_added;        // by this point, whatever else is added
    uint64_t most_added_later;  // by all the other points still to add, if they come after this one
  };

  List column(uint32_t name) const { return system_.rows_of(points_[name]); }
  size_t remaining() const { return most_.size() - 1 - chosen_.size(); }

  template <class Then>
  void with(uint32_t name, Then then) {
    const uint32_t before = partition_.cells();
    partition_.add(column(name));
    chosen_.push_back(name);
    walk_.charge(column(name).size());
    then();
    chosen_.pop_back();
    partition_.undo(column(name), before);
  }

  void run_from(List start, List names) {
    if (start.empty()) return expand(names);
    with(start[0], [&] { run_from(start.subspan(1), names); });
  }

  void record(uint64_t labelings, List more) {
    if (labelings <= best_) return;
    Outcome& outcome = walk_.outcome;
    outcome.found = true;
    outcome.labelings = best_ = labelings;
    outcome.points = chosen_;
    outcome.points.insert(outcome.points.end(), more.begin(), more.end());
    for (uint32_t& name : outcome.points) name = system_.column_of(points_[name]);
  }

  // The most labelings that the cells can end up with, if the next point cuts none of them.
  uint64_t most_if_uncut() const {
    uint64_t most = 0;
    for (const uint64_t size : partition_.sizes()) most += std::min(size, most_[remaining() - 1]);
    return most;
  }

  // The named points that could still be part of a better set. What they add is counted in the
  // cells from `kFirstCell` on.
  template <uint32_t kFirstCell = 0>
  std::vector<Candidate> promising(List names) {
    const uint64_t cap = most_[remaining() - 1], uncut = most_if_uncut();
    const auto capped = [cap](uint64_t size) { return std::min(size, cap); };
    std::vector<Candidate> kept;
    for (const uint32_t& name : names) {
      job_.check();
      if (propagator_.excludes(chosen_, name)) continue;
      walk_.charge(column(name).size() / 2 + 4);
      uint64_t most = uncut, most_added = 0, cuts = 0;
      partition_.for_each_cut(column(name), [&](uint32_t cell, uint32_t ones) {
        const uint32_t size = partition_.sizes()[cell];
        most += capped(ones) + capped(size - ones) - capped(size);
        if (cell + 1 > kFirstCell) most_added += capped(std::min(ones, size - ones));
        cuts++;
      });
      record(partition_.cells() + cuts, {&name, 1});
      if (cuts > 0 && (most > best_ || !job_.uses(kGrowthBound)))
        kept.push_back({name, most_added, 0});
    }
    std::priority_queue<uint64_t, Counts, std::greater<>> largest;
    uint64_t sum = 0;
    for (auto candidate = kept.rbegin(); candidate != kept.rend() && remaining() > 1; ++candidate) {
      candidate->most_added_later = sum;
      largest.push(candidate->most_added);
      sum += candidate->most_added;
      if (largest.size() < remaining()) continue;
      sum -= largest.top();
      largest.pop();
    }
    return kept;
  }

  void expand(List names) {
    walk_.count_node();
    record(partition_.cells(), {});
    if (remaining() == 0) return;
    const std::vector<Candidate> candidates = promising(names);
    if (remaining() == 1) return;
    held_ += candidates.size();
    if (chosen_.size() > kMostDepth || held_ > job_.bytes_per_thread / 64) throw TooLarge();

    Points open, keys;
    for (const Candidate& candidate : candidates) open.push_back(candidate.name);
    const bool symmetric = propagator_.enter(chosen_, open) > 1;
    if (symmetric)
      for (const uint32_t name : open) keys.push_back(propagator_.orbit_key(chosen_, name));
    std::unordered_set<uint32_t> closed_orbits;
    for (size_t i = 0; i < candidates.size() && !finished(); i++) {
      if (symmetric && closed_orbits.contains(keys[i])) continue;
      const auto [name, most_added, most_added_later] = candidates[i];
      const Walk::Step step = walk_.step(name);
      if (step == Walk::kLeave) break;
      if (step == Walk::kEnter) {
        if (partition_.cells() + most_added + most_added_later > best_ ||
            !job_.uses(kGrowthBound)) {
          Points later;
          for (size_t j = i + 1; j < open.size(); j++)
            if (!symmetric || !closed_orbits.contains(keys[j])) later.push_back(open[j]);
          with(name, [&] { expand(later); });
        }
        walk_.back();
      }
      if (symmetric) closed_orbits.insert(keys[i]);
    }
    if (walk_.paused()) walk_.report_ahead(open);
    held_ -= candidates.size();
  }

  bool finished() const { return job_.uses(kGrowthBound) && best_ >= most_.back(); }

  const Job& job_;
  const SetSystem& system_;
  const Points& points_;
  Propagator& propagator_;
  const Counts& most_;
  uint64_t best_;
  Walk& walk_;
  Partition partition_;
  Points chosen_;
  size_t held_ = 0;
};

// A point is *near* if it shares a row with a chosen one, and *far* otherwise. Each set is built
// one connected part after another, and each part from its lowest point.
class ConnectedGrowthSearch : GrowthSearch {
 public:
  ConnectedGrowthSearch(const Job& job, const SetSystem& system, const Points& points,
                        Propagator& none, const symmetry::Group& group,
                        const Counts& most_labelings, uint64_t floor, Walk& walk)
      : GrowthSearch(job, system, points, none, most_labelings, floor, walk),
        group_(group),
        is_met_(system.points()) {}

  // The far points that may be added are those from `first` to `end` that have not been met.
  void expand(const Points& near, uint32_t first, uint32_t end) {
    walk_.count_node();
    record(partition_.cells(), {});
    if (remaining() == 0) return;
    end = std::min(end, end_of_useful_points());
    const auto useful = std::lower_bound(near.begin(), near.end(), end_of_useful_points());
    std::vector<Candidate> candidates = promising<1>({near.begin(), useful});
    if (remaining() > 1) {
      const uint64_t most = most_with_all_but_one(candidates);
      std::erase_if(candidates,
                    [&](const Candidate& one) { return !can_beat(most + one.most_added); });
      if (!can_beat(std::min(most, most_if_uncut() + most_[remaining() - 1]))) end = 0;
      held_ += candidates.size();
      if (chosen_.size() > kMostDepth || held_ > job_.bytes_per_thread / 64) throw TooLarge();
      add_near_points(candidates, first, end);
      held_ -= candidates.size();
    }
    if (walk_.paused() || !far_points_may_do(first, end)) return;
    const uint32_t offset = system_.points();
    walk_.over_range(offset + first, offset + end, [&](uint32_t branch) {
      const uint32_t point = branch - offset;
      if (!far_points_may_do(point, end)) return walk_.back(), true;
      if (!is_met_[point] && (!chosen_.empty() || group_.leader(point) == point))
        add(point, {}, point + 1, end);
      return walk_.charge(1), false;
    });
  }

 private:
  // The cell of zeros ends up with no more labelings than the remaining points can get by
  // themselves. Only near points cut the other cells.
  uint64_t most_from_zeros() const { return partition_.cells() + most_[remaining()] - 1; }

  uint64_t most_with_all_but_one(const std::vector<Candidate>& candidates) const {
    Counts added;
    for (const Candidate& candidate : candidates) added.push_back(candidate.most_added);
    const auto end = added.begin() + std::min(added.size(), remaining() - 1);
    std::partial_sort(added.begin(), end, added.end(), std::greater());
    return std::accumulate(added.begin(), end, most_from_zeros());
  }

  bool can_beat(uint64_t labelings) const { return labelings > best_ || !job_.uses(kGrowthBound); }

  // A point raises the bound by cells by no more than its ones, and must make up what is lacking.
  uint32_t end_of_useful_points() const {
    const uint64_t uncut = most_if_uncut();
    return can_beat(uncut) ? system_.points() : system_.points_with(best_ - uncut + 1);
  }

  // Whether a better set can come of far points alone, from this one on.
  bool far_points_may_do(uint32_t first, uint32_t end) const {
    if (first >= end || finished()) return false;
    const uint64_t ones = system_.ones_of_first(first + remaining()) - system_.ones_of_first(first);
    return can_beat(std::min(most_from_zeros(), partition_.cells() + ones));
  }

  void add_near_points(const std::vector<Candidate>& candidates, uint32_t first, uint32_t end) {
    Points open;
    for (const Candidate& candidate : candidates) open.push_back(candidate.name);
    for (size_t i = 0; i < candidates.size() && !finished(); i++) {
      const auto [point, most_added, most_added_later] = candidates[i];
      const Walk::Step step = walk_.step(point);
      if (step == Walk::kLeave) break;
      if (step == Walk::kSkip) continue;
      if (can_beat(most_from_zeros() + most_added + most_added_later))
        add(point, List(open).subspan(i + 1), first, end);
      walk_.back();
    }
    if (walk_.paused()) walk_.report_ahead(open);
  }

  void add(uint32_t point, List near, uint32_t first, uint32_t end) {
    Points met;
    for (const uint32_t row : first < end ? column(point) : List()) {
      if (partition_.cell_of(row)) continue;
      job_.check();
      walk_.charge(system_.points_of(row).size() / 2);
      for (const uint32_t other : system_.points_of(row)) {
        if (other >= end) break;
        if (other >= first && !is_met_[other]) is_met_[other] = true, met.push_back(other);
      }
    }
    std::sort(met.begin(), met.end());
    Points after(near.size() + met.size());
    std::merge(near.begin(), near.end(), met.begin(), met.end(), after.begin());
    with(point, [&] { expand(after, first, end); });
    for (const uint32_t other : met) is_met_[other] = false;
  }

  const symmetry::Group& group_;
  std::vector<uint8_t> is_met_;
};

// The point that cuts the most cells, and of those the one that cuts them most evenly.
std::optional<uint32_t> best_cut(const Job& job, const SetSystem& system, Partition& partition,
                                 int64_t& steps_left) {
  std::optional<uint32_t> best;
  std::pair<uint32_t, uint64_t> best_score{0, 0};
  job.check();
  for (uint32_t point = 0; point < system.points(); point++) {
    const List column = system.rows_of(point);
    if (column.size() <= best_score.first) break;
    steps_left -= column.size() + 4;
    std::pair<uint32_t, uint64_t> score{0, 0};
    partition.for_each_cut(column, [&](uint32_t cell, uint32_t ones) {
      score.first++;
      score.second += std::bit_width(std::min(ones, partition.sizes()[cell] - ones));
    });
    if (score > best_score) best = point, best_score = score;
  }
  return best;
}

}  // namespace

Outcome grow_greedily(const Job& job, const SetSystem& system, size_t points) {
  Outcome outcome;
  Partition partition(system.rows());
  // A point's score is the number of pairs of rows that it separates. It only falls, so a stale
  // score is an upper bound, and only the leader needs counting again.
  std::priority_queue<std::pair<uint64_t, uint32_t>> scores;
  for (uint32_t point = 0; point < system.points(); point++) {
    const uint64_t ones = system.rows_of(point).size();
    scores.emplace(ones * (system.rows() - ones), point);
  }
  while (outcome.points.size() < points && !scores.empty() && !job.stopped) {
    const uint32_t point = scores.top().second;
    scores.pop();
    uint64_t score = 0;
    partition.for_each_cut(system.rows_of(point), [&](uint32_t cell, uint64_t ones) {
      score += ones * (partition.sizes()[cell] - ones);
    });
    if (score == 0) continue;
    if (!scores.empty() && score < scores.top().first) {
      scores.emplace(score, point);
      continue;
    }
    partition.add(system.rows_of(point));
    outcome.points.push_back(system.column_of(point));
  }
  outcome.found = true;
  outcome.labelings = partition.cells();
  return outcome;
}

Outcome grow_by_swaps(const Job& job, const SetSystem& system, Points start, size_t points) {
  int64_t steps_left = int64_t{1} << 27;
  Outcome outcome;
  // Each turn drops the oldest point. It ends once all have been dropped with no gain.
  for (size_t idle = 0; idle <= outcome.points.size() && steps_left > 0; idle++) {
    Partition partition(system.rows());
    steps_left -= system.rows();
    for (const uint32_t point : start) partition.add(system.rows_of(point));
    while (start.size() < points && steps_left > 0) {
      const std::optional<uint32_t> point = best_cut(job, system, partition, steps_left);
      if (!point) break;
      partition.add(system.rows_of(start.emplace_back(*point)));
    }
    if (partition.cells() > outcome.labelings)
      outcome.labelings = partition.cells(), outcome.points = start, idle = 0;
    if (!start.empty()) start.erase(start.begin());
  }
  outcome.found = true;
  for (uint32_t& point : outcome.points) point = system.column_of(point);
  return outcome;
}

Outcome grow(const Job& job, const SetSystem& system, const TableGroup& group,
             const Counts& most_labelings, uint64_t floor, const Unit& unit) {
  Points points = up_to(system.points());
  Walk walk(unit);
  symmetry::Stabilizers stabilizers(group.ascending, group.points, walk);
  GrowthSearch(job, system, points, stabilizers, most_labelings, floor, walk).run({});
  return walk.outcome;
}

Outcome grow_connected(const Job& job, const SetSystem& system, const TableGroup& group,
                       const Counts& most_labelings, uint64_t floor, const Unit& unit) {
  Points points = up_to(system.points());
  Walk walk(unit);
  Propagator none;
  ConnectedGrowthSearch(job, system, points, none, group.ascending, most_labelings, floor, walk)
      .expand({}, 0, system.points());
  return walk.outcome;
}

Outcome grow_from_roots(const Job& job, const SetSystem& system, const Roots& roots,
                        const Counts& most_labelings, uint64_t floor, const Unit& unit) {
  Walk walk(unit);
  GrowthSearch search(job, system, roots.points, roots.propagator, most_labelings, floor, walk);
  walk.over_range(0, roots.count, [&](uint32_t root) {
    if (const Points start = roots.start(root); !start.empty()) search.run(start);
    return false;
  });
  return walk.outcome;
}

}  // namespace vcdim
