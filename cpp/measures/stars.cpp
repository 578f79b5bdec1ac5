#include "measures/stars.hpp"

#include <thread>

#include "symmetry/group.hpp"

namespace vcdim {
namespace {

constexpr uint32_t kClimbs = 8, kStepsOfAClimb = 3000;
constexpr uint64_t kWordsOfAClimb = 200'000'000;

// Points that share rows come together, so that the last few of them already allow few stars.
Points clustered(const Job& job, const SetSystem& system) {
  Points order, shared(system.points());
  std::vector<bool> is_placed(system.points()), is_met(system.rows());
  const auto share = [&](uint32_t point) {
    return (shared[point] + 0.5) / system.rows_of(point).size();
  };
  while (order.size() < system.points()) {
    job.check();
    uint32_t best = order.empty() ? 0 : kNowhere;
    for (uint32_t point = 0; point < system.points() && !order.empty(); point++)
      if (!is_placed[point] && (best == kNowhere || share(point) > share(best))) best = point;
    is_placed[best] = true;
    order.push_back(best);
    for (const uint32_t row : system.rows_of(best)) {
      if (is_met[row]) continue;
      is_met[row] = true;
      for (const uint32_t point : system.points_of(row)) shared[point]++;
    }
  }
  std::reverse(order.begin(), order.end());
  return order;
}

}  // namespace

// A star that grows and shrinks at its end. A row is *free* if it agrees with the center on all the
// star's points, and *private* to a point if it differs there alone.
class Stars::Builder {
 public:
  Builder(const Stars& stars, const Job& job)
      : job(job), stars_(stars), by_row_(stars.table_.by_row), by_point_(stars.table_.by_point) {}

  const Job& job;
  Points points;

  void start(uint32_t center) {
    center_ = by_row_[center];
    points.clear();
    State& state = state_at(0);
    state.free.assign(by_point_.words(), ~uint64_t{0});
    state.free.back() = last_word(stars_.table_.system.rows());
    flip_bit(state.free.data(), center);
    state.privates.assign(by_point_.words(), 0);
    state.candidates = stars_.order_;
  }

  // Leaves the `candidates` that can still be added after this point.
  void add(uint32_t point, std::span<const uint32_t> candidates) {
    State &after = state_at(points.size() + 1), &before = state_at(points.size());
    after.free.resize(by_point_.words());
    after.privates.resize(by_point_.words());
    for (uint32_t word = 0; word < by_point_.words(); word++) {
      const uint64_t unlike = differing(point, word);
      after.free[word] = before.free[word] & ~unlike;
      after.privates[word] = (before.privates[word] & ~unlike) | (before.free[word] & unlike);
    }
    points.push_back(point);
    barred_.assign(by_row_.words(), 0);
    for (const uint32_t own : points) {
      bool has_changed = own == point;
      for (uint32_t word = 0; word < by_point_.words() && !has_changed; word++)
        has_changed = differing(own, word) & differing(point, word) & before.privates[word];
      if (has_changed) bar_what_covers(own, after.privates);
    }
    after.candidates.clear();
    for (const uint32_t other : candidates) {
      if (has_bit(barred_.data(), other)) continue;
      uint32_t word = 0;
      while (word < by_point_.words() && !(differing(other, word) & after.free[word])) word++;
      if (word < by_point_.words()) after.candidates.push_back(other);
    }
    words_ += by_point_.words() * (candidates.size() + points.size());
  }

  // Whether the points fall into so few chains, along each of which the rows that differ from the
  // center only grow. A star has at most one point of each.
  bool has_chains(uint32_t center, uint32_t most) {
    center_ = by_row_[center];
    const SetSystem& system = stars_.table_.system;
    std::vector<std::pair<uint32_t, uint32_t>> by_size;
    for (uint32_t point = 0; point < system.points(); point++) {
      const uint32_t ones = system.rows_of(point).size();
      by_size.emplace_back(has_bit(center_, point) ? system.rows() - ones : ones, point);
    }
    std::sort(by_size.begin(), by_size.end());
    Points tops;
    for (const auto& [size, point] : by_size) {
      const auto top = std::find_if(tops.begin(), tops.end(), [&, &own = point](uint32_t other) {
        uint64_t beyond = 0;
        for (uint32_t word = 0; word < by_point_.words() && !beyond; word++)
          beyond = differing(other, word) & ~differing(own, word) &
                   (word + 1 < by_point_.words() ? ~uint64_t{0} : last_word(system.rows()));
        return !beyond;
      });
      if (top == tops.end() && tops.size() == most) return false;
      (top == tops.end() ? tops.emplace_back() : *top) = point;
    }
    return true;
  }

  const Points& candidates() { return state_at(points.size()).candidates; }

  // Whether the star can reach `size` points, given the largest stars from each place on.
  bool reaches(uint32_t size, const Doll& doll) {
    if (points.size() >= size) return true;
    job.check();
    if (points.size() > kDeepest) throw TooLarge();
    const uint32_t need = size - points.size();
    const State& state = state_at(points.size());
    uint32_t free = 0;
    for (const uint64_t word : state.free) free += std::popcount(word);
    if (free < need) return false;
    for (std::span<const uint32_t> rest = state.candidates; rest.size() >= need;) {
      const uint32_t point = rest[0];
      if (doll.largest[stars_.place_of_[point]] < need ||
          doll.has_grown.load(std::memory_order_relaxed))
        return false;
      add(point, rest = rest.subspan(1));
      if (reaches(size, doll)) return true;
      points.pop_back();
    }
    return false;
  }

  // Adds the points that take the fewest free rows, and with `noise` sometimes others.
  void fill(symmetry::Draws& draws, uint32_t noise) {
    while (!candidates().empty()) {
      job.check();
      const State& state = state_at(points.size());
      std::pair<uint64_t, uint32_t> best{~uint64_t{0}, 0};
      for (const uint32_t point : state.candidates) {
        uint64_t taken = 0;
        for (uint32_t word = 0; word < by_point_.words(); word++)
          taken += std::popcount(differing(point, word) & state.free[word]);
        best = std::min(best, {taken * (256 + draws.below(noise + 1)), point});
      }
      add(best.second, state.candidates);
    }
  }

  // Drops a few points and fills up again, for as long as that is cheap.
  Points climb(uint32_t center, Points star, symmetry::Draws& draws) {
    words_ = 0;
    Points best = star;
    for (uint32_t step = 0; step < kStepsOfAClimb && words_ < kWordsOfAClimb; step++) {
      start(center);
      for (const uint32_t point : star)
        if (job.check(); draws.below(star.size() + 4) >= 4) add(point, candidates());
      fill(draws, 512);
      if (points.size() + (draws.below(32) == 0) >= star.size()) star = points;
      if (star.size() > best.size()) best = star;
    }
    return best;
  }

 private:
  struct State {
    Words free, privates;
    Points candidates;
  };

  static constexpr uint32_t kDeepest = 20'000;  // which a thread's stack holds

  State& state_at(size_t size) {
    while (states_.size() <= size) {
      const size_t bytes = 16 * size_t{by_point_.words()} + 4 * stars_.order_.size();
      if (states_.size() * bytes > job.bytes_per_thread) throw TooLarge();
      states_.emplace_back();
    }
    return states_[size];
  }

  uint64_t differing(uint32_t point, uint32_t word) const {
    return by_point_[point][word] ^ -uint64_t{has_bit(center_, point)};
  }

  // No point may be added at which all the private rows of this one differ too.
  void bar_what_covers(uint32_t point, const Words& privates) {
    rows_.clear();
    for (uint32_t word = 0; word < by_point_.words(); word++)
      for_each_bit(differing(point, word) & privates[word], 64 * word,
                   [&](uint32_t row) { rows_.push_back(row); });
    for (uint32_t word = 0; word < by_row_.words(); word++) {
      uint64_t covering = ~barred_[word];
      for (size_t at = 0; at < rows_.size() && covering; at++)
        covering &= by_row_[rows_[at]][word] ^ center_[word];
      barred_[word] |= covering;
    }
  }

  const Stars& stars_;
  const BitRows &by_row_, &by_point_;
  const uint64_t* center_ = nullptr;
  std::deque<State> states_;
  Words barred_;
  Points rows_;
  uint64_t words_ = 0;
};

Stars::Stars(const Job& job, const DenseTable& table, Points centers, uint64_t seed)
    : best_center(centers[0]),
      table_(table),
      centers_(std::move(centers)),
      seed_(seed),
      order_(clustered(job, table.system)),
      place_of_(order_.size()),
      dolls_(centers_.size()) {
  for (uint32_t place = 0; place < order_.size(); place++) place_of_[order_[place]] = place;
}

void Stars::offer(uint32_t center, const Points& points) {
  if (points.size() <= best_) return;
  const std::lock_guard lock(mutex_);
  if (points.size() <= best_) return;
  best_center = center, best_points = points, best_ = points.size();
}

void Stars::guess(const Job& job) {
  Builder builder(*this, job);
  const size_t most = std::min<size_t>(order_.size(), table_.system.rows() - 1);
  const uint32_t climbs = order_.size() > 32 ? kClimbs : 0;
  for (uint32_t item; best_ < most && (item = next_guess_++) < centers_.size() + climbs;) {
    symmetry::Draws draws(seed_ + item);
    if (item < centers_.size()) {
      builder.start(centers_[item]);
      builder.fill(draws, 0);
      offer(centers_[item], builder.points);
      continue;
    }
    std::unique_lock lock(mutex_);
    const auto [center, star] = std::pair(best_center, best_points);
    lock.unlock();
    offer(center, builder.climb(center, star, draws));
  }
}

// Until the center is done, or for a helper until it has no second point left. True if it is done.
bool Stars::work_on(Builder& builder, uint32_t place, bool is_owner) {
  Doll& doll = dolls_[place];
  const uint32_t count = order_.size();
  uint32_t built = kNowhere;
  const bool is_hopeless = is_owner && builder.has_chains(centers_[place], best_);
  std::unique_lock lock(doll.mutex);
  if (is_hopeless) return doll.is_open = doll.is_done = true;
  if (is_owner) {
    doll.largest.assign(count + 1, 0);
    doll.first = count - 1, doll.next_second = count, doll.has_grown = doll.is_open = true;
  }
  while (doll.is_open && !doll.is_done) {
    builder.job.check();
    const uint32_t first = doll.first, size = doll.largest[first + 1] + 1;
    if (doll.has_grown || doll.next_second == count || doll.largest[doll.next_second] + 1 < size) {
      if (doll.running) {
        if (!is_owner) return false;
        lock.unlock(), std::this_thread::yield(), lock.lock();
        continue;
      }
      // One point alone is a star, since no point is constant.
      doll.largest[first] = size - !doll.has_grown;
      doll.is_done = first == 0 || doll.largest[first] + first <= best_;
      if (doll.is_done) Points().swap(doll.largest);
      doll.first = first - 1, doll.next_second = first, doll.has_grown = false;
      continue;
    }
    const uint32_t second = order_[doll.next_second++];
    doll.running++;
    lock.unlock();
    if (built != first) {
      builder.start(centers_[place]);
      builder.add(order_[built = first], std::span(order_).subspan(first + 1));
    }
    builder.points.resize(1);
    const Points& candidates = builder.candidates();
    const auto at = std::find(candidates.begin(), candidates.end(), second);
    if (at != candidates.end()) {
      builder.add(second, {at + 1, candidates.end()});
      if (builder.reaches(size, doll)) {
        offer(centers_[place], builder.points);
        doll.has_grown = true;
      }
    }
    lock.lock();
    doll.running--;
  }
  return doll.is_done;
}

void Stars::search(const Job& job) {
  Builder builder(*this, job);
  for (uint32_t place; (place = next_center_++) < centers_.size();) work_on(builder, place, true);
  for (uint32_t place = 0; place < centers_.size(); place++)
    while (!work_on(builder, place, false)) job.check(), std::this_thread::yield();
}

uint32_t Stars::at_most() const {
  uint32_t most = best_;
  for (const Doll& doll : dolls_) {
    if (!doll.is_open) return order_.size();
    if (!doll.is_done) most = std::max(most, doll.largest[doll.first + 1] + doll.first + 1);
  }
  return most;
}

}  // namespace vcdim
