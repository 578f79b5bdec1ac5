// The symmetries of the columns that fix the patterns chosen so far, for a search to branch on one
// candidate of each orbit.
#pragma once

#include "ising/symmetry.hpp"
#include "search/propagator.hpp"

namespace vcdim::ising {

class ColumnSymmetry : public Propagator {
 public:
  // There may be one more of the `columns` than of the inputs: that of the patterns' parities.
  ColumnSymmetry(const Job& job, uint32_t inputs, uint32_t columns)
      : job_(job), inputs_(inputs), columns_(columns) {}

  uint32_t inputs() const { return inputs_; }
  uint32_t columns() const { return columns_; }

  // The search starts from `chosen` patterns, which have these symmetries.
  void start(size_t chosen, std::vector<Frame> frames) {
    start_ = chosen;
    frames_.assign(1, std::move(frames));
  }

  double enter(const Points& chosen, const Points&) override {
    if (!job_.uses(kOrbits)) return 1;
    const size_t depth = chosen.size() - start_;
    if (frames_.size() <= depth) frames_.resize(depth + 1);
    if (depth > 0)
      frames_[depth] = stabilizer(columns_, frames_[depth - 1], widened(chosen.back()));
    double symmetries = frames_[depth].size();
    for (const uint32_t group : frames_[depth][0].groups)
      for (int factor = std::popcount(group); factor > 1; factor--) symmetries *= factor;
    return symmetries;
  }

  uint32_t orbit_key(const Points& chosen, uint32_t pattern) override {
    return job_.uses(kOrbits)
               ? ising::orbit_key(columns_, frames_[chosen.size() - start_], widened(pattern))
               : pattern;
  }

  void orbit_keys(const Points& chosen, const Points& patterns, Points& keys) {
    if (!job_.uses(kOrbits)) return void(keys = patterns);
    widened_ = patterns;
    for (uint32_t& pattern : widened_) pattern = widened(pattern);
    ising::orbit_keys(columns_, frames_[chosen.size() - start_], widened_, keys);
  }

 protected:
  const Job& job_;

 private:
  uint32_t widened(uint32_t pattern) const {
    return columns_ > inputs_ ? with_parity(inputs_, pattern) : pattern;
  }

  uint32_t inputs_, columns_;
  Points widened_;
  size_t start_ = 0;
  std::vector<std::vector<Frame>> frames_;  // by depth
};

}  // namespace vcdim::ising
