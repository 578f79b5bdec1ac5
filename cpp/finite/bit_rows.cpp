#include "finite/bit_rows.hpp"

#include <string_view>
#include <unordered_set>

namespace vcdim {
namespace {

// Swaps ever smaller blocks across the diagonal (Hacker's Delight, 7-3).
void transpose_square(uint64_t (&square)[64]) {
  uint64_t mask = 0xffffffff;
  for (uint32_t step = 32; step; step /= 2, mask ^= mask << step)
    for (uint32_t row = 0; row < 64; row = (row + step + 1) & ~step) {
      const uint64_t unlike = (square[row] >> step ^ square[row + step]) & mask;
      square[row] ^= unlike << step;
      square[row + step] ^= unlike;
    }
}

}  // namespace

uint32_t BitRows::ones(uint32_t row) const {
  uint32_t count = 0;
  for (uint32_t word = 0; word < words_; word++) count += std::popcount((*this)[row][word]);
  return count;
}

void BitRows::complement(uint32_t row) {
  for (uint32_t word = 0; word < words_; word++)
    (*this)[row][word] ^= word + 1 < words_ ? ~uint64_t{0} : last_word(columns_);
}

void BitRows::append_ones(uint32_t row, Points& columns) const {
  size_t at = columns.size();
  columns.resize(at + ones(row));
  for (uint32_t word = 0; word < words_; word++)
    for_each_bit((*this)[row][word], 64 * word, [&](uint32_t column) { columns[at++] = column; });
}

Lists BitRows::as_lists() const {
  Lists lists;
  size_t total = 0;
  for (uint32_t row = 0; row < rows_; row++) total += ones(row);
  lists.items.reserve(total);
  lists.starts.reserve(size_t{rows_} + 1);
  for (uint32_t row = 0; row < rows_; row++) {
    append_ones(row, lists.items);
    lists.end_list();
  }
  return lists;
}

Points BitRows::distinct_rows() const {
  std::unordered_set<std::string_view> seen(rows_);
  Points firsts;
  for (uint32_t row = 0; row < rows_; row++)
    if (seen.emplace(reinterpret_cast<const char*>((*this)[row]), size_t{words_} * 8).second)
      firsts.push_back(row);
  return firsts;
}

BitRows BitRows::taken(const Points& rows) const {
  BitRows some(rows.size(), columns_);
  for (uint32_t at = 0; at < rows.size(); at++) std::copy_n((*this)[rows[at]], words_, some[at]);
  return some;
}

BitRows BitRows::transposed() const {
  BitRows turned(columns_, rows_);
  for (uint32_t band = 0; band < turned.words_; band++)
    for (uint32_t word = 0; word < words_; word++) {
      uint64_t square[64] = {};
      for (uint32_t at = 0; at < std::min(64u, rows_ - 64 * band); at++)
        square[at] = (*this)[64 * band + at][word];
      transpose_square(square);
      for (uint32_t at = 0; at < std::min(64u, columns_ - 64 * word); at++)
        turned[64 * word + at][band] = square[at];
    }
  return turned;
}

}  // namespace vcdim
