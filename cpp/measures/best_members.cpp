#include "measures/best_members.hpp"

#include <random>
#include <utility>

#include "portable/wide.hpp"

namespace vcdim {
namespace {

class Listed final : public Members {
 public:
  explicit Listed(std::vector<uint64_t> labelings) : labelings_(std::move(labelings)) {}

  int64_t best_gain(const Signs& signs, Effort& effort) const override {
    effort.spend(labelings_.size());
    uint32_t least = signs.points;
    for (auto one = labelings_.begin(); one != labelings_.end();) {
      uint32_t distance = 0;
      for (const uint64_t word : signs.bits) distance += std::popcount(word ^ *one++);
      least = std::min(least, distance);
    }
    return signs.pluses() - least;
  }

 private:
  std::vector<uint64_t> labelings_;
};

// A row gains at most its number of ones. So the longest come first, and most are never read.
class SparseRows final : public Members {
 public:
  explicit SparseRows(Lists rows) : rows_(std::move(rows)), order_(up_to(rows_.size())) {
    std::stable_sort(order_.begin(), order_.end(),
                     [&](uint32_t a, uint32_t b) { return rows_[a].size() > rows_[b].size(); });
  }

  int64_t best_gain(const Signs& signs, Effort& effort) const override {
    int64_t best = -int64_t{signs.points}, read = 0;
    for (const uint32_t row : order_) {
      const int64_t ones = rows_[row].size();
      if (ones <= best) break;
      int32_t gain = 0;
      for (const uint32_t point : rows_[row]) gain += signs[point];
      best = std::max<int64_t>(best, gain);
      read += ones + 8;
    }
    effort.spend(read);
    return best;
  }

 private:
  Lists rows_;
  Points order_;
};

// With P the sums of the signs up to each cut, a labeling gains P where one of its runs of + ends,
// and loses P where one begins. One pass for each change of label finds the best places for them.
class Runs final : public Members {
 public:
  Runs(const Points& levels, std::array<uint32_t, 2> runs)
      : order_(up_to(levels.size())), runs_(runs) {
    std::sort(order_.begin(), order_.end(),
              [&](uint32_t a, uint32_t b) { return levels[a] < levels[b]; });
    for (const uint32_t point : order_) cut_after_.push_back(levels[point] + 1);
  }

  int64_t best_gain(const Signs& signs, Effort& effort) const override {
    std::vector<int32_t> sums(cut_after_.back() + 1), so_far;
    int32_t total = 0;
    for (size_t at = 0; at < order_.size(); at++) sums[cut_after_[at]] = total += signs[order_[at]];
    effort.spend(2 * order_.size() + 50);
    int32_t best = INT32_MIN;
    for (const bool first : {false, true}) {
      if (runs_[first] < runs_[!first]) continue;  // the others have these, after an empty run
      so_far.assign(sums.size(), 0);
      bool label = first;
      for (uint32_t run = 1; run < std::min<size_t>(runs_[first], sums.size()); run++) {
        effort.spend(sums.size());
        int32_t most = INT32_MIN;
        for (size_t cut = 0; cut < sums.size(); cut++)
          so_far[cut] = most = std::max(most, so_far[cut] + (label ? sums[cut] : -sums[cut]));
        label = !label;
      }
      best = std::max(best, so_far.back() + (label ? total : 0));
    }
    return best;
  }

 private:
  Points order_, cut_after_;
  std::array<uint32_t, 2> runs_;
};

// A branch and bound over the faces on all axes but the first, along which it sweeps.
//
// A node allows each of those faces a range of levels. A point is then surely between the faces,
// surely not, or *open*. No box of the node beats the best interval of the sweep that counts the
// sure points and the open ones with a plus sign. The sure points between two open ones are kept
// as one `Stretch`, so that a node costs as much as it has open points.
class Boxes final : public Members {
 public:
  explicit Boxes(const std::vector<Points>& levels) : axes_(levels.size() - 1) {
    const auto is_before = [&](uint32_t a, uint32_t b) {
      for (const Points& axis : levels)
        if (axis[a] != axis[b]) return axis[a] < axis[b];
      return false;
    };
    Points order = up_to(levels[0].size());
    std::sort(order.begin(), order.end(), is_before);
    place_of_.resize(order.size());
    for (size_t at = 0; at < order.size(); at++) {
      if (at == 0 || is_before(order[at - 1], order[at])) {
        follows_cut_.push_back(at == 0 || levels[0][order[at - 1]] < levels[0][order[at]]);
        for (size_t axis = 1; axis <= axes_; axis++) levels_.push_back(levels[axis][order[at]]);
      }
      place_of_[order[at]] = follows_cut_.size() - 1;
    }
    for (size_t axis = 1; axis <= axes_; axis++)
      all_faces_.insert(all_faces_.end(), 2,
                        {0, *std::max_element(levels[axis].begin(), levels[axis].end())});
  }

  int64_t best_gain(const Signs& signs, Effort& effort) const override {
    Search search{*this, effort, all_faces_, {}};
    const uint32_t places = follows_cut_.size();
    for (uint32_t place = 0; place < places; place++)
      search.stack.push_back({follows_cut_[place] ? kCut : kNothing, place, 0});
    for (uint32_t point = 0; point < signs.points; point++)
      search.stack[place_of_[point]].weight += signs[point];
    search.stack.push_back({kCut, 0, 0});
    search.branch(search.narrowed({0, size_t{places} + 1, 0}));
    return search.best;
  }

 private:
  static constexpr int32_t kNever = -(1 << 29);

  // Consecutive points of the sweep: the sum of their signs, and the best sums from the start to
  // a cut, from a cut to the end, and between two cuts. No cut parts points of one level.
  struct Stretch {
    int32_t sum, prefix, suffix, best;

    void append(const Stretch& next) {
      best = std::max({best, next.best, suffix + next.prefix});
      prefix = std::max(prefix, sum + next.prefix);
      suffix = std::max(suffix + next.sum, next.suffix);
      sum += next.sum;
    }
    void append(int32_t weight) { sum += weight, suffix += weight; }
  };
  static constexpr Stretch kCut{0, 0, 0, 0}, kNothing{0, kNever, kNever, kNever};

  // An open place, with the sum of its points' signs. A node ends with one that weighs nothing.
  struct Entry {
    Stretch before;
    uint32_t place;
    int32_t weight;
  };
  struct Range {
    uint32_t first, last;
  };
  struct Node {
    size_t begin, end;  // in the stack
    int32_t bound;
  };

  struct Search {
    const Boxes& boxes;
    Effort& effort;
    std::vector<Range> faces;  // the low and the high one of each axis
    std::vector<Entry> stack;
    size_t top = stack.size();
    int32_t best = 0;

    // Puts the node for the present `faces` on the stack, from one that allowed more.
    Node narrowed(const Node& parent) {
      effort.spend((4 + 4 * boxes.axes_) * (parent.end - parent.begin) + 30);
      top = std::max(top, parent.end);
      if (stack.size() < top + parent.end - parent.begin)
        stack.resize(2 * (top + parent.end - parent.begin));
      const size_t begin = top;
      Stretch sure = kNothing, hopeful = kNothing;
      for (size_t at = parent.begin; at + 1 < parent.end; at++) {
        const Entry& entry = stack[at];
        sure.append(entry.before);
        bool may_be_inside = true, is_inside = true;
        for (size_t axis = 0; axis < boxes.axes_; axis++) {
          const uint32_t level = boxes.levels_[entry.place * boxes.axes_ + axis];
          const Range low = faces[2 * axis], high = faces[2 * axis + 1];
          may_be_inside &= (low.first <= level) & (level <= high.last);
          is_inside &= (low.last <= level) & (level <= high.first);
        }
        sure.append(is_inside ? entry.weight : 0);
        if (may_be_inside && !is_inside && entry.weight) {
          hopeful.append(sure);
          hopeful.append(std::max(entry.weight, 0));
          stack[top++] = {std::exchange(sure, kNothing), entry.place, entry.weight};
        }
      }
      sure.append(stack[parent.end - 1].before);
      hopeful.append(sure);
      stack[top++] = {sure, 0, 0};
      return {begin, top, hopeful.best};
    }

    void branch(const Node& node) {
      if (node.bound <= best) return;
      if (node.end - node.begin == 1) {
        best = node.bound;
        return;
      }
      Range& face = *std::max_element(faces.begin(), faces.end(), [](Range a, Range b) {
        return a.last - a.first < b.last - b.first;
      });
      const Range whole = face;
      const uint32_t middle = std::midpoint(whole.first, whole.last);
      const Range halves[2] = {{whole.first, middle}, {middle + 1, whole.last}};
      const size_t top_before = top;
      Node children[2];
      for (const int half : {0, 1}) face = halves[half], children[half] = narrowed(node);
      const int better = children[1].bound > children[0].bound;
      for (const int half : {better, 1 - better}) face = halves[half], branch(children[half]);
      face = whole;
      top = top_before;
    }
  };

  // A *place* is where one or more points lie. The places are in the order of the sweep.
  size_t axes_;
  Points place_of_, levels_;
  std::vector<bool> follows_cut_;
  std::vector<Range> all_faces_;
};

// A direction turns half round, and the order of the points along it changes wherever it is at a
// right angle to a pair. Each change moves one point past a cut, whose sum then follows from that
// of the cut before. Every half-plane is one side of a cut in one of these orders.
class HalfPlanes final : public Members {
 public:
  HalfPlanes(const Job& job, const std::vector<PlanePoint>& points) : places_(points) {
    std::sort(places_.begin(), places_.end());
    places_.erase(std::unique(places_.begin(), places_.end()), places_.end());
    if (places_.size() > UINT16_MAX) throw TooLarge();
    for (const PlanePoint& point : points)
      place_of_.push_back(std::lower_bound(places_.begin(), places_.end(), point) -
                          places_.begin());

    Points order = up_to(places_.size()), position = order, run_end(order.size()), run_starts;
    for (const uint32_t place : order) steps_.push_back({uint16_t(place), uint16_t(place)});
    const std::vector<Pair> pairs = pairs_by_slope(job);
    for (auto pair = pairs.begin(); pair != pairs.end();) {
      job.check();
      // The points of one line are next to each other, and their order is reversed.
      for (const Pair first = *pair; pair != pairs.end() && !is_flatter(first, *pair); pair++) {
        const auto [low, high] = std::minmax(position[pair->left], position[pair->right]);
        if (!run_end[low]) run_starts.push_back(low);
        run_end[low] = std::max(run_end[low], high + 1);
      }
      std::sort(run_starts.begin(), run_starts.end());
      uint32_t reached = 0;
      for (const uint32_t start : run_starts) {
        const uint32_t end = std::exchange(run_end[start], 0);
        if (start < reached) continue;
        std::reverse(order.begin() + start, order.begin() + (reached = end));
        for (uint32_t at = start; at < end; at++) {
          position[order[at]] = at;
          if (at + 1 < end) steps_.push_back({uint16_t(at), uint16_t(order[at])});
        }
      }
      run_starts.clear();
    }
  }

  int64_t best_gain(const Signs& signs, Effort& effort) const override {
    effort.spend(steps_.size() + 2 * signs.points + 100);
    std::vector<int32_t> weights(places_.size()), sums(places_.size() + 1);
    for (uint32_t point = 0; point < signs.points; point++)
      weights[place_of_[point]] += signs[point];
    int32_t most = 0, least = 0;
    for (const auto [cut, place] : steps_) {
      const int32_t sum = sums[cut + 1] = sums[cut] + weights[place];
      most = std::max(most, sum), least = std::min(least, sum);
    }
    return std::max(most, sums.back() - least);
  }

 private:
  struct Pair {
    uint16_t left, right;
  };
  struct Step {
    uint16_t cut, place_after;
  };

  // Whether the first pair has the lesser slope. An upright pair has the greatest.
  bool is_flatter(Pair a, Pair b) const {
    const auto along = [&](Pair pair, int axis) {
      return places_[pair.right][axis] - places_[pair.left][axis];
    };
    // The difference of two products, modulo 2^128.
    const auto times = [](int64_t rise, uint64_t run) {
      return Wide(uint64_t(rise)) * run + (rise < 0 ? Wide(0 - run) * kHalf * kHalf : Wide(0));
    };
    return high_word(times(along(a, 1), along(b, 0)) + times(-along(b, 1), along(a, 0))) >> 63;
  }
  static constexpr uint64_t kHalf = uint64_t{1} << 32;

  std::vector<Pair> pairs_by_slope(const Job& job) const {
    std::vector<Pair> pairs;
    pairs.reserve(places_.size() * (places_.size() - 1) / 2);
    for (uint16_t right = 0; right < places_.size(); right++)
      for (uint16_t left = 0; left < right; left++) pairs.push_back({left, right});
    std::sort(pairs.begin(), pairs.end(), [&](Pair a, Pair b) {
      job.check();
      return is_flatter(a, b);
    });
    return pairs;
  }

  std::vector<PlanePoint> places_;  // the different points, in dictionary order
  Points place_of_;
  std::vector<Step> steps_;
};

class Complements final : public Members {
 public:
  explicit Complements(std::unique_ptr<Members> inner) : inner_(std::move(inner)) {}

  int64_t best_gain(const Signs& signs, Effort& effort) const override {
    Signs opposite = signs;
    for (uint64_t& word : opposite.bits) word = ~word;
    opposite.bits.back() &= last_word(signs.points);
    return 2 * signs.pluses() - signs.points + inner_->best_gain(opposite, effort);
  }

 private:
  std::unique_ptr<Members> inner_;
};

}  // namespace

int64_t Signs::pluses() const {
  int64_t count = 0;
  for (const uint64_t word : bits) count += std::popcount(word);
  return count;
}

std::unique_ptr<Members> listed_members(std::span<const uint64_t> labelings) {
  return std::make_unique<Listed>(std::vector(labelings.begin(), labelings.end()));
}

std::unique_ptr<Members> table_rows(const SetSystem& system, const Points& columns) {
  Lists rows = system.restricted(system.labeling_rows(columns), columns);
  const size_t words = words_for(columns.size());
  if (rows.items.size() < rows.size() * words) return std::make_unique<SparseRows>(std::move(rows));
  std::vector<uint64_t> bits(rows.size() * words);
  for (uint32_t row = 0; row < rows.size(); row++)
    for (const uint32_t at : rows[row]) bits[row * words + at / 64] |= uint64_t{1} << at % 64;
  return std::make_unique<Listed>(std::move(bits));
}

std::unique_ptr<Members> runs_along(const Points& levels, std::array<uint32_t, 2> runs) {
  return std::make_unique<Runs>(levels, runs);
}

std::unique_ptr<Members> boxes_on(const std::vector<Points>& levels) {
  return std::make_unique<Boxes>(levels);
}

std::unique_ptr<Members> half_planes_on(const Job& job, const std::vector<PlanePoint>& points) {
  return std::make_unique<HalfPlanes>(job, points);
}

std::unique_ptr<Members> complements_of(std::unique_ptr<Members> members) {
  return std::make_unique<Complements>(std::move(members));
}

uint64_t NearestMember::distance(const Signs& signs, Effort& effort) const {
  int64_t best = -int64_t{points};
  for (const auto& part : parts) best = std::max(best, part->best_gain(signs, effort));
  return signs.pluses() - best;
}

uint64_t NearestMember::sum_of_draws(uint64_t count, uint64_t seed, uint32_t stream,
                                     Effort& effort) const {
  std::seed_seq seeds{uint32_t(seed), uint32_t(seed >> 32), stream};
  std::mt19937_64 random(seeds);
  Signs signs{std::vector<uint64_t>(words_for(points)), points};
  uint64_t sum = 0;
  while (count--) {
    effort.spend(8 * signs.bits.size() + 10);
    for (uint64_t& word : signs.bits) word = random();
    signs.bits.back() &= last_word(points);
    sum += distance(signs, effort);
  }
  return sum;
}

}  // namespace vcdim
