// Storage for one node of a search: the labels that its classifiers give to its candidate points.
#pragma once

#include <algorithm>
#include <cassert>
#include <cstdlib>
#include <memory>
#include <vector>

#include "search/job.hpp"

namespace vcdim {

inline bool has_bit(const uint64_t* words, uint32_t at) { return words[at / 64] >> at % 64 & 1; }
inline void flip_bit(uint64_t* words, uint32_t at) { words[at / 64] ^= uint64_t{1} << at % 64; }

constexpr uint32_t words_for(size_t bits) { return (bits + 63) / 64; }
constexpr uint32_t blocks_for(size_t points) { return (points + kLanes - 1) / kLanes; }

// The last word of a set of all `bits` bits.
constexpr uint64_t last_word(uint32_t bits) { return ~uint64_t{0} >> -bits % 64; }

// An array that only grows, forgets its contents when it does, and starts on a cache line.
template <class T>
class Scratch {
 public:
  T* data() const { return data_; }
  T* end() const { return data_ + capacity_; }
  T& operator[](size_t i) const {
    assert(i < capacity_);
    return data_[i];
  }

  // Takes the bytes from `allowance`. Zeroed, because kernels read the unused lanes of a block.
  T* reserve(size_t count, size_t& allowance) {
    if (count <= capacity_) return data_;
    allowance += capacity_ * sizeof(T);
    capacity_ = 0;
    memory_.reset();
    if (count > allowance / sizeof(T)) throw TooLarge();
    count = std::min(count + count / 4, allowance / sizeof(T));
    size_t space = count * sizeof(T) + 64;
    void* start = std::calloc(space, 1);
    if (!start) throw TooLarge();
    memory_.reset(start);
    allowance -= count * sizeof(T);
    capacity_ = count;
    return data_ = static_cast<T*>(std::align(64, count * sizeof(T), start, space));
  }

 private:
  struct Free {
    void operator()(void* memory) const { std::free(memory); }
  };
  std::unique_ptr<void, Free> memory_;
  T* data_ = nullptr;
  size_t capacity_ = 0;
};

// Cells of one width, added one after another.
class BitMatrix {
 public:
  std::vector<Cell> cells;

  // Makes room for `cell_count` cells that hold `rows` classifiers between them.
  void reset(size_t points, size_t cell_count, size_t rows, size_t& allowance) {
    width_ = size_t{blocks_for(points)} * kLanes;
    next_bits_ = bits_.reserve((rows / 64 + cell_count) * width_, allowance);
    next_ones_ = ones_.reserve(cell_count * width_, allowance);
    cells.clear();
    rows_ = rows;
  }

  size_t rows() const { return rows_; }

  // The new cell's contents are left over from earlier use.
  const Cell& add(int32_t size) {
    const Cell& cell = cells.emplace_back(Cell{next_bits_, next_ones_, words_for(size), size});
    next_bits_ += cell.words * width_;
    next_ones_ += width_;
    assert(next_bits_ <= bits_.end() && next_ones_ <= ones_.end());
    return cell;
  }

  const Cell& add_empty(int32_t size) {
    const Cell& cell = add(size);
    std::fill(cell.bits, next_bits_, 0);
    std::fill(cell.ones, next_ones_, 0);
    return cell;
  }

  // Whether the point cuts every cell into two parts of `need` or more.
  bool halves_all(uint32_t point, int32_t need) const {
    return std::all_of(cells.begin(), cells.end(), [&](const Cell& cell) {
      return std::min(cell.ones[point], cell.size - cell.ones[point]) >= need;
    });
  }

 private:
  Scratch<uint64_t> bits_;
  Scratch<int32_t> ones_;
  uint64_t* next_bits_ = nullptr;
  int32_t* next_ones_ = nullptr;
  size_t width_ = 0, rows_ = 0;
};

inline uint64_t word_of(const Cell& cell, uint32_t point, uint32_t word) {
  return cell.bits[first_word(point, cell.words) + size_t{word} * kLanes];
}

// For assertions: the point's count is that of its bits, and none lies past the last row.
inline bool is_counted(const Cell& cell, uint32_t point) {
  int32_t ones = 0;
  for (uint32_t word = 0; word < cell.words; word++)
    ones += std::popcount(word_of(cell, point, word));
  return ones == cell.ones[point] &&
         !(cell.words && word_of(cell, point, cell.words - 1) & ~last_word(cell.size));
}

inline void set_bit(const Cell& cell, uint32_t point, uint32_t row) {
  assert(int32_t(row) < cell.size && !(word_of(cell, point, row / 64) >> row % 64 & 1));
  cell.bits[first_word(point, cell.words) + size_t{row / 64} * kLanes] |= uint64_t{1} << row % 64;
  cell.ones[point]++;
}

template <class Visit>
void for_each_bit(uint64_t bits, uint32_t first, Visit visit) {
  for (; bits; bits &= bits - 1) visit(first + std::countr_zero(bits));
}

}  // namespace vcdim
