// Some rows of a cell, and how to copy them.
#pragma once

#include "search/bit_matrix.hpp"

namespace vcdim {

class Selection {
 public:
  std::vector<uint64_t> mask;

  void choose_side(const Cell& cell, uint32_t place, bool label) {
    mask.resize(cell.words);
    for (uint32_t word = 0; word < cell.words; word++)
      mask[word] = word_of(cell, place, word) ^ (label - uint64_t{1});
    mask.back() &= last_word(cell.size);
  }

  // Call it once the mask is set. Returns the number of rows.
  int32_t plan() {
    steps_.clear();
    uint32_t filled = 0;
    for (uint32_t word = 0; word < mask.size(); word++) {
      if (!mask[word]) continue;
      const uint32_t count = std::popcount(mask[word]), shift = filled % 64;
      steps_.push_back(
          {mask[word], word * kLanes, filled / 64 * kLanes, shift, shift + count >= 64});
      filled += count;
    }
    return filled;
  }

  void copy(const Job& job, const Cell& from, const Cell& to,
            const std::vector<Move>& moves) const {
    job.kernels->extract(from, to, steps_.data(), steps_.size(), moves.data(), moves.size());
  }

  // How many of the rows have a 1 at that place.
  int32_t ones(const Cell& cell, uint32_t place) const {
    const uint64_t* words = cell.bits + first_word(place, cell.words);
    int32_t count = 0;
    for (const Gather& step : steps_) count += std::popcount(words[step.source] & step.mask);
    return count;
  }

 private:
  std::vector<Gather> steps_;
};

}  // namespace vcdim
