// Bounds on the stars of a sparse table whose center has a 0 at each of their points. Such a star
// pairs each point with a row that has no other point of the star: it is an induced matching.
// docs/pruning.md gives the reason for each rule.
#pragma once

#include "finite/set_system.hpp"

namespace vcdim {

struct StarBounds {
  uint32_t center = 0;
  Points points;                // of the largest star found
  uint32_t without_center = 0;  // the largest induced matching found
  uint32_t upper = 0;
};

// For the stars around these centers, or around any if none is listed.
StarBounds bound_stars(const Job& job, const SetSystem& system, const Points& centers);

}  // namespace vcdim
