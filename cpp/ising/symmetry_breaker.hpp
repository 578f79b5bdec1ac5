// Steers a search over Ising patterns past the sets that a symmetry makes redundant.
//
// The search starts from one quad of each type. Every set is covered where its lowest type is,
// so a search from one type may skip the sets that hold a lower one.
#pragma once

#include "ising/column_symmetry.hpp"

namespace vcdim::ising {

class SymmetryBreaker final : public ColumnSymmetry {
 public:
  SymmetryBreaker(const Job& job, const QuadTypes& types)
      : ColumnSymmetry(job, types.inputs(), types.inputs() + 1), types_(types) {}

  // Returns the quad to start from, or nothing if a lower type covers it.
  Points start_from(uint32_t type) {
    const Quad& quad = types_.representatives()[type];
    lowest_type_ = job_.uses(kTypeOrder) ? type : 0;
    if (covered(quad[0], quad[1], quad[2], quad[3])) return {};
    Quad widened = quad;
    for (uint32_t& pattern : widened) pattern = with_parity(inputs(), pattern);
    start(quad.size(), automorphisms(columns(), widened));
    return {quad.begin(), quad.end()};
  }

  bool excludes(const Points& chosen, uint32_t pattern) override {
    // The four patterns of the start are all new.
    for (size_t c = chosen.size() == 4 ? 2 : chosen.size() - 1; c < chosen.size(); c++)
      for (size_t b = 1; b < c; b++)
        for (size_t a = 0; a < b; a++)
          if (covered(chosen[a], chosen[b], chosen[c], pattern)) return true;
    return false;
  }

  void narrow(const Points& chosen, const Points& candidates, bool inherited,
              PairList& pairs) override {
    for (size_t b = inherited ? chosen.size() - 1 : 1; b < chosen.size(); b++)
      for (size_t a = 0; a < b; a++)
        pairs.narrow([&](uint32_t x, uint32_t first, uint32_t lanes) {
          uint32_t failing = 0;
          for_each_bit(lanes, 0, [&](uint32_t lane) {
            failing |= covered(chosen[a], chosen[b], candidates[x], candidates[first + lane])
                       << lane;
          });
          return lanes & ~failing;
        });
  }

 private:
  bool covered(uint32_t a, uint32_t b, uint32_t c, uint32_t d) const {
    return types_.type_of(a, b, c, d) < lowest_type_;
  }

  const QuadTypes& types_;
  uint32_t lowest_type_ = 0;
};

}  // namespace vcdim::ising
