// Packs the masked bits of a word into its low end, for processors with no instruction for that.
#pragma once

#include <cstdint>

namespace vcdim {
namespace {

struct ByNibbles {
  static uint64_t compress(uint64_t word, uint64_t mask) {
    uint64_t packed = 0;
    for (uint32_t filled = 0; mask; filled += kPopcount[mask & 0xf], word >>= 4, mask >>= 4)
      packed |= uint64_t{kNibbles.packed[mask & 0xf][word & 0xf]} << filled;
    return packed;
  }

  struct NibbleTable {
    uint8_t packed[16][16] = {};
    constexpr NibbleTable() {
      for (int mask = 0; mask < 16; mask++)
        for (int nibble = 0; nibble < 16; nibble++)
          for (int bit = 3; bit >= 0; bit--)
            if (mask >> bit & 1)
              packed[mask][nibble] = packed[mask][nibble] << 1 | (nibble >> bit & 1);
    }
  };
  static const NibbleTable kNibbles;
  static constexpr uint8_t kPopcount[16] = {0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4};
};
constexpr ByNibbles::NibbleTable ByNibbles::kNibbles{};

}  // namespace
}  // namespace vcdim
