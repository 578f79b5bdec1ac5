#include "measures/sparse_teaching.hpp"

#include <functional>
#include <optional>
#include <queue>

namespace vcdim {
namespace {

constexpr size_t kFirstRivals = 256;  // at most, in a member's first table
constexpr size_t kSampledRivals = 16;

// The dense tables of one member stay within this, so that memory follows the ones of the class.
size_t bytes_for(const Job& job, const SetSystem& system) {
  return std::min(job.bytes_per_thread, (size_t{64} << 20) + 64 * system.ones());
}

// The sets that hold no other, or else those that lie in no other. One of equal sets is kept.
Points undominated(const Job& job, const BitRows& sets, const BitRows& holders, bool keep_small) {
  Words kept(holders.words(), ~uint64_t{0}), above;
  Points items, places;
  kept.back() = last_word(sets.rows());
  for (uint32_t set = 0; set < sets.rows(); set++) {
    if (job.check(); !has_bit(kept.data(), set)) continue;
    flip_bit((above = kept).data(), set);
    items.clear();
    sets.append_ones(set, items);
    uint64_t any = 1;
    for (size_t at = 0; at < items.size() && std::exchange(any, 0); at++)
      for (uint32_t word = 0; word < above.size(); word++)
        any |= above[word] &= holders[items[at]][word];
    if (keep_small)
      for (uint32_t word = 0; word < above.size(); word++) kept[word] &= ~above[word];
    else if (std::any_of(above.begin(), above.end(), std::identity()))
      flip_bit(kept.data(), set);
  }
  for (uint32_t word = 0; word < kept.size(); word++)
    for_each_bit(kept[word], 64 * word, [&](uint32_t set) { places.push_back(set); });
  return places;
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
      allowance_(bytes_for(job, system) / 4),
      is_positive_(system.points()),
      is_marked_point_(system.points()),
      is_marked_row_(system.rows()),
      ones_(system.points()),
      places_(system.points(), kNowhere),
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

  std::priority_queue<std::pair<uint32_t, uint32_t>> negatives;  // by ones that may be stale
  for (const uint32_t point : positives_) ones_[point] = 0;
  cutter_.count(rivals_, system_.points(), [&](uint32_t point, uint32_t ones) {
    ones_[point] = ones;
    if (!is_positive_[point]) negatives.emplace(ones, point);
  });
  size_t left = rivals_.size();
  for (const uint32_t row : rivals_) is_marked_row_[row] = true;
  const auto rule_out = [&](uint32_t row) {
    is_marked_row_[row] = false, left--;
    for (const uint32_t point : system_.points_of(row)) ones_[point]--;
  };
  while (left) {
    job_.check();
    while (!negatives.empty() && negatives.top().first != ones_[negatives.top().second]) {
      const uint32_t point = negatives.top().second;
      negatives.pop();
      if (ones_[point]) negatives.emplace(ones_[point], point);
    }
    auto [gain, best] = negatives.empty() ? std::pair(0u, 0u) : negatives.top();
    for (const uint32_t point : positives_)
      if (left - ones_[point] >= gain) gain = left - ones_[point], best = point;
    if (uint64_t{gain} * (most - chosen.size()) < left) break;
    chosen.push_back(best);
    for (const uint32_t row : is_positive_[best] ? List(rivals_) : system_.rows_of(best))
      if (is_marked_row_[row] && system_.has_one(row, best) != is_positive_[best]) rule_out(row);
  }
  for (const uint32_t row : rivals_) is_marked_row_[row] = false;
  if (!left) search.needed = std::max(search.needed, count_disjoint(rivals_));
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

// What cannot tell the member from some rivals cannot tell it from all. So the search starts with
// a few, and takes in more whenever the set that it finds lets some through.
bool SparseTeacher::exactly(uint32_t member, uint32_t most) {
  start(member);
  if (try_two_points(most)) return true;
  if ((most <= 2 || anchor_ == kNowhere) && needs_positive_point(most)) return false;
  Points rivals = rivals_;
  keep_shortest(rivals, kFirstRivals);
  do {
    cut_out(rivals, useful_points(rivals));
    if (most > 3) cut_out_undominated(rivals);
    if (!search.teach(table_, 0, most, false, 0, 1)) return false;
    for (uint32_t& point : search.chosen) point = table_points_[point];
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
  for (const uint32_t point : points) places_[point] = 0;
  for (const uint32_t row : rivals) {
    uint32_t shared = 0, own = kNowhere;
    const List ones = system_.points_of(row);
    const bool has_other = std::any_of(ones.begin(), ones.end(), [&](uint32_t point) {
      shared += is_positive_[point];
      if (places_[point] == kNowhere) own = std::min(own, point);
      return places_[point] != kNowhere && !is_positive_[point];
    });
    if (!has_other && shared == positives_.size()) points.push_back(own);
  }
  std::sort(points.begin(), points.end());
  for (const uint32_t point : points) places_[point] = kNowhere;
  return points;
}

// The member is the first row.
void SparseTeacher::cut_out(const Points& rivals, Points useful) {
  Points& points = table_.points = std::move(useful);
  table_.rows = {member_};
  table_.rows.insert(table_.rows.end(), rivals.begin(), rivals.end());
  table_.load(cutter_, allowance_);

  table_points_ = points;
  for (uint32_t place = 0; place < points.size(); place++) places_[points[place]] = place;
  Points ones;
  by_row_ = BitSets(job_, table_.size(), points.size(), [&](uint32_t at) {
    ones.clear();
    for (const uint32_t point : system_.points_of(table_.rows[at]))
      if (places_[point] != kNowhere) ones.push_back(places_[point]);
    return List(ones);
  });
  for (const uint32_t point : points) places_[point] = kNowhere;
  std::iota(points.begin(), points.end(), 0);
  std::iota(table_.rows.begin(), table_.rows.end(), 0);
}

// Cuts the table again, without each rival that goes whenever some other does, and without each
// point that rules out only rivals that some other does too.
void SparseTeacher::cut_out_undominated(Points rivals) {
  BitRows by_rival(rivals.size(), table_points_.size());
  for (uint32_t at = 0; at < rivals.size(); at++)
    for (uint32_t word = 0; word < by_rival.words(); word++)
      by_rival[at][word] = by_row_[at + 1][word] ^ by_row_[0][word];
  Points points = table_points_;
  const auto keep = [](Points& items, const Points& places) {
    for (size_t at = 0; at < places.size(); at++) items[at] = items[places[at]];
    items.resize(places.size());
  };
  for (size_t before = 0; std::exchange(before, rivals.size()) != rivals.size();) {
    const BitRows by_point = by_rival.transposed();
    const Points places = undominated(job_, by_point, by_rival, false);
    const BitRows kept = by_point.taken(places);
    by_rival = kept.transposed();
    const Points rows = undominated(job_, by_rival, kept, true);
    by_rival = by_rival.taken(rows);
    keep(points, places), keep(rivals, rows);
  }
  cut_out(rivals, std::move(points));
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
