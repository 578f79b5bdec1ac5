#include "measures/distances.hpp"

namespace vcdim {
namespace {

// The vectors that are at most one step from those reached. A vector is a bit.
void widen(const Words& reached, Words& wider, uint32_t low) {
  constexpr uint64_t kLower[6] = {0x5555555555555555, 0x3333333333333333, 0x0f0f0f0f0f0f0f0f,
                                  0x00ff00ff00ff00ff, 0x0000ffff0000ffff, 0x00000000ffffffff};
  const size_t words = reached.size();
  const uint64_t* __restrict from = reached.data();
  uint64_t* __restrict to = wider.data();
  for (size_t at = 0; at < words; at++) {
    uint64_t word = from[at];
    for (uint32_t bit = 0; bit < 6; bit++)
      word |= (from[at] & kLower[bit]) << (1 << bit) | (from[at] >> (1 << bit) & kLower[bit]);
    to[at] = word;
  }
  if (low < 6) to[0] &= last_word(1 << low);
  const size_t run = std::min<size_t>(words, 8);
  for (size_t step = 1; step < run; step *= 2)
    for (size_t at = 0; at < words; at++) to[at] |= from[at ^ step];
  for (size_t first = 0; first < words && words > run; first += 8) {
    uint64_t sum[8] = {};
    for (size_t step = 8; step < words; step *= 2)
      for (size_t at = 0; at < 8; at++) sum[at] |= from[(first ^ step) + at];
    for (size_t at = 0; at < 8; at++) to[first + at] |= sum[at];
  }
}

}  // namespace

// A breadth-first search of each block that fits the cache. A labeling joins it at the distance
// that its higher bits lie from the block's.
uint64_t sum_of_distances(const Job& job, std::span<const uint64_t> labelings, uint32_t low,
                          uint64_t first, uint64_t end) {
  const uint64_t vectors = uint64_t{1} << low;
  Words reached(words_for(vectors)), wider(reached.size());
  std::vector<Points> joining(65);
  uint64_t sum = 0;
  for (uint64_t block = first; block < end; block++) {
    job.check();
    for (Points& some : joining) some.clear();
    for (const uint64_t one : labelings)
      joining[std::popcount(one >> low ^ block)].push_back(one % vectors);
    std::fill(reached.begin(), reached.end(), 0);
    uint64_t left = vectors;
    for (uint32_t distance = 0; left; sum += left, distance++) {
      if (left < vectors) widen(reached, wider, low), reached.swap(wider);
      for (const uint32_t one : joining[distance]) reached[one / 64] |= uint64_t{1} << one % 64;
      if (left == vectors && joining[distance].empty()) continue;
      left = vectors;
      for (const uint64_t word : reached) left -= std::popcount(word);
    }
  }
  return sum;
}

}  // namespace vcdim
