// A standard image of a set of points under a group, after Linton (2004).
//
// Sets with one image are surely alike. Sets that are alike nearly always have one image, but not
// always, since only a few partial images are followed and stabilizers are drawn at random.
#pragma once

#include <map>
#include <memory>

#include "symmetry/group.hpp"

namespace vcdim::symmetry {

class SetImages {
 public:
  SetImages(uint32_t degree, const Group& group);

  // Ascending.
  Points standard(Points set);

 private:
  struct Node {
    Group group;
    std::map<uint32_t, std::unique_ptr<Node>> stabilizers;
  };

  Node& stabilizer(Node& node, uint32_t leader);
  uint32_t rarest_orbit(const Node& node, const Points& set);

  Node root_;
  size_t numbers_ = 0;
  Points everything_, place_, met_;
};

}  // namespace vcdim::symmetry
