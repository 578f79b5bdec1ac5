// What every native search is given, and what it hands back.
#pragma once

#include <atomic>
#include <cstdint>
#include <numeric>
#include <stdexcept>
#include <vector>

#include "simd/dispatch.hpp"
#include "simd/kernels.hpp"

namespace vcdim {

// Each rule only saves work, so tests switch them off one by one. docs/pruning.md has the proofs.
enum Rule : uint32_t {
  kCellSizes = 1 << 0,
  kPairGraph = 1 << 1,
  kMirror = 1 << 2,
  kOrbits = 1 << 3,
  kTypeOrder = 1 << 4,
  kMergeRows = 1 << 5,
  kLargeCellsLast = 1 << 6,
  kOutsideCell = 1 << 7,
  kGrowthBound = 1 << 8,
  kCliques = 1 << 9,
  kSubsets = 1 << 10,
  kSmallSubsets = 1 << 11,
  kOneOfEachType = 1 << 12,
};

// Thrown out of a search that was told to stop, so that it cannot be mistaken for a refutation.
struct Stopped : std::exception {
  const char* what() const noexcept override { return "the search was stopped"; }
};

struct TooLarge : std::exception {
  const char* what() const noexcept override { return "the search needs more memory than allowed"; }
};

// Shared by the threads that work on one question.
struct Job {
  InstructionSet instruction_set;
  uint32_t rules_off;
  size_t bytes_per_thread;
  const CellKernels* kernels = &kernels_for<CellKernels>(instruction_set);
  std::atomic<bool> stopped{false};

  bool uses(Rule rule) const { return !(rules_off & rule); }
  void check() const {
    if (stopped.load(std::memory_order_relaxed)) throw Stopped();
  }
};

using Points = std::vector<uint32_t>;

// The numbers from 0 to `count` - 1.
inline Points up_to(size_t count) {
  Points numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

}  // namespace vcdim
