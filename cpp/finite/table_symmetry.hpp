// The symmetries of a table: they permute its points, may complement some, and keep its set of
// rows.
//
// A *signed* permutation has for each point 2 × its image, plus 1 if it is complemented.
#pragma once

#include <optional>

#include "finite/set_system.hpp"
#include "symmetry/automorphisms.hpp"

namespace vcdim {

using symmetry::Permutation;

// With signed generators. A large table whose heavy points are plainly unlike is not searched.
symmetry::Automorphisms find_symmetries(const Job& job, const SetSystem& system);

// The row that each row is taken to. It ends before the first whose image is no row.
Points row_images(const Job& job, const SetSystem& system, const Permutation& signed_images);

// A given row whose image is no row, if there is one.
std::optional<uint32_t> row_without_image(const Job& job, const SetSystem& system,
                                          const Permutation& signed_images);

// What a permutation of the given columns does to the points, with the signs that fit if any do.
// `misfit` is a column that is constant or a copy of another where its image is not, if any is.
struct Induced {
  Permutation signed_images;
  std::optional<uint32_t> misfit;
};
Induced induce(const Job& job, const SetSystem& system, const Permutation& columns);

// The group for the searches. That for a shattered set takes the points from the highest down.
struct TableGroup {
  TableGroup(uint32_t points, const std::vector<Permutation>& signed_generators);

  uint32_t points;
  symmetry::Group ascending, descending;
};

}  // namespace vcdim
