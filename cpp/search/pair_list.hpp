// The pairs of candidates that no test has ruled out yet.
#pragma once

#include <utility>

#include "portable/lanes.hpp"
#include "search/bit_matrix.hpp"
#include "search/walk.hpp"

namespace vcdim {

class PairList {
 public:
  PairList(const Job& job, Walk& walk) : job_(job), walk_(walk) {}

  size_t blocks() const { return count_; }

  void reset(size_t most_blocks, size_t& allowance) {
    pairs_.reserve(most_blocks + 1, allowance);
    count_ = 0;
  }

  void add(uint32_t point, uint32_t block, uint32_t lanes) {
    pairs_[count_] = {point, block << kLanes | lanes};
    count_ += lanes != 0;
  }

  // Keeps the pairs that cut `cell` into four parts of `need` or more.
  void filter(const Cell& cell, int32_t need) {
    // In slices, to notice a stop during a pass over a huge cell.
    const size_t slice = (size_t{1} << 22) / (cell.words + 1) + 1;
    walk_.charge(count_ * (cell.words + 1));
    size_t kept = 0;
    for (size_t at = 0; at < count_; at += slice) {
      job_.check();
      PairBlock* first = &pairs_[at];
      const size_t left =
          job_.kernels->filter_pairs(cell, need, first, std::min(slice, count_ - at));
      if (kept != at) std::copy_n(first, left, &pairs_[kept]);
      kept += left;
    }
    count_ = kept;
  }

  // narrow(point, first, lanes) returns the lanes to keep; lane 0 stands for point `first`.
  template <class Narrow>
  void narrow(Narrow narrow) {
    const size_t count = std::exchange(count_, 0);
    walk_.charge(4 * count);
    for (size_t i = 0; i < count; i++) {
      const auto [point, packed] = pairs_[i];
      add(point, packed >> kLanes, narrow(point, (packed >> kLanes) * kLanes, packed & 0xff));
    }
  }

  template <class Visit>
  void for_each(Visit visit) const {
    for (size_t i = 0; i < count_; i++) {
      const PairBlock pair = pairs_[i];
      for_each_bit(pair.block_and_lanes & 0xff, (pair.block_and_lanes >> kLanes) * kLanes,
                   [&](uint32_t y) { visit(pair.point, y); });
    }
  }

  // In a table of pairs, point x has a 1 in row y if x < y go together.
  void read(const uint64_t* bits, uint32_t words, uint32_t points) {
    PairBlock* next = pairs_.data();
    for (uint32_t block = 0; block * kLanes < points; block++) {
      const uint64_t* const column = bits + block / 8 * kLanes;
      for (uint32_t x = 0, end = std::min(points, (block + 1) * kLanes) - 1; x < end; x++) {
        const uint32_t lanes =
            column[words == 1 ? x : first_word(x, words)] >> block % 8 * 8 & 0xff;
        *next = {x, block << kLanes | lanes};
        next += lanes != 0;
      }
    }
    count_ = next - pairs_.data();
  }

  // The table must be clear.
  void write(uint64_t* bits, uint32_t words) const {
    for (size_t i = 0; i < count_; i++) {
      const auto [point, packed] = pairs_[i];
      const uint32_t block = packed >> kLanes;
      bits[words == 1 ? point : first_word(point, words) + block / 8 * kLanes] |=
          uint64_t{packed & 0xff} << block % 8 * 8;
    }
  }

  // Drops the candidates with fewer than `partners` pairs, from `moves` too. If too few are left
  // for a clique, their pairs stay listed.
  void drop_lonely(uint32_t points, uint32_t partners, std::vector<Move>& moves) {
    const uint32_t width = blocks_for(points);
    as_first_.assign(width * kLanes, 0);
    as_second_.assign(width, Degrees{});
    for (size_t i = 0; i < count_; i++) {
      const auto [point, packed] = pairs_[i];
      as_first_[point] += std::popcount(packed & 0xff);
      as_second_[packed >> kLanes] += (kLaneBits & int16_t(packed)) != 0;
    }
    size_t kept = 0;
    for (const Move move : moves) {
      const uint32_t x = move.target;
      moves[kept] = move;
      kept += uint32_t(as_first_[x] - as_second_[x / kLanes][x % kLanes]) >= partners;
    }
    if (kept == moves.size()) return;
    moves.resize(kept);
    if (kept > partners) keep_among(points, moves);
  }

  void keep_among(uint32_t points, const std::vector<Move>& moves) {
    staying_.assign(blocks_for(points), 0);
    for (const auto [_, x] : moves) staying_[x / kLanes] |= 1 << x % kLanes;
    narrow([&](uint32_t x, uint32_t first, uint32_t lanes) {
      return lanes & staying_[first / kLanes] & -(staying_[x / kLanes] >> x % kLanes & 1);
    });
  }

 private:
  using Degrees = Lanes<int16_t, kLanes>;
  static constexpr Degrees kLaneBits = {1, 2, 4, 8, 16, 32, 64, 128};

  const Job& job_;
  Walk& walk_;
  Scratch<PairBlock> pairs_;
  size_t count_ = 0;
  std::vector<int16_t> as_first_;
  std::vector<Degrees> as_second_;  // negated: a true vector comparison is -1
  std::vector<uint32_t> staying_;
};

}  // namespace vcdim
