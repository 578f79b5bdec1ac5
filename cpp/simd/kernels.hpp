// The loops that run once per bit, built for each instruction set and chosen at run time.
//
// A *cell* is a group of classifiers. Its table has one bit per classifier and point, stored in
// blocks of kLanes points, so that one vector holds the same word of neighbouring points.
// Every instruction set gives the same output, so a search visits the same nodes on any machine.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

namespace vcdim {

static_assert(std::endian::native == std::endian::little);

constexpr uint32_t kLanes = 8;

// Where the first word of a point lies in a table. Its next word is kLanes further on.
static constexpr size_t first_word(uint32_t point, uint32_t words) {
  return size_t{point & -kLanes} * (words - size_t{1}) + point;
}

struct Cell {
  uint64_t* bits;
  int32_t* ones;  // per point: how many of the classifiers label it 1
  uint32_t words;
  int32_t size;
};

// Up to kLanes pairs: `point` with each point of `block` whose bit is set in `lanes`.
struct PairBlock {
  uint32_t point;
  uint32_t block_and_lanes;  // block << kLanes | lanes
};

// One word's share of a copy that keeps only some classifiers and closes the gaps.
struct Gather {
  uint64_t mask;
  uint32_t source;  // offsets from a point's first word
  uint32_t target;
  uint32_t shift;
  bool fills_word;
};

struct Move {
  uint32_t source;
  uint32_t target;
};

struct CellKernels {
  // Keeps the pairs that cut the cell into four parts of `need` or more. Returns the blocks left.
  size_t (*filter_pairs)(const Cell& cell, int32_t need, PairBlock* pairs, size_t count);

  // Copies the moved points from one table to another, and counts their ones.
  void (*extract)(const Cell& source, const Cell& target, const Gather* plan, size_t steps,
                  const Move* moves, size_t count);

  static const CellKernels kPortable, kNeon, kAvx2, kAvx512, kAvx512Popcount;
};

}  // namespace vcdim
