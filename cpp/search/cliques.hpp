// Whether a graph of up to 64 vertices may hold a clique.
#pragma once

#include <cstdint>

namespace vcdim {

class CliqueTest {
 public:
  static constexpr uint32_t kMostVertices = 64;

  // `later` has each vertex's neighbors of higher number.
  explicit CliqueTest(const uint64_t* later) : later_(later) {}

  // False only if there is none. A graph that is hard to decide passes.
  bool passes(uint64_t among, uint32_t size) {
    if (size <= 1) return among != 0;
    for (uint32_t left = std::popcount(among); left >= size; left--) {
      const uint64_t next = later_[std::countr_zero(among)] & among;
      among &= among - 1;
      if (uint32_t(std::popcount(next)) + 1 >= size &&
          (steps_left_-- == 0 || passes(next, size - 1)))
        return true;
    }
    return false;
  }

 private:
  const uint64_t* later_;
  uint32_t steps_left_ = 256;
};

}  // namespace vcdim
