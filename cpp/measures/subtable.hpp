// Some of a table's rows on some of its points, packed so that a search gets cheaper as it deepens.
#pragma once

#include "finite/set_system.hpp"
#include "search/selection.hpp"

namespace vcdim {

using Words = std::vector<uint64_t>;

constexpr uint32_t kNowhere = ~0u;

inline bool has_bit(const uint64_t* words, uint32_t at) { return words[at / 64] >> at % 64 & 1; }
inline void flip_bit(uint64_t* words, uint32_t at) { words[at / 64] ^= uint64_t{1} << at % 64; }

// A *place* is a position in `points`.
class Subtable {
 public:
  Points rows, points;

  const Cell& cell() const { return matrix_.cells[0]; }
  int32_t size() const { return rows.size(); }
  int32_t with_label(uint32_t place, bool label) const {
    return label ? cell().ones[place] : size() - cell().ones[place];
  }

  // At least one row, on the points at which any of them has a 1, ascending.
  void load(const Job& job, const SetSystem& system, Points chosen, size_t& allowance);

  // In two steps, since the rows alone may show that the rest is not needed.
  void take_rows(const Subtable& parent, const Selection& selection);
  void take_points(const Job& job, const Subtable& parent, const Selection& selection,
                   const Points& places, size_t& allowance);

 private:
  BitMatrix matrix_;
  std::vector<Move> moves_;
  Points place_of_;
};

// Lists of numbers below `bits`, each as a set of bits.
class BitSets {
 public:
  template <class ListAt>
  BitSets(const Job& job, uint32_t count, uint32_t bits, ListAt list_at) : words(words_for(bits)) {
    if (size_t{count} * words * 8 > job.bytes_per_thread) throw TooLarge();
    bits_.resize(size_t{count} * words);
    for (uint32_t i = 0; i < count; i++) {
      job.check();
      for (const uint32_t item : list_at(i)) flip_bit(bits_.data() + size_t{i} * words, item);
    }
  }

  const uint64_t* operator[](uint32_t i) const { return bits_.data() + size_t{i} * words; }

  const uint32_t words;

 private:
  Words bits_;
};

// A table both ways.
struct DenseTable {
  DenseTable(const Job& job, const SetSystem& system);

  // The row that a symmetry takes each row to.
  Points row_images(const Job& job, const Points& signed_images) const;

  // For each given column, the point that it equals or complements. kNowhere if it is constant.
  Points points_of_columns(const Job& job) const;

  const SetSystem& system;
  const BitSets by_row, by_point;
};

}  // namespace vcdim
