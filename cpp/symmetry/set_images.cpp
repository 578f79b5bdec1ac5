#include "symmetry/set_images.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace vcdim::symmetry {
namespace {

constexpr size_t kMostImages = 8;
constexpr size_t kMostNumbers = size_t{1} << 22;  // in the stabilizers that are kept

// Equal for sets that meet each orbit equally often.
uint64_t signature(const Group& group, const Points& set) {
  uint64_t sum = 0;
  for (const uint32_t point : set) sum += scrambled(group.leader(point));
  return sum;
}

}  // namespace

SetImages::SetImages(uint32_t degree, const Group& group)
    : root_{group, {}}, everything_(degree), place_(degree, Group::kOutside), met_(degree) {
  std::iota(everything_.begin(), everything_.end(), 0);
}

// Each round moves one more member to a point that all later moves fix.
Points SetImages::standard(Points set) {
  if (numbers_ > kMostNumbers) root_.stabilizers.clear(), numbers_ = 0;
  std::sort(set.begin(), set.end());
  std::vector<Points> images{std::move(set)}, next;
  Node* node = &root_;
  for (uint32_t leader; (leader = rarest_orbit(*node, images[0])) != Group::kOutside;) {
    Node& below = stabilizer(*node, leader);
    uint64_t least = UINT64_MAX;
    next.clear();
    for (const Points& image : images)
      for (const uint32_t point : image) {
        if (node->group.leader(point) != leader) continue;
        set = image;
        node->group.move_to_leader(point, set);
        const uint64_t mark = signature(below.group, set);
        if (mark > least) continue;
        if (mark < least) next.clear();
        least = mark;
        next.push_back(set);
      }
    for (Points& image : next) std::sort(image.begin(), image.end());
    std::sort(next.begin(), next.end());
    next.erase(std::unique(next.begin(), next.end()), next.end());
    next.resize(std::min(next.size(), kMostImages));
    images.swap(next);
    node = &below;
  }
  return std::move(images[0]);
}

SetImages::Node& SetImages::stabilizer(Node& node, uint32_t leader) {
  std::unique_ptr<Node>& below = node.stabilizers[leader];
  if (!below) {
    below.reset(new Node{node.group.stabilizer(leader, everything_, place_), {}});
    numbers_ += below->group.numbers() + 64;
  }
  return *below;
}

// The leader of the orbit that the set meets least often, among those of several points.
uint32_t SetImages::rarest_orbit(const Node& node, const Points& set) {
  const Group& group = node.group;
  for (const uint32_t point : set) met_[group.leader(point)] += group.moves(point);
  std::pair<uint32_t, uint32_t> rarest{Group::kOutside, Group::kOutside};
  for (const uint32_t point : set)
    if (const uint32_t leader = group.leader(point); met_[leader])
      rarest = std::min(rarest, {std::exchange(met_[leader], 0), leader});
  return rarest.second;
}

}  // namespace vcdim::symmetry
