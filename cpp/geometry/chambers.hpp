// Counts the chambers of hyperplanes through the origin, by deletion and restriction: a new
// hyperplane cuts in two as many chambers as the earlier ones cut it into. docs/count-method.md has
// more.
#pragma once

#include <new>

#include "geometry/key_set.hpp"
#include "search/job.hpp"

namespace vcdim::geometry {

// Normal vectors, stored coordinate by coordinate so that loops over them vectorise. An arithmetic
// may keep each number in several lanes.
template <class Number>
struct Normals {
  Normals(size_t room, size_t dimension, size_t lanes)
      : room(room), dimension(dimension), lanes(lanes), numbers(room * dimension * lanes) {}

  Number* column(size_t k, size_t lane = 0) { return &numbers[(lane * dimension + k) * room]; }
  const Number* column(size_t k, size_t lane = 0) const {
    return &numbers[(lane * dimension + k) * room];
  }

  // The first coordinate in which a row is not zero, or `dimension`.
  size_t leading(size_t row) const {
    size_t k = 0;
    while (k < dimension && column(k)[row] == 0) k++;
    return k;
  }

  size_t room, dimension, lanes, count = 0;
  std::vector<Number> numbers;
  Number divisor = 1;  // the pivot that made these, by which the next step divides exactly
};

// An Arithmetic offers:
//   restrict_to(from, row, to)  the normals before `row`, within the hyperplane of `row`
//   keys(normals, out)          words that are equal for parallel normals
//   parallel(normals, a, b)
//   lines(from, row, keys, set, repeated)
//                               in three dimensions, the number of distinct restricted normals
template <class Arithmetic>
class Chambers {
  using Level = Normals<typename Arithmetic::Number>;

 public:
  // No two of the normals may be parallel, and their dimension is at least 3.
  Chambers(const Job& job, Arithmetic arithmetic, const Level& top, size_t rows)
      : whitney(top.dimension + 1), job_(job), arithmetic_(std::move(arithmetic)), top_(top) {
    const size_t d = top.dimension;
    if (8.0 * rows * (top.lanes * d * d / 2 + 12) > job.bytes_per_thread) throw std::bad_alloc();
    for (size_t dimension = 0; dimension < d; dimension++)
      levels_.emplace_back(dimension < 3 ? 0 : rows, dimension, top.lanes);
    keys_.resize(rows);
  }

  // Adds the chambers that `row` adds to those of the rows before it, or one of several parts of
  // them. Each step adds at most 2, so the sums cannot overflow in centuries.
  void add(size_t row, size_t part, size_t parts) { add(top_, row, part, parts, &whitney[1]); }

  // The chambers by the number of restrictions that led to them: the sizes of the characteristic
  // polynomial's coefficients.
  std::vector<uint64_t> whitney;
  uint64_t nodes = 0;

 private:
  void add(const Level& level, size_t row, size_t part, size_t parts, uint64_t* sums) {
    job_.check();
    nodes++;
    sums[0] += part == 0;
    if (row <= 1) {
      sums[1] += part ? 0 : row;
    } else if (level.dimension > 3) {
      Level& inside = levels_[level.dimension - 1];
      inside.count = row;
      arithmetic_.restrict_to(level, row, inside);
      merge_parallel(inside);
      for (size_t next = part; next < inside.count; next += parts)
        add(inside, next, 0, 1, sums + 1);
    } else if (part == 0) {
      const size_t lines = arithmetic_.lines(level, row, keys_.data(), set_, [](size_t, size_t) {});
      sums[1] += lines;
      sums[2] += lines - 1;
    }
  }

  void merge_parallel(Level& level) {
    arithmetic_.keys(level, keys_.data());
    repeats_.clear();
    const size_t kept = set_.distinct(
        keys_.data(), level.count,
        [&](size_t a, size_t b) { return arithmetic_.parallel(level, a, b); },
        [&](size_t, size_t row) { repeats_.push_back(row); });
    // The order is free, so the last row fills each gap.
    for (; level.count > kept; repeats_.pop_back()) {
      level.count--;
      for (size_t at = 0; at < level.numbers.size(); at += level.room)
        level.numbers[at + repeats_.back()] = level.numbers[at + level.count];
    }
  }

  const Job& job_;
  Arithmetic arithmetic_;
  const Level& top_;
  std::vector<Level> levels_;  // by dimension
  std::vector<uint64_t> keys_;
  std::vector<size_t> repeats_;
  KeySet set_;
};

}  // namespace vcdim::geometry
