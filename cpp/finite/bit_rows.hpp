// A dense 0/1 table, row after row. Each row takes whole words, and its spare bits are 0.
#pragma once

#include "search/bit_matrix.hpp"
#include "search/lists.hpp"

namespace vcdim {

class BitRows {
 public:
  BitRows() = default;
  BitRows(uint32_t rows, uint32_t columns)
      : rows_(rows), columns_(columns), words_(words_for(columns)), bits_(size_t{rows} * words_) {}

  uint32_t rows() const { return rows_; }
  uint32_t columns() const { return columns_; }
  uint32_t words() const { return words_; }
  uint64_t* operator[](uint32_t row) { return bits_.data() + size_t{row} * words_; }
  const uint64_t* operator[](uint32_t row) const { return bits_.data() + size_t{row} * words_; }

  void set(uint32_t row, uint32_t column) {
    (*this)[row][column / 64] |= uint64_t{1} << column % 64;
  }
  uint32_t ones(uint32_t row) const;
  void complement(uint32_t row);

  // Adds the row's columns that hold a 1, ascending.
  void append_ones(uint32_t row, Points& columns) const;
  Lists as_lists() const;

  // The first of each class of equal rows, ascending.
  Points distinct_rows() const;
  BitRows taken(const Points& rows) const;
  BitRows transposed() const;

 private:
  uint32_t rows_ = 0, columns_ = 0, words_ = 0;
  std::vector<uint64_t> bits_;
};

}  // namespace vcdim
