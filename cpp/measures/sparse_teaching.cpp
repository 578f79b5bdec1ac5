#include "measures/sparse_teaching.hpp"

#include <optional>
#include <queue>
#include <tuple>

#include "measures/hitting_sets.hpp"

namespace vcdim {
namespace {

constexpr size_t kRivalsForAPoint = 64;       // in a member's first table
constexpr uint32_t kMostWithoutReducing = 4;  // points
constexpr size_t kSampledRivals = 16, kManyRivals = 128;

// The dense tables of one member stay within this, so that memory follows the ones of the class.
size_t bytes_for(const Job& job, const SetSystem& system) {
  return std::min(job.bytes_per_thread, (size_t{64} << 20) + 64 * system.ones());
}

}  // namespace

RowsLeft::RowsLeft(const SetSystem& system, const Points& rows)
    : has(system.rows()), ones(system.points()), count(rows.size()) {
  Points counts(system.points());
  for (const uint32_t row : rows) {
    has[row].store(true, std::memory_order_relaxed);
    for (const uint32_t point : system.points_of(row)) counts[point]++;
  }
  for (uint32_t point = 0; point < system.points(); point++)
    ones[point].store(counts[point], std::memory_order_relaxed);
}

void RowsLeft::remove(const SetSystem& system, uint32_t row) {
  has[row] = false;
  count--;
  for (const uint32_t point : system.points_of(row)) ones[point]--;
}

SparseTeacher::SparseTeacher(const Job& job, const SetSystem& system, const RowsLeft& rows_left,
                             const std::atomic<bool>& is_over)
    : job_(job),
      system_(system),
      rows_left_(rows_left),
      cutter_(job, system),
      allowance_(bytes_for(job, system) / 8),
      is_positive_(system.points()),
      is_marked_point_(system.points()),
      is_marked_row_(system.rows()),
      ones_(system.points()),
      search(job, by_row_, bytes_for(job, system) / 2, is_over) {}

void SparseTeacher::start(uint32_t member) {
  job_.check();
  for (const uint32_t point : positives_) is_positive_[point] = false;
  member_ = member, positives_ = system_.points_of(member);
  for (const uint32_t point : positives_) is_positive_[point] = true;
  anchor_ = anchor_among(positives_);
  rivals_ = rivals_at(anchor_);
  search.chosen.clear();
}

uint32_t SparseTeacher::anchor_among(List points) const {
  uint32_t anchor = kNowhere, fewest = kNowhere;
  for (const uint32_t point : points)
    if (const uint32_t ones = rows_left_.ones[point]; is_positive_[point] && ones < fewest)
      anchor = point, fewest = ones;
  return anchor;
}

// Without an anchor, all the other rows are rivals.
Points SparseTeacher::rivals_at(uint32_t anchor) const {
  Points rivals;
  if (anchor == kNowhere) {
    rivals.resize(system_.rows());
    std::iota(rivals.begin(), rivals.end(), 0);
  } else {
    rivals.assign(system_.rows_of(anchor).begin(), system_.rows_of(anchor).end());
  }
  std::erase_if(rivals, [&](uint32_t row) { return row == member_ || !rows_left_.has[row]; });
  return rivals;
}

// A negative point rules out only the rows of its column.
bool SparseTeacher::needs_positive_point(uint32_t most) const {
  return system_.ones_of_first(most) + 1 < rows_left_.count;
}

bool SparseTeacher::teaches(uint32_t positive, uint32_t other) const {
  if (is_positive_[other] && other > positive) std::swap(positive, other);  // the shorter column
  const List others = system_.rows_of(other);
  auto at = others.begin();
  for (const uint32_t row : system_.rows_of(positive)) {
    while (others.end() - at > 16 && at[16] < row) at += 16;
    while (at != others.end() && *at < row) at++;
    const bool label = at != others.end() && *at == row;
    if (label == is_positive_[other] && row != member_ && rows_left_.has[row]) return false;
  }
  return true;
}

// Tries a positive point with some others, and with the negative ones. A negative one must be a 1
// of each rival, so one short row holds all that are worth a try.
bool SparseTeacher::try_pairs_with(uint32_t positive, List positives) {
  job_.check();
  const auto completes = [&](uint32_t other) {
    if (other == positive || !teaches(positive, other)) return false;
    return search.chosen = {positive, other}, true;
  };
  if (std::any_of(positives.rbegin(), positives.rend(), completes)) return true;
  std::optional<List> shortest;
  uint32_t seen = 0;
  for (const uint32_t row : system_.rows_of(positive)) {
    if (row == member_ || !rows_left_.has[row]) continue;
    const List ones = system_.points_of(row);
    if (!shortest || ones.size() < shortest->size()) shortest = ones;
    if (++seen == kSampledRivals) break;
  }
  if (!shortest) return search.chosen = {positive}, true;
  for (const uint32_t other : *shortest) {
    if (system_.rows_of(other).size() + 1 < rows_left_.ones[positive]) break;
    if (!is_positive_[other] && completes(other)) return true;
  }
  return false;
}

// Tries every set of up to two points that has a positive one. That settles most members.
bool SparseTeacher::try_two_points(uint32_t most) {
  if (rows_left_.count == 1) return true;
  if (anchor_ != kNowhere) search.chosen = {anchor_};
  if (search.chosen.size() + !rivals_.empty() > most) return false;
  if (rivals_.empty()) return true;
  if (anchor_ == kNowhere) return false;
  if (try_pairs_with(anchor_, positives_)) return true;

  // Of two positive points, one is a 0 of any given rival.
  Points lacked(positives_.begin(), positives_.end()), own;
  for (const uint32_t row : List(rivals_).first(std::min(rivals_.size(), kSampledRivals))) {
    own.clear();
    for (const uint32_t point : positives_)
      if (!system_.has_one(row, point)) own.push_back(point);
    if (own.size() < lacked.size()) lacked.swap(own);
  }
  return std::any_of(positives_.rbegin(), positives_.rend(), [&](uint32_t point) {
    return point != anchor_ && try_pairs_with(point, lacked);
  });
}

bool SparseTeacher::greedily(uint32_t member, uint32_t most) {
  start(member);
  Points& chosen = search.chosen;
  const bool is_easy = try_two_points(most);
  const uint32_t with_positive = is_easy ? chosen.size() : 3;
  for (search.needed = 0; search.needed < with_positive && needs_positive_point(search.needed);)
    search.needed++;
  if (is_easy || chosen.size() >= most || (most == 2 && anchor_ != kNowhere)) return is_easy;

  // Counting the ones of many rivals costs far more than halving them, where a positive point can.
  Points rivals = rivals_, kept;
  for (size_t at = positives_.size();
       at-- && rivals.size() > kManyRivals && chosen.size() < most;) {
    const List ones = system_.rows_of(positives_[at]);
    kept.clear();
    std::set_intersection(rivals.begin(), rivals.end(), ones.begin(), ones.end(),
                          std::back_inserter(kept));
    if (2 * kept.size() <= rivals.size()) rivals.swap(kept), chosen.push_back(positives_[at]);
  }
  std::vector<std::pair<uint32_t, uint32_t>> counted;
  for (const uint32_t point : positives_) ones_[point] = 0;
  cutter_.count(rivals, system_.points(), [&](uint32_t point, uint32_t ones) {
    ones_[point] = ones;
    if (ones > 1 && !is_positive_[point]) counted.emplace_back(ones, point);
  });
  std::priority_queue negatives(std::less<>(), std::move(counted));  // by ones that may be stale
  size_t left = rivals.size(), first_left = 0;
  for (const uint32_t row : rivals) is_marked_row_[row] = true;
  const auto rule_out = [&](uint32_t row) {
    is_marked_row_[row] = false, left--;
    for (const uint32_t point : system_.points_of(row)) ones_[point]--;
  };
  while (left) {
    job_.check();
    while (!negatives.empty() && negatives.top().first != ones_[negatives.top().second]) {
      const uint32_t point = negatives.top().second;
      negatives.pop();
      if (ones_[point] > 1) negatives.emplace(ones_[point], point);
    }
    auto [gain, best] = negatives.empty() ? std::pair(0u, 0u) : negatives.top();
    for (const uint32_t point : positives_)
      if (left - ones_[point] >= gain) gain = left - ones_[point], best = point;
    if (!gain) {  // then the rivals have every positive point, and each has one of its own
      while (!is_marked_row_[rivals[first_left]]) first_left++;
      const List ones = system_.points_of(rivals[first_left]);
      gain = 1, best = *std::find_if(ones.begin(), ones.end(),
                                     [&](uint32_t point) { return !is_positive_[point]; });
    }
    if (uint64_t{gain} * (most - chosen.size()) < left) break;
    chosen.push_back(best);
    for (const uint32_t row : is_positive_[best] ? List(rivals) : system_.rows_of(best))
      if (is_marked_row_[row] && system_.has_one(row, best) != is_positive_[best]) rule_out(row);
  }
  for (const uint32_t row : rivals) is_marked_row_[row] = false;
  if (!left && search.needed < chosen.size())
    search.needed = std::max(search.needed, count_disjoint(rivals));
  return !left;
}

// Rivals that differ from the member at disjoint sets of points each need a point of their own.
uint32_t SparseTeacher::count_disjoint(const Points& rivals) {
  std::vector<std::pair<uint32_t, uint32_t>> by_distance;
  for (const uint32_t row : rivals) {
    uint32_t distance = positives_.size();
    for (const uint32_t point : system_.points_of(row)) distance += is_positive_[point] ? -1 : 1;
    by_distance.emplace_back(distance, row);
  }
  std::sort(by_distance.begin(), by_distance.end());
  Points used;
  uint32_t count = 0, used_positives = 0;
  for (const auto& [distance, row] : by_distance) {
    const List ones = system_.points_of(row);
    uint32_t shared = 0;
    const bool is_apart = std::none_of(ones.begin(), ones.end(), [&](uint32_t point) {
      shared += is_marked_point_[point];
      return is_marked_point_[point] && !is_positive_[point];
    });
    if (!is_apart || shared < used_positives) continue;
    count++;
    size_t at = used.size();
    std::set_symmetric_difference(ones.begin(), ones.end(), positives_.begin(), positives_.end(),
                                  std::back_inserter(used));
    for (; at < used.size(); at++)
      is_marked_point_[used[at]] = true, used_positives += is_positive_[used[at]];
  }
  for (const uint32_t point : used) is_marked_point_[point] = false;
  return count + (!used_positives && needs_positive_point(count));
}

bool SparseTeacher::by_reducing(uint32_t member) {
  start(member);
  search.needed = 0;
  if (rivals_.empty()) return false;
  try {
    const Points points = cut_out(rivals_, true);
    std::tie(search.chosen, search.needed) =
        small_hitting_set(job_, without_member(), bytes_for(job_, system_));
    for (uint32_t& point : search.chosen) point = points[point];
  } catch (const TooLarge&) {
    return false;
  }
  // A set with a positive point in place of the anchor may let other rows through.
  Points rivals = rivals_;
  if (add_rivals(rivals)) search.chosen.push_back(anchor_);
  // A lone positive point rules out none of these rivals, and so comes on top.
  search.needed += positives_.size() == 1 && needs_positive_point(search.needed);
  return true;
}

// What cannot tell the member from some rivals cannot tell it from all. So the search starts with
// a few, and takes in more whenever the set that it finds lets some through.
bool SparseTeacher::exactly(uint32_t member, uint32_t most) {
  start(member);
  if (try_two_points(most)) return true;
  if ((most <= 2 || anchor_ == kNowhere) && needs_positive_point(most)) return false;
  Points rivals = rivals_;
  keep_shortest(rivals, kRivalsForAPoint * most);
  do {
    if (!search_among(rivals, most)) return false;
  } while (add_rivals(rivals));
  return true;
}

void SparseTeacher::keep_shortest(Points& rows, size_t most) const {
  if (rows.size() <= most) return;
  const auto key = [&](uint32_t row) { return std::pair(system_.points_of(row).size(), row); };
  std::partial_sort(rows.begin(), rows.begin() + most, rows.end(),
                    [&](uint32_t a, uint32_t b) { return key(a) < key(b); });
  rows.resize(most);
}

// A point that rules out one rival alone is needed only if that rival differs nowhere else.
Points SparseTeacher::useful_points(const Points& rivals) {
  Points points(positives_.begin(), positives_.end());
  cutter_.count(rivals, system_.points(), [&](uint32_t point, uint32_t ones) {
    if (ones > 1 && !is_positive_[point]) points.push_back(point);
  });
  for (const uint32_t point : points) is_marked_point_[point] = true;
  for (const uint32_t row : rivals) {
    uint32_t shared = 0, own = kNowhere;
    const List ones = system_.points_of(row);
    const bool has_other = std::any_of(ones.begin(), ones.end(), [&](uint32_t point) {
      shared += is_positive_[point];
      if (!is_marked_point_[point]) own = std::min(own, point);
      return is_marked_point_[point] && !is_positive_[point];
    });
    if (!has_other && shared == positives_.size()) points.push_back(own);
  }
  std::sort(points.begin(), points.end());
  for (const uint32_t point : points) is_marked_point_[point] = false;
  return points;
}

// The member is the first row of the table. Returns the points that its columns stand for.
Points SparseTeacher::cut_out(const Points& rivals, bool as_differences) {
  const Points points = table_.points = useful_points(rivals);
  table_.rows = {member_};
  table_.rows.insert(table_.rows.end(), rivals.begin(), rivals.end());
  table_.load(cutter_, allowance_);
  BitRows by_point(points.size(), table_.size());
  for (uint32_t place = 0; place < points.size(); place++) {
    for (uint32_t word = 0; word < by_point.words(); word++)
      by_point[place][word] = word_of(table_.cell(), place, word);
    if (as_differences && is_positive_[points[place]]) by_point.complement(place);
  }
  by_row_ = by_point.transposed();
  std::iota(table_.points.begin(), table_.points.end(), 0);
  std::iota(table_.rows.begin(), table_.rows.end(), 0);
  return points;
}

BitRows SparseTeacher::without_member() const {
  return by_row_.taken({table_.rows.begin() + 1, table_.rows.end()});
}

bool SparseTeacher::search_among(const Points& rivals, uint32_t most) {
  const Points points = cut_out(rivals, most > kMostWithoutReducing);
  if (most > kMostWithoutReducing) {
    const auto found = smallest_hitting_set(job_, without_member(), most, bytes_for(job_, system_));
    if (!found) return false;
    search.chosen = *found;
  } else if (!search.teach(table_, 0, most, false, 0, 1)) {
    return false;
  }
  for (uint32_t& point : search.chosen) point = points[point];
  return true;
}

// False if the chosen points teach the member. Otherwise it adds rivals that they let through, and
// others of the same column, so that few tables are cut out.
bool SparseTeacher::add_rivals(Points& rivals) {
  const Points& chosen = search.chosen;
  const size_t most = std::max<size_t>(rivals.size(), 8);
  const uint32_t anchor = anchor_among(chosen);
  uint32_t positives = 0;
  for (const uint32_t point : chosen)
    is_marked_point_[point] = true, positives += is_positive_[point];
  for (const uint32_t row : rivals) is_marked_row_[row] = true;
  Points through, others;
  const auto sort_in = [&](uint32_t row) {
    if (row == member_ || is_marked_row_[row] || !rows_left_.has[row]) return;
    uint32_t differences = positives;
    for (const uint32_t point : system_.points_of(row))
      if (is_marked_point_[point]) differences += is_positive_[point] ? -1 : 1;
    (differences ? others : through).push_back(row);
  };
  if (anchor == kNowhere) {
    for (uint32_t row = 0; row < system_.rows() && through.size() < most; row++) sort_in(row);
    others.clear();
  } else {
    for (const uint32_t row : system_.rows_of(anchor)) sort_in(row);
  }
  for (const uint32_t point : chosen) is_marked_point_[point] = false;
  for (const uint32_t row : rivals) is_marked_row_[row] = false;
  if (through.empty()) return false;
  keep_shortest(through, most);
  if (through.size() + others.size() <= most)
    rivals.insert(rivals.end(), others.begin(), others.end());
  rivals.insert(rivals.end(), through.begin(), through.end());
  return true;
}

}  // namespace vcdim
