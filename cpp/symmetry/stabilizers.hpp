// Lets a search branch on one candidate of each orbit, under the symmetries that fix its choices.
#pragma once

#include "search/propagator.hpp"
#include "symmetry/group.hpp"

namespace vcdim::symmetry {

class Stabilizers : public Propagator {
 public:
  Stabilizers(const Group& group, uint32_t degree, Walk& walk)
      : group_(group), walk_(walk), place_(group.is_trivial() ? 0 : degree, Group::kOutside) {}

  // From now on the search calls the group's point `offset` + k by the name k.
  void name_from(uint32_t offset) { offset_ = offset; }

  double enter(const Points& chosen, const Points& candidates) override {
    if (group_.is_trivial()) return 1;
    if (chosen.empty()) return double(place_.size()) / group_.orbits();
    const size_t depth = chosen.size();
    if (depth > symmetric_depth_ + 1) return 1;
    symmetric_depth_ = depth - 1;
    if (levels_.size() < depth) levels_.resize(depth);
    domain_.clear();
    for (const uint32_t name : candidates) domain_.push_back(point_of(name, depth - 1));
    walk_.charge(kWorkForAPoint * candidates.size());
    Level& level = levels_[depth - 1];
    level.group =
        group_at(depth - 1).stabilizer(point_of(chosen.back(), depth - 1), domain_, place_);
    const double mean_orbit = double(candidates.size()) / std::max(level.group.orbits(), 1u);
    if (mean_orbit < kLeastMeanOrbit) return 1;
    level.names = candidates;
    symmetric_depth_ = depth;
    return mean_orbit;
  }

  uint32_t orbit_key(const Points& chosen, uint32_t candidate) override {
    return group_at(chosen.size()).leader(point_of(candidate, chosen.size()));
  }

 private:
  static constexpr double kLeastMeanOrbit = 1.1;  // below it, orbits cost more than they save
  static constexpr uint64_t kWorkForAPoint = 32;

  // A group that acts on one node's candidates, by their places among `names`.
  struct Level {
    Points names;
    Group group;
  };

  const Group& group_at(size_t depth) const { return depth ? levels_[depth - 1].group : group_; }

  uint32_t point_of(uint32_t name, size_t depth) const {
    if (depth == 0) return offset_ + name;
    const Points& names = levels_[depth - 1].names;
    return std::lower_bound(names.begin(), names.end(), name) - names.begin();
  }

  const Group& group_;
  Walk& walk_;
  uint32_t offset_ = 0;
  size_t symmetric_depth_ = 0;  // the levels below it are left over from other branches
  std::vector<Level> levels_;
  Points place_, domain_;
};

}  // namespace vcdim::symmetry
