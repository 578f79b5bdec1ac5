// Random numbers that are the same on every system.
#pragma once

#include <cstddef>
#include <cstdint>

namespace vcdim {

inline uint64_t mixed(uint64_t word) {  // the finalizer of SplitMix64
  word = (word ^ word >> 30) * 0xbf58476d1ce4e5b9;
  word = (word ^ word >> 27) * 0x94d049bb133111eb;
  return word ^ word >> 31;
}

struct Random {
  uint64_t state;
  uint64_t next() { return mixed(state += 0x9e3779b97f4a7c15); }
  uint32_t below(size_t limit) { return (next() >> 32) * limit >> 32; }
  double share() { return ((next() >> 11) + 1) * 0x1p-53; }
};

}  // namespace vcdim
