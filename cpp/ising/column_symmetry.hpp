// The symmetries of the columns that fix the patterns chosen so far, for a search to branch on one
// candidate of each orbit.
#pragma once

#include "ising/symmetry.hpp"
#include "search/propagator.hpp"

namespace vcdim::ising {

class ColumnSymmetry : public Propagator {
 public:
  ColumnSymmetry(const Job& job, uint32_t inputs) : job_(job), inputs_(inputs) {}

  uint32_t inputs() const { return inputs_; }

  // The search starts from `chosen` patterns, which have these symmetries.
  void start(size_t chosen, std::vector<Frame> frames) {
    start_ = chosen;
    frames_.assign(1, std::move(frames));
  }

  double enter(const Points& chosen, const Points&) override {
    if (!job_.uses(kOrbits)) return 1;
    const size_t depth = chosen.size() - start_;
    if (frames_.size() <= depth) frames_.resize(depth + 1);
    if (depth > 0) frames_[depth] = stabilizer(inputs_, frames_[depth - 1], chosen.back());
    double symmetries = frames_[depth].size();
    for (const uint32_t group : frames_[depth][0].groups)
      for (int factor = __builtin_popcount(group); factor > 1; factor--) symmetries *= factor;
    return symmetries;
  }

  uint32_t orbit_key(const Points& chosen, uint32_t pattern) override {
    return job_.uses(kOrbits) ? ising::orbit_key(inputs_, frames_[chosen.size() - start_], pattern)
                              : pattern;
  }

  void orbit_keys(const Points& chosen, const Points& patterns, Points& keys) const {
    if (job_.uses(kOrbits))
      ising::orbit_keys(inputs_, frames_[chosen.size() - start_], patterns, keys);
    else
      keys = patterns;
  }

 protected:
  const Job& job_;

 private:
  uint32_t inputs_;
  size_t start_ = 0;
  std::vector<std::vector<Frame>> frames_;  // by depth
};

}  // namespace vcdim::ising
