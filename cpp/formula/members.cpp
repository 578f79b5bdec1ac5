#include "formula/members.hpp"

#include <array>
#include <cassert>
#include <unordered_map>

#include "search/random.hpp"

namespace vcdim::formula {
namespace {

constexpr size_t kMostTabulated = 18;  // points whose labelings have a table of their own
constexpr double kLargest = 1e40;

// Solves a positive definite system in place, by elimination.
void solve(Vector& matrix, Vector& right) {
  const size_t n = right.size();
  for (size_t k = 0; k < n; ++k)
    for (size_t row = k + 1; row < n; ++row) {
      const double factor = matrix[k * n + row] / matrix[k * n + k];
      for (size_t column = row; column < n; ++column)
        matrix[row * n + column] -= factor * matrix[k * n + column];
      right[row] -= factor * right[k];
    }
  for (size_t row = n; row--;) {
    for (size_t column = row + 1; column < n; ++column)
      right[row] -= matrix[row * n + column] * right[column];
    right[row] /= matrix[row * n + row];
  }
}

// The ways to change a vector of parameters.
class Mover {
 public:
  Mover(const Program& program, const Vector& points, uint64_t seed)
      : evaluator(program, points), random{seed}, width(program.parameters), points_(points) {
    for (const double x : points) reach_ = std::max(reach_, std::abs(x));
    if (!reach_) reach_ = 1;
  }

  const double* margins(const Vector& vector) {
    ++evaluations;
    return evaluator.margins(vector.data());
  }

  // A parameter may be a place, a length, an area or a slope, so its size is guessed as any of
  // them.
  double fresh() {
    switch (random.below(8)) {
      case 0:
        return points_.empty() ? 0 : points_[random.below(points_.size())];
      case 1:
        return noise() * reach_ * reach_;
      case 2:
        return noise() / reach_;
      case 3:
        return noise() / scale(12);
      case 4:
      case 5:
        return noise() * reach_;
      default:
        return noise();
    }
  }

  void draw(Vector& vector) {
    const bool is_alike = random.below(2);
    const double size = std::abs(fresh());
    for (double& value : vector) value = is_alike ? noise() * size : fresh();
  }

  // `one` and `other` are further members, whose difference has the scale and shape of the class.
  void mutate(Vector& vector, const double* one, const double* other) {
    const size_t at = random.below(width), way = random.below(16);
    const double step = 2 * scale(9);
    if (way < 5) {
      for (size_t j = 0; j < width; ++j) vector[j] += step * (one[j] - other[j]);
    } else if (way < 9) {
      for (size_t j = 0; j < width; ++j)
        vector[j] += step * noise() * (way < 7 ? vector[j] : one[j] - other[j]);
    } else if (way < 11) {
      for (size_t j = 0; j < width; ++j) vector[j] += step * (one[j] - vector[j]);
    } else if (way < 14) {
      vector[at] += 2 * step * noise() * (way < 12 ? vector[at] : fresh());
    } else if (way == 14) {
      vector[at] = random.below(2) ? one[at] : fresh();
    } else if (random.below(8)) {
      for (size_t j = at, left = 1 + random.below(width); left--; j = (j + 1) % width)
        vector[j] = one[j];
    } else {
      vector[at] = random.below(2) ? 0 : vector[random.below(width)];  // for ties
    }
  }

  // Takes a step of Gauss and Newton's method towards margins with these signs, from the vector
  // whose margins are `now`. Each parameter and each point is scaled by its slopes.
  void descend(Vector& vector, const double* now, const Vector& signs) {
    const size_t size = signs.size();
    distances_.assign(now, now + size);
    slopes_.resize(size * width);
    units_.assign(width, 0);
    for (size_t j = 0; j < width; ++j) {
      const double old = vector[j], nudge = old ? 1e-7 * old : 1e-9;
      vector[j] += nudge;
      const double* nudged = margins(vector);
      vector[j] = old;
      for (size_t i = 0; i < size; ++i) {
        const double slope = signs[i] * (nudged[i] - distances_[i]) / nudge;
        slopes_[i * width + j] = slope;
        units_[j] += slope * slope;
      }
      units_[j] = units_[j] > 0 ? 1 / std::sqrt(units_[j]) : 0;
    }
    double worst = 0;
    for (size_t i = 0; i < size; ++i) {
      double *row = &slopes_[i * width], length = 1e-200;
      for (size_t j = 0; j < width; ++j) row[j] *= units_[j], length += row[j] * row[j];
      length = 1 / std::sqrt(length);
      for (size_t j = 0; j < width; ++j) row[j] *= length;
      distances_[i] *= signs[i] * length;
      if (length < 1e50)
        worst = std::max(worst, -distances_[i]);
      else
        distances_[i] = HUGE_VAL;  // no small step changes this point's label
    }
    least_squares(worst * scale(7), scale(30) * 1e-2);
    for (size_t j = 0; j < width; ++j) vector[j] += step_[j] * units_[j];
  }

  // Whether the labels of a vector whose margins are `now` outlast a tiny change. If they do not,
  // they are due to rounding, unless a point is exactly on the edge. It overwrites the margins.
  bool is_firm(const Vector& vector, const double* now) {
    distances_.assign(now, now + evaluator.size());
    if (std::any_of(distances_.begin(), distances_.end(),
                    [](double x) { return std::abs(x) == kOnTheEdge; }))
      return true;
    for (const double sign : {1, -1}) {
      step_ = vector;
      for (size_t j = 0; j < width; ++j) step_[j] *= 1 + sign * 1e-10 * (j * j % 17 + 1);
      const double* changed = margins(step_);
      for (size_t i = 0; i < distances_.size(); ++i)
        if ((changed[i] > 0) != (distances_[i] > 0)) return false;
    }
    return true;
  }

  Evaluator evaluator;
  Random random;
  size_t width;
  uint64_t evaluations = 0;

 private:
  double noise() { return 2 * (random.share() + random.share() - 1); }
  double scale(size_t halvings) { return (1 + random.share()) / (2 << random.below(halvings)); }

  // Finds a short step after which the points that fall short of `wanted` come nearest to it.
  void least_squares(double wanted, double ridge) {
    step_.assign(width, 0);
    for (int round = 0; round < 4; ++round) {
      normal_.assign(width * width, 0);
      right_.assign(width, 0);
      bool is_short = false;
      for (size_t i = 0; i < distances_.size(); ++i) {
        const double* row = &slopes_[i * width];
        double after = distances_[i];
        for (size_t j = 0; j < width; ++j) after += row[j] * step_[j];
        if (!(after < wanted * 1.01)) continue;
        is_short |= after <= 0;
        for (size_t j = 0; j < width; ++j) {
          right_[j] += row[j] * (wanted - distances_[i]);
          for (size_t k = j; k < width; ++k) normal_[j * width + k] += row[j] * row[k];
        }
      }
      if (!is_short) return;
      for (size_t j = 0; j < width; ++j) normal_[j * width + j] += ridge;
      solve(normal_, right_);
      step_ = right_;
    }
  }

  const Vector& points_;
  double reach_ = 0;
  Vector distances_, slopes_, units_, normal_, right_, step_;
};

double size_of(const double* vector, size_t width) {
  double size = 0;
  for (size_t j = 0; j < width; ++j) size += std::abs(vector[j]);
  return size;
}

// Extreme parameters would get their labels from overflow and underflow.
bool is_usable(const Vector& vector) {
  return std::all_of(vector.begin(), vector.end(), [](double x) {
    return x == 0 || (1 / kLargest < std::abs(x) && std::abs(x) < kLargest);
  });
}

class LabelingSearch {
 public:
  LabelingSearch(const Program& program, const Vector& points, uint64_t seed)
      : mover_(program, points, seed), size_(mover_.evaluator.size()), width_(mover_.width) {
    // A labeling's key is the sum of its points' keys. Past a table they are random, and the rare
    // collision only loses a proposal.
    for (size_t i = 0; i < size_; ++i)
      point_keys_.push_back(size_ <= kMostTabulated ? uint64_t{1} << i : mover_.random.next());
    if (size_ <= kMostTabulated) table_.resize(size_t{1} << size_);
  }

  std::pair<Vector, uint64_t> run(const Vector& starts, size_t most_labelings, Effort effort) {
    Vector vector(width_), signs(size_);
    Random& random = mover_.random;
    for (size_t at = 0; at < starts.size(); at += width_) {
      vector.assign(&starts[at], &starts[at] + width_);
      offer(vector);
    }
    const uint64_t first = last_found_ = mover_.evaluations;
    while (keys_.size() < most_labelings && mover_.evaluations - first < effort.most_evaluations &&
           mover_.evaluations - last_found_ < effort.evaluations) {
      if (keys_.empty() || !random.below(keys_.size() < 4 ? 2 : 32)) {
        mover_.draw(vector);
        offer(vector);
        continue;
      }
      const auto [parent, flipped] = next_to_a_gap();
      vector.assign(member(parent), member(parent) + width_);
      if (random.below(4 * width_)) {
        mover_.mutate(vector, any_member(), any_member());
        offer(vector);
        continue;
      }
      const uint64_t wanted = keys_[parent] ^ point_keys_[flipped];
      const double* margins = mover_.margins(vector);
      for (size_t i = 0; i < size_; ++i) signs[i] = (margins[i] > 0) != (i == flipped) ? 1 : -1;
      for (int step = 0; step < 4 && margins && !has(wanted); ++step) {
        mover_.descend(vector, margins, signs);
        margins = offer(vector, false);
      }
    }
    return {std::move(vectors_), mover_.evaluations};
  }

 private:
  const double* member(size_t place) const { return &vectors_[place * width_]; }
  const double* any_member() { return member(mover_.random.below(keys_.size())); }
  bool has(uint64_t key) const { return table_.empty() ? hashed_.contains(key) : table_[key]; }

  // A member and a point, whose other label would give a labeling that is missing.
  std::pair<size_t, size_t> next_to_a_gap() {
    while (!gaps_.empty()) {
      auto& gap = gaps_[mover_.random.below(gaps_.size())];
      if (!has(keys_[gap.first] ^ point_keys_[gap.second])) return gap;
      gap = gaps_.back();
      gaps_.pop_back();
    }
    return {mover_.random.below(keys_.size()), mover_.random.below(size_)};
  }

  // Keeps the vector if its labeling is new. Otherwise it may replace the one that is held, so that
  // members wander within their labelings. Gives its margins if it is of use for a further step.
  const double* offer(const Vector& vector, bool may_replace = true) {
    const double* margins = mover_.margins(vector);
    uint64_t key = 0;
    bool is_defined = is_usable(vector);
    for (size_t i = 0; i < size_; ++i) {
      key ^= margins[i] > 0 ? point_keys_[i] : 0;
      is_defined &= std::abs(margins[i]) < HUGE_VAL;
    }
    if (!is_defined) return nullptr;
    if (!has(key)) {
      if (mover_.is_firm(vector, margins)) add(key, vector);
      return nullptr;
    }
    if (!may_replace) return margins;
    double* held = &vectors_[(number_of(key) - 1) * width_];
    const double size = size_of(vector.data(), width_), before = size_of(held, width_);
    const bool stays_near =
        size * (0.7 + 0.5 * mover_.random.share()) < before && size > 0.9 * std::min(before, 1.0);
    if (stays_near) std::copy(vector.begin(), vector.end(), held);
    return nullptr;
  }

  // A labeling's place, counted from 1, or 0 if it is missing.
  uint32_t& number_of(uint64_t key) { return table_.empty() ? hashed_[key] : table_[key]; }

  void add(uint64_t key, const Vector& vector) {
    if (!table_.empty())
      for (size_t i = 0; i < size_; ++i)
        if (!has(key ^ point_keys_[i])) gaps_.emplace_back(keys_.size(), i);
    keys_.push_back(key);
    number_of(key) = keys_.size();
    vectors_.insert(vectors_.end(), vector.begin(), vector.end());
    last_found_ = mover_.evaluations;
  }

  Mover mover_;
  size_t size_, width_;
  std::vector<uint64_t> point_keys_, keys_;
  Vector vectors_;
  std::vector<uint32_t> table_;
  std::unordered_map<uint64_t, uint32_t> hashed_;
  std::vector<std::pair<uint32_t, uint32_t>> gaps_;
  uint64_t last_found_ = 0;
};

}  // namespace

std::pair<Vector, uint64_t> members_for_labelings(const Program& program, const Vector& points,
                                                  const Vector& starts, size_t most_labelings,
                                                  Effort effort) {
  assert(!points.empty() && starts.size() % program.parameters == 0);
  return LabelingSearch(program, points, effort.seed).run(starts, most_labelings, effort);
}

std::pair<Vector, size_t> member_for(const Program& program, const Vector& points,
                                     const std::vector<bool>& labels, const Vector& starts,
                                     Effort effort) {
  Mover mover(program, points, effort.seed);
  const size_t width = mover.width, size = labels.size();
  Vector signs, vector(width);
  for (const bool label : labels) signs.push_back(label ? 1 : -1);

  // A few vectors compete, since one alone gets stuck.
  std::array<std::pair<Vector, size_t>, 12> kept;
  kept.fill({vector, size + 1});
  size_t best = 0;
  const auto offer = [&](size_t place) -> const double* {
    const double* margins = mover.margins(vector);
    if (!is_usable(vector)) return nullptr;
    size_t wrong = 0;
    for (size_t i = 0; i < size; ++i) wrong += !(margins[i] * signs[i] > 0);
    if (!wrong && !mover.is_firm(vector, margins)) return nullptr;
    if (wrong <= kept[place].second) kept[place] = {vector, wrong};
    if (wrong < kept[best].second) best = place;
    return margins;
  };
  for (size_t at = 0; at < starts.size() && kept[best].second; at += width) {
    vector.assign(&starts[at], &starts[at] + width);
    offer(at / width % kept.size());
  }
  const uint64_t first = mover.evaluations;
  for (size_t turn = 0; kept[best].second && mover.evaluations - first < effort.evaluations;
       ++turn) {
    const size_t place = turn ? mover.random.below(kept.size()) : best;
    vector = kept[place].first;
    if (kept[place].second > size || (turn && !mover.random.below(4))) {
      mover.draw(vector);
      if (place != best && !mover.random.below(4)) kept[place].second = size + 1;
    } else if (turn) {
      mover.mutate(vector, kept[mover.random.below(kept.size())].first.data(),
                   kept[mover.random.below(kept.size())].first.data());
    }
    const double* margins = offer(place);
    if (turn && mover.random.below(4)) continue;
    for (size_t left = 4 + mover.random.below(16); left-- && margins && kept[best].second;) {
      mover.descend(vector, margins, signs);
      margins = offer(place);
    }
  }
  return kept[best];
}

}  // namespace vcdim::formula
