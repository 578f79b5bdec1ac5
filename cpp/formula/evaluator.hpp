// Works a formula out in floats, at many points for one vector of parameters.
//
// A condition's value is a margin, which is positive where it holds. Floats only propose members:
// Python checks each one exactly.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numbers>
#include <vector>

namespace vcdim::formula {

// The kinds of `Node` in src/vcdim/families/formula/syntax.py, with the leaves first.
enum class Kind {
  kNumber,
  kPi,
  kCoordinate,
  kParameter,
  kAdd,
  kMul,
  kMin,
  kMax,
  kPower,
  kInverse,
  kAbs,
  kSin,
  kCos,
  kExp,
  kLog,
  kSqrt,
  kNonnegative,
  kAnd,
  kOr,
  kNot
};

constexpr double kOnTheEdge = 1e-300;  // the margin of a tie, so that `not` can turn it

struct Step {
  Kind kind;
  uint32_t first, second;  // earlier steps
  double value;
};

struct Program {
  std::vector<Step> steps;
  size_t features, parameters;
};

class Evaluator {
 public:
  // `points` has the coordinates of one point after another.
  Evaluator(const Program& program, const std::vector<double>& points)
      : steps_(program.steps),
        size_(points.size() / program.features),
        values_(steps_.size() * size_),
        reads_(steps_.size()) {
    for (size_t at = 0; at < steps_.size(); ++at) {
      const Step& step = steps_[at];
      if (step.kind == Kind::kCoordinate) {
        reads_[at] = kPoint;
        for (size_t i = 0; i < size_; ++i)
          values_[at * size_ + i] = points[i * program.features + size_t(step.value)];
        continue;
      }
      if (step.kind == Kind::kParameter) reads_[at] = kParameters;
      if (step.kind > Kind::kParameter) reads_[at] = reads_[step.first] | reads_[step.second];
      if (reads_[at] & kParameters)
        repeated_.push_back(at);
      else
        run(at, nullptr);
    }
  }

  size_t size() const { return size_; }

  // The margin at each point, which holds until the next call.
  const double* margins(const double* parameters) {
    for (const size_t at : repeated_) run(at, parameters);
    return values_.data() + (steps_.size() - 1) * size_;
  }

 private:
  static constexpr uint8_t kPoint = 1, kParameters = 2;

  void run(size_t at, const double* parameters) {
    const Step& step = steps_[at];
    double* out = values_.data() + at * size_;
    const double *a = values_.data() + step.first * size_,
                 *b = values_.data() + step.second * size_;
    const auto each = [&](auto value) {
      if (!size_) return;
      if (!(reads_[at] & kPoint)) return void(std::fill_n(out, size_, value(0)));
      for (size_t i = 0; i < size_; ++i) out[i] = value(i);
    };
    switch (step.kind) {
      using enum Kind;
      case kNumber:
        return each([&](size_t) { return step.value; });
      case kPi:
        return each([&](size_t) { return std::numbers::pi; });
      case kCoordinate:
        return;
      case kParameter:
        return each([&](size_t) { return parameters[size_t(step.value)]; });
      case kAdd:
        return each([&](size_t i) { return a[i] + b[i]; });
      case kMul:
        return each([&](size_t i) { return a[i] * b[i]; });
      case kMin:
      case kAnd:
        return each([&](size_t i) { return std::min(a[i], b[i]); });
      case kMax:
      case kOr:
        return each([&](size_t i) { return std::max(a[i], b[i]); });
      case kPower:
        each([&](size_t i) { return a[i] * a[i]; });
        for (int done = 2; done < step.value; ++done) each([&](size_t i) { return out[i] * a[i]; });
        return;
      case kInverse:
        return each([&](size_t i) { return 1 / a[i]; });
      case kAbs:
        return each([&](size_t i) { return std::abs(a[i]); });
      case kSin:
        return each([&](size_t i) { return std::sin(a[i]); });
      case kCos:
        return each([&](size_t i) { return std::cos(a[i]); });
      case kExp:
        return each([&](size_t i) { return std::exp(a[i]); });
      case kLog:
        return each([&](size_t i) { return std::log(a[i]); });
      case kSqrt:
        return each([&](size_t i) { return std::sqrt(a[i]); });
      case kNonnegative:
        return each([&](size_t i) { return a[i] == 0 ? kOnTheEdge : a[i]; });
      case kNot:
        return each([&](size_t i) { return -a[i]; });
    }
  }

  const std::vector<Step>& steps_;
  size_t size_;
  std::vector<double> values_;  // for each step, at each point
  std::vector<uint8_t> reads_;
  std::vector<size_t> repeated_;
};

}  // namespace vcdim::formula
