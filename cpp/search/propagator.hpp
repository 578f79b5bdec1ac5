// The search sees only a table. As in a constraint solver, a propagator adds what a particular
// class knows: its symmetries, or rows that were left out. `chosen` lists the points picked so far.
#pragma once

#include "search/pair_list.hpp"

namespace vcdim {

class Propagator {
 public:
  virtual ~Propagator() = default;

  // Whether points that shatter the table's cells answer the whole question.
  virtual bool accepts(const Points& /*chosen*/) { return true; }

  // Fills the first table anew, with the cells that were left out of it, for these of its points.
  virtual void add_cells(const Points& /*points*/, const std::vector<Move>& /*alive*/) {}

  // Called on entering a node. Returns about how many candidates are in an orbit of the symmetries
  // that fix the chosen points.
  virtual double enter(const Points& /*chosen*/, const Points& /*candidates*/) { return 1; }

  // Equal for candidates that one of those symmetries maps onto each other.
  virtual uint32_t orbit_key(const Points& /*chosen*/, uint32_t candidate) { return candidate; }

  // Whether another branch covers the sets with this candidate, given the last point chosen.
  virtual bool excludes(const Points& /*chosen*/, uint32_t /*candidate*/) { return false; }

  // The same for pairs of candidates. If `inherited`, the parent's pairs were narrowed too.
  virtual void narrow(const Points& /*chosen*/, const Points& /*candidates*/, bool /*inherited*/,
                      PairList& /*pairs*/) {}
};

}  // namespace vcdim
