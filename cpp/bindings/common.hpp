// Only this folder touches Python. src/vcdim/_core.pyi describes what it exports.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <stdexcept>

namespace nb = nanobind;

namespace vcdim {

using WithoutGil = nb::call_guard<nb::gil_scoped_release>;
template <class T>
using Array = nb::ndarray<T, nb::ndim<1>, nb::c_contig, nb::device::cpu>;

inline void require(bool condition, const char* message) {
  if (!condition) throw std::invalid_argument(message);
}

// Each image is `step` times a point, plus less than that.
inline void require_permutation(const std::vector<uint32_t>& images, size_t degree, uint32_t step) {
  require(images.size() == degree, "a permutation has the wrong length");
  std::vector<bool> taken(degree);
  for (const uint32_t image : images) {
    require(image / step < degree && !taken[image / step], "that is no permutation");
    taken[image / step] = true;
  }
}

void bind_finite_classes(nb::module_& m);
void bind_symmetry(nb::module_& m);
void bind_measures(nb::module_& m);
void bind_best_members(nb::module_& m);
void bind_small_classes(nb::module_& m);
void bind_ising(nb::module_& m);
void bind_geometry(nb::module_& m);
void bind_types(nb::module_& m);
void bind_text(nb::module_& m);
void bind_formulas(nb::module_& m);

}  // namespace vcdim
