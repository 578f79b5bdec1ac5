// Looks for members of a formula's class: one for each labeling of some points, or for one
// labeling.
//
// The search keeps a vector of parameters for each labeling that it has seen. It starts from those
// whose labeling is one flip from a missing one, and either changes them at random, by steps of
// every scale, or follows the margins' slopes. Nothing here is proof.
#pragma once

#include <optional>

#include "formula/evaluator.hpp"

namespace vcdim::formula {

using Vector = std::vector<double>;

struct Effort {
  uint64_t evaluations;  // without a new labeling, after which the search ends
  uint64_t most_evaluations;
  uint64_t seed;
};

// `starts` and the result hold one vector of parameters after another. The result has its cost too.
std::pair<Vector, uint64_t> members_for_labelings(const Program& program, const Vector& points,
                                                  const Vector& starts, size_t most_labelings,
                                                  Effort effort);

// Gives the vector that labels the fewest points wrongly, and how many those are.
std::pair<Vector, size_t> member_for(const Program& program, const Vector& points,
                                     const std::vector<bool>& labels, const Vector& starts,
                                     Effort effort);

}  // namespace vcdim::formula
