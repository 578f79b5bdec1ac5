// A hash set of row numbers that is emptied in constant time, as it is millions of times a second.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace vcdim::geometry {

inline uint64_t mixed(uint64_t key, uint64_t word) {
  key = (key ^ word) * 0x9E3779B97F4A7C15;
  return key ^ (key >> 32);
}

class KeySet {
 public:
  // Calls `repeated(earlier, row)` for each row that is the `same` as an earlier one, and returns
  // the number of the others. Rows that are the same must have equal keys; the converse is not
  // needed.
  template <class Same, class Repeated>
  size_t distinct(const uint64_t* keys, size_t count, Same same, Repeated repeated) {
    // A sparse table makes the branch below predictable, as long as it fits in the cache.
    const size_t size =
        std::max(std::min<size_t>(std::bit_ceil(count) * 32, 4096), std::bit_ceil(count) * 4);
    if (slots_.size() < size) slots_.resize(size);
    if (used_ > UINT32_MAX - count - 1) {
      std::fill(slots_.begin(), slots_.end(), 0);
      used_ = 0;
    }
    // A slot holds `first` plus a row. Anything less is left over from an earlier call.
    const uint32_t first = used_ + 1;
    used_ += count;
    const int shift = 64 - std::countr_zero(size);
    uint32_t* const slots = slots_.data();
    size_t repeats = 0;
    for (size_t row = 0; row < count; row++) {
      const uint64_t key = keys[row];
      for (size_t at = (key * 0x9E3779B97F4A7C15) >> shift;; at = (at + 1) & (size - 1)) {
        if (slots[at] < first) [[likely]] {
          slots[at] = first + row;
          break;
        }
        const size_t earlier = slots[at] - first;
        if (keys[earlier] == key && same(earlier, row)) {
          repeated(earlier, row);
          repeats++;
          break;
        }
      }
    }
    return count - repeats;
  }

 private:
  std::vector<uint32_t> slots_;
  uint32_t used_ = 0;
};

}  // namespace vcdim::geometry
