// The tightness of any four points of a very symmetric table: the fewest rows that give them one
// labeling. Symmetries keep it, so it is worked out once for each orbit of triples.
#pragma once

#include <deque>
#include <mutex>

#include "finite/table_symmetry.hpp"

namespace vcdim {

// For each labeling of some points, the rows that give it.
class CellMasks {
 public:
  // With `first_label_one`, only the labelings in which the first point has label 1.
  CellMasks(const BitRows& by_point, List points, bool first_label_one);

  // The fewest rows on one side of a further point, in any of the cells.
  uint32_t smallest_half(uint32_t point) const;

  BitRows masks;
  Points sizes;

 private:
  const BitRows& by_point_;
};

// Threads share it.
class QuadTable {
 public:
  // Throws TooLarge if the ordered triples of points fall into more than `most_triples` orbits.
  QuadTable(const Job& job, const SetSystem& system, const TableGroup& group, size_t most_triples);

  // An orbit of ordered pairs, with the symmetries that fix its leader.
  struct Pair {
    uint32_t first, second;
    symmetry::Group group;
    Points triple_of;  // for each point that leads an orbit of that group
  };

  // Moves the points by a symmetry that takes `first` and `second` to the leader of their orbit.
  const Pair& move_to_pair(uint32_t first, uint32_t second, Points& points) const;

  // Of the pair and the leader `third` with each fourth point. It is 0 if a point repeats.
  const Points& tightness(const Pair& pair, uint32_t third) const;

  // The symmetries that fix a leader of `group`.
  symmetry::Group stabilizer(const symmetry::Group& group, uint32_t leader) const;

  const SetSystem& system;
  const symmetry::Group group;
  BitRows by_point;
  Cell cell;        // the same, as the kernels read it
  bool has_mirror;  // whether the complement of each row is a row

 private:
  struct Single {
    symmetry::Group group;
    Points pair_of;
  };
  struct Triple {
    std::once_flag is_known;
    Points tightness;
  };

  BitMatrix matrix_;
  Points everything_, single_of_;
  std::vector<Single> singles_;
  std::vector<Pair> pairs_;
  mutable std::deque<Triple> triples_;
};

}  // namespace vcdim
