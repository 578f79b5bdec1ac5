// Generators of a graph's automorphisms, by individualisation and refinement (McKay 1981).
//
// No canonical form is needed, so cells are told apart by hashes, and each generator is checked
// edge by edge. The work is counted, so it gives up at the same place on any machine.
#pragma once

#include "symmetry/group.hpp"

namespace vcdim::symmetry {

struct Graph {
  Lists neighbors;
  Points colors;  // of each edge, beside `neighbors.items`; empty if they are all alike
  // The vertices below this one are kept apart from the rest, and their images settle all others.
  // Every edge has an end among them.
  uint32_t leading = 0;
};

struct Automorphisms {
  std::vector<Permutation> generators;  // of the leading vertices
  Points orbit_sizes;                   // their product is the order, or less if not `complete`
  bool complete = true;
};

// `budget` counts edges and vertices visited.
Automorphisms find_automorphisms(const Job& job, const Graph& graph, uint64_t budget);

}  // namespace vcdim::symmetry
