// Permutation groups, known by a few random elements.
//
// A search needs only that each element is a true symmetry: a subgroup that is too small costs
// time, and never an answer. Draws are seeded, so every machine gets the same subgroups.
#pragma once

#include "search/lists.hpp"

namespace vcdim::symmetry {

using Permutation = Points;

// SplitMix64's finaliser.
constexpr uint64_t scrambled(uint64_t x) {
  x = (x + 0x9E3779B97F4A7C15) * 0xBF58476D1CE4E5B9;
  x = (x ^ x >> 27) * 0x94D049BB133111EB;
  return x ^ x >> 31;
}

class Draws {
 public:
  explicit Draws(uint64_t seed) : state_(scrambled(seed)) {}
  uint32_t below(size_t end) { return (scrambled(state_++) >> 32) * end >> 32; }

 private:
  uint64_t state_;
};

// The group that `elements` generate on the points below `degree`, with its orbits.
class Group {
 public:
  static constexpr uint32_t kOutside = ~0u;

  Group() = default;

  // Mixes the generators into random elements, whose paths across an orbit are short.
  static Group mixed_from(uint32_t degree, const std::vector<Permutation>& generators);

  bool is_trivial() const { return elements_.empty(); }
  const std::vector<Permutation>& elements() const { return elements_; }
  uint32_t orbits() const { return orbits_; }
  size_t numbers() const { return (elements_.size() + 2) * leader_.size(); }

  // The least point of the orbit.
  uint32_t leader(uint32_t point) const { return is_trivial() ? point : leader_[point]; }

  bool moves(uint32_t point) const {
    for (const Permutation& element : elements_)
      if (element[point] != point) return true;
    return false;
  }

  // Moves the points by an element that takes `point` to its leader.
  void move_to_leader(uint32_t point, std::span<uint32_t> points) const {
    while (point != leader(point)) {
      const Permutation& step = elements_[toward_leader_[point]];
      for (uint32_t& one : points) one = step[one];
      point = step[point];
    }
  }

  // Elements that fix a leader, as they act on `domain`, whose points are numbered afresh.
  // `place` has kOutside for each point of this group, before and after.
  Group stabilizer(uint32_t leader, List domain, Points& place) const;

 private:
  Group(uint32_t degree, std::vector<Permutation> elements);

  std::vector<Permutation> elements_;
  Points leader_;
  std::vector<uint8_t> toward_leader_;  // a Schreier vector
  uint32_t orbits_ = 0;
};

// The sizes of the orbits along a chain of stabilizers, by the random Schreier-Sims method. Their
// product is at most the group's order, and equals it unless 40 random elements in a row mislead.
Points orbit_sizes(const Job& job, uint32_t degree, const std::vector<Permutation>& generators);

}  // namespace vcdim::symmetry
