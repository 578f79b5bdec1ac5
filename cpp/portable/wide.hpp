// Wide is an unsigned integer of 128 bits. It wraps around like any other.
#pragma once

#include <cstdint>

#include "portable/compiler.hpp"

namespace vcdim {

#if defined(VCDIM_GNU_EXTENSIONS) && defined(__SIZEOF_INT128__)

using Wide = unsigned __int128;

inline uint64_t high_word(Wide value) { return value >> 64; }

#else

class Wide {
 public:
  Wide(uint64_t low = 0, uint64_t high = 0) : low_(low), high_(high) {}
  explicit operator uint64_t() const { return low_; }

  friend Wide operator+(Wide a, Wide b) {
    const uint64_t low = a.low_ + b.low_;
    return {low, a.high_ + b.high_ + (low < a.low_)};
  }

  friend Wide operator*(Wide a, uint64_t b) {
    const uint64_t a0 = uint32_t(a.low_), a1 = a.low_ >> 32, b0 = uint32_t(b), b1 = b >> 32;
    const uint64_t middle = a1 * b0 + (a0 * b0 >> 32), other = a0 * b1 + uint32_t(middle);
    return {a.low_ * b, a1 * b1 + (middle >> 32) + (other >> 32) + a.high_ * b};
  }

  Wide& operator+=(Wide other) { return *this = *this + other; }
  Wide& operator*=(uint64_t other) { return *this = *this * other; }

  friend uint64_t high_word(Wide value) { return value.high_; }

 private:
  uint64_t low_, high_;
};

#endif

}  // namespace vcdim
