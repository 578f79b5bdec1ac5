// Finds the member that agrees best with a vector of signs, in the way that suits its class.
//
// A member's *gain* is the sum of the signs at the points that it labels 1. It differs from the
// signs at as many points as there are plus signs, less its gain.
#pragma once

#include <array>
#include <memory>

#include "finite/set_system.hpp"

namespace vcdim {

// One sign for each point. A bit that is set stands for +1.
struct Signs {
  std::vector<uint64_t> bits;
  uint32_t points;

  int32_t operator[](uint32_t point) const {
    return 2 * int(bits[point / 64] >> point % 64 & 1) - 1;
  }
  int64_t pluses() const;
};

// Counts the work of a draw, in steps of about a nanosecond. The count is the same on any machine.
struct Effort {
  const Job& job;
  uint64_t most_steps;
  uint64_t steps = 0;

  // Throws TooLarge past the most steps.
  void spend(uint64_t more) {
    job.check();
    if ((steps += more) > most_steps) throw TooLarge();
  }
};

class Members {
 public:
  virtual ~Members() = default;
  virtual int64_t best_gain(const Signs& signs, Effort& effort) const = 0;
};

// Labelings as bits, each with a word for every 64 points.
std::unique_ptr<Members> listed_members(std::span<const uint64_t> labelings);

// The rows of a table, on some of its given columns, which may repeat.
std::unique_ptr<Members> table_rows(const SetSystem& system, const Points& columns);

// A point's *level* on an axis is the number of different coordinates below its own.
// These are the labelings with at most `runs[first label]` runs of equal labels along one axis.
std::unique_ptr<Members> runs_along(const Points& levels, std::array<uint32_t, 2> runs);

// Axis-parallel boxes on two or more axes, the empty one included.
std::unique_ptr<Members> boxes_on(const std::vector<Points>& levels);

// Half-planes. The coordinates are at least 0 and below 2^62.
using PlanePoint = std::array<int64_t, 2>;
std::unique_ptr<Members> half_planes_on(const Job& job, const std::vector<PlanePoint>& points);

std::unique_ptr<Members> complements_of(std::unique_ptr<Members> members);

// A class with the members of all its parts.
struct NearestMember {
  explicit NearestMember(uint32_t count) : points(count) {}
  NearestMember(const NearestMember&) = delete;

  uint32_t points;
  std::vector<std::unique_ptr<Members>> parts;

  // How many labels of the nearest member differ from the signs.
  uint64_t distance(const Signs& signs, Effort& effort) const;

  // The sum of that distance over `count` random vectors.
  uint64_t sum_of_draws(uint64_t count, uint64_t seed, uint32_t stream, Effort& effort) const;
};

}  // namespace vcdim
