// Exact arithmetic on integers held in doubles, for normals whose minors are small.
//
// Elimination is Bareiss's, so every stored number is a minor of order at most dimension - 2. The
// caller proves those to be below 2^26, so that each product, difference and quotient is exact.
// Division rounds correctly, so equal ratios give equal keys, with no greatest common divisor.
#pragma once

#include "geometry/chambers.hpp"

namespace vcdim::geometry {

struct SmallIntegers {
  using Number = double;
  using Level = Normals<double>;

  // Adding zero turns -0 into 0.
  static uint64_t ratio(double a, double b) { return std::bit_cast<uint64_t>(a / b + 0.0); }

  void restrict_to(const Level& from, size_t row, Level& to) const {
    const size_t lead = from.leading(row);
    if (lead == from.dimension) throw std::invalid_argument("a normal is zero");
    const double* const leads = from.column(lead);
    const double pivot = leads[row], divisor = from.divisor;
    for (size_t k = 0; k < to.dimension; k++) {
      const double* const source = from.column(k + (k >= lead));
      double* const target = to.column(k);
      const double factor = source[row];
      for (size_t j = 0; j < row; j++)
        target[j] = (source[j] * pivot - leads[j] * factor) / divisor;
    }
    to.divisor = pivot;
  }

  void keys(const Level& level, uint64_t* out) const {
    for (size_t j = 0; j < level.count; j++) {
      const size_t lead = level.leading(j);
      if (lead == level.dimension) throw std::invalid_argument("two normals are parallel");
      uint64_t key = lead;
      for (size_t k = lead + 1; k < level.dimension; k++)
        key = mixed(key, ratio(level.column(k)[j], level.column(lead)[j]));
      out[j] = key;
    }
  }

  bool parallel(const Level& level, size_t a, size_t b) const {
    const double* const leads = level.column(level.leading(a));
    for (size_t k = 0; k < level.dimension; k++)
      if (level.column(k)[a] * leads[b] != level.column(k)[b] * leads[a]) return false;
    return true;
  }

  template <class Repeated>
  size_t lines(const Level& from, size_t row, uint64_t* keys, KeySet& set,
               Repeated repeated) const {
    const size_t lead = from.leading(row);
    const double *const u = from.column(lead), *const v = from.column((lead + 1) % 3),
                        *const w = from.column((lead + 2) % 3);
    const double u0 = u[row], v0 = v[row], w0 = w[row];
    const auto x = [=](size_t j) { return v[j] * u0 - u[j] * v0; };
    const auto y = [=](size_t j) { return w[j] * u0 - u[j] * w0; };
    // The sign is dropped, since x / 0 is infinite with either one. `same` tells slopes apart.
    for (size_t j = 0; j < row; j++) keys[j] = std::bit_cast<uint64_t>(x(j) / y(j)) << 1;
    const auto same = [&](size_t a, size_t b) {
      // Products below 2^106 that round alike differ by under 2^64, so their low words settle it.
      const auto word = [](double number) { return uint64_t(int64_t(number)); };
      return x(a) * y(b) == x(b) * y(a) && word(x(a)) * word(y(b)) == word(x(b)) * word(y(a));
    };
    return set.distinct(keys, row, same, repeated);
  }
};

}  // namespace vcdim::geometry
