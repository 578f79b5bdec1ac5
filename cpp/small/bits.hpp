// A set of numbers below 64 times `Words`, held by value.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <iterator>

namespace vcdim {

using Word = uint64_t;

constexpr Word low_bits(uint32_t count) { return count ? ~Word{0} >> (64 - count) : 0; }

template <uint32_t Words>
struct Bits {
  static constexpr uint32_t kMost = 64 * Words;

  std::array<Word, Words> words;

  static Bits below(uint32_t count) {
    Bits set;
    for (uint32_t i = 0; i < Words; i++)
      set.words[i] = count >= 64 * (i + 1) ? ~Word{0} : count > 64 * i ? low_bits(count % 64) : 0;
    return set;
  }

  static Bits only(uint32_t at) {
    Bits set{};
    set.add(at);
    return set;
  }

  // It takes a condition, since no processor could predict a branch on one.
  void add(uint32_t at, bool if_so = true) { word_of(at) |= Word{if_so} << at % 64; }
  void flip(uint32_t at) { word_of(at) ^= Word{1} << at % 64; }
  bool has(uint32_t at) const { return words[at / 64 % Words] >> at % 64 & 1; }

  int size() const {
    int count = 0;
    for (const Word word : words) count += std::popcount(word);
    return count;
  }

  explicit operator bool() const {
    Word any = 0;
    for (const Word word : words) any |= word;
    return any;
  }

  // Removes the least element of a set that has one.
  uint32_t take_first() {
    uint32_t i = 0;
    while (i + 1 < Words && !words[i]) i++;
    const uint32_t first = 64 * i + std::countr_zero(words[i]);
    words[i] &= words[i] - 1;
    return first;
  }

  Bits complemented(bool if_so) const {
    Bits set;
    for (uint32_t i = 0; i < Words; i++) set.words[i] = words[i] ^ (0 - Word{if_so});
    return set;
  }

  Bits operator~() const { return complemented(true); }
  bool operator==(const Bits& other) const { return !(*this ^ other); }

#define VCDIM_BY_WORD(op)                                              \
  friend Bits operator op(Bits a, const Bits& b) {                     \
    for (uint32_t i = 0; i < Words; i++) a.words[i] op## = b.words[i]; \
    return a;                                                          \
  }
  VCDIM_BY_WORD(&)
  VCDIM_BY_WORD(|)
  VCDIM_BY_WORD(^)
#undef VCDIM_BY_WORD

  // A loop goes over the elements that the set had at its start, ascending.
  struct Cursor {
    std::array<Word, Words> words;
    uint32_t index = 0;

    bool operator!=(std::default_sentinel_t) {
      while (index + 1 < Words && !word()) index++;
      return word();
    }
    uint32_t operator*() { return 64 * index + std::countr_zero(word()); }
    void operator++() { word() &= word() - 1; }
    Word& word() { return words[index % Words]; }
  };
  Cursor begin() const { return {words}; }
  std::default_sentinel_t end() const { return {}; }

 private:
  Word& word_of(uint32_t at) { return words[at / 64 % Words]; }
};

}  // namespace vcdim
