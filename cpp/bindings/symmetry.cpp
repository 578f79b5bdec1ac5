#include "bindings/common.hpp"
#include "finite/table_symmetry.hpp"

namespace vcdim {
namespace {

using symmetry::Automorphisms;
using Generators = std::vector<Permutation>;

}  // namespace

void bind_symmetry(nb::module_& m) {
  nb::class_<Automorphisms>(m, "Automorphisms")
      .def_ro("generators", &Automorphisms::generators)
      .def_ro("orbit_sizes", &Automorphisms::orbit_sizes)
      .def_ro("complete", &Automorphisms::complete);

  nb::class_<TableGroup>(m, "TableGroup")
      .def("__init__", [](TableGroup* group, uint32_t points, const Generators& generators) {
        for (const Permutation& images : generators) require_permutation(images, points, 2);
        new (group) TableGroup(points, generators);
      });

  m.def(
      "find_symmetries",
      [](const SetSystem& system, const Job& job) { return find_symmetries(job, system); },
      WithoutGil());
  m.def(
      "induce",
      [](const SetSystem& system, const Permutation& columns, const Job& job) {
        require_permutation(columns, system.given_columns(), 1);
        auto [images, misfit] = induce(job, system, columns);
        return std::pair(std::move(images), misfit);
      },
      WithoutGil());
  m.def(
      "row_without_image",
      [](const SetSystem& system, const Permutation& images, const Job& job) {
        require_permutation(images, system.points(), 2);
        return row_without_image(job, system, images);
      },
      WithoutGil());
  m.def(
      "orbit_sizes",
      [](uint32_t degree, const Generators& generators, const Job& job) {
        for (const Permutation& images : generators) require_permutation(images, degree, 1);
        return symmetry::orbit_sizes(job, degree, generators);
      },
      WithoutGil());
}

}  // namespace vcdim
