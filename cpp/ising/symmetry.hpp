// Symmetries of the Ising perceptron. A pattern is an integer with bit i set where entry i is +1.
//
// Negating a pattern, negating a column and permuting columns all keep a set shattered. The columns
// include one more, which makes each pattern's number of ones even: docs/pruning.md says why.
#pragma once

#include <array>

#include "search/job.hpp"

namespace vcdim::ising {

constexpr uint32_t parity(uint32_t entries) { return std::popcount(entries) & 1; }

using Quad = std::array<uint32_t, 4>;

inline uint32_t with_parity(uint32_t inputs, uint32_t pattern) {
  return pattern | parity(pattern) << inputs;
}

// A view of some patterns: negate the columns in `origin`, then group those that agree everywhere.
// Two frames with groups of the same sizes differ by a symmetry.
struct Frame {
  uint32_t origin;
  std::vector<uint32_t> groups;

  // How many ones the pattern has in each group, as one number.
  uint32_t profile(uint32_t pattern) const;
  Frame split_by(uint32_t pattern) const;
};

// The frames of a quad, in every order and with every sign, that look like its first.
std::vector<Frame> automorphisms(uint32_t inputs, const Quad& quad);

// Those of `frames` that also fix `pattern`, split by it.
std::vector<Frame> stabilizer(uint32_t inputs, const std::vector<Frame>& frames, uint32_t pattern);

// Equal for two patterns exactly when one of the symmetries maps the one to plus or minus the
// other.
uint32_t orbit_key(uint32_t inputs, const std::vector<Frame>& frames, uint32_t pattern);

// The same for many patterns, several times as fast.
void orbit_keys(uint32_t inputs, const std::vector<Frame>& frames, const Points& patterns,
                Points& keys);

// Every four patterns up to the symmetries of N columns, repeats allowed, numbered by the size of
// their smallest cell.
class QuadTypes {
 public:
  static constexpr uint32_t kMostInputs = 19;

  explicit QuadTypes(uint32_t inputs);

  uint32_t inputs() const { return inputs_; }
  const std::vector<Quad>& representatives() const { return representatives_; }

  // The fewest weight vectors that give one labeling to a quad of this type.
  uint32_t smallest_cell(uint32_t type) const { return smallest_cells_[type]; }

  // The lowest type that any symmetry gives them, with the column of parities too.
  uint32_t type_of(uint32_t a, uint32_t b, uint32_t c, uint32_t d) const {
    return types_[slot(a ^ b, a ^ c, a ^ d)];
  }

 private:
  // Three counts among the columns in `b`, and three among the rest, settle the size of each group.
  size_t slot(uint32_t b, uint32_t c, uint32_t d) const {
    const uint32_t inside = std::popcount(b);
    size_t at = 0;
    for (const uint32_t ones : {c, d, c & d}) {
      at = at * (inside + 1) + std::popcount(ones & b);
      at = at * (inputs_ - inside + 1) + std::popcount(ones & ~b);
    }
    return first_slot_[inside] + at;
  }

  void add_type(const Quad& quad);
  void join_by_parity();
  void add_types(uint32_t group, uint32_t column, Quad quad);

  uint32_t inputs_;
  std::vector<size_t> first_slot_;
  std::vector<uint16_t> types_;
  std::vector<Quad> representatives_;
  std::vector<uint32_t> smallest_cells_;
};

}  // namespace vcdim::ising
