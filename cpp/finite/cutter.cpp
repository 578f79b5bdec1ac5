#include "finite/cutter.hpp"

namespace vcdim {

void Cutter::fill(List rows, uint32_t end, const Points& points, const Cell& cell) {
  for (uint32_t word = 0; word < cell.words; word++) {
    job_.check();
    for (const uint32_t point : points) words_[point] = 0;
    uint64_t bit = 1;
    for (const uint32_t row :
         rows.subspan(64 * word, std::min<size_t>(64, rows.size() - 64 * word))) {
      for (const uint32_t point : system_.points_of(row)) {
        if (point >= end) break;
        words_[point] |= bit;
      }
      bit <<= 1;
    }
    for (uint32_t i = 0; i < points.size(); i++) {
      cell.bits[first_word(i, cell.words) + size_t{word} * kLanes] = words_[points[i]];
      cell.ones[i] += std::popcount(words_[points[i]]);
    }
  }
}

uint64_t Cutter::inside_cost(uint32_t root) const {
  uint64_t steps = 0;
  for (const uint32_t row : system_.rows_of(root)) steps += system_.points_of(row).size() / 2 + 1;
  return steps;
}

void Cutter::fill_inside(uint32_t root, uint32_t end, const Points& partners, const Cell& cell) {
  if (!by_bits_) return fill(system_.rows_of(root), end, partners, cell);
  std::vector<Move> moves;
  for (uint32_t i = 0; i < partners.size(); i++) moves.push_back({partners[i], i});
  inside_.copy(job_, system_.heavy_table(), cell, moves);
}

Cutter::Rows Cutter::rows_that_differ(uint32_t root, const Points& points) {
  classes_.refine(system_.rows_of(root));
  for (const uint32_t point : points) {
    job_.check();
    classes_.refine(system_.rows_of(point));
  }
  const bool has_empty_row = classes_.touched() < system_.rows();
  return {classes_.take_leaders(), has_empty_row};
}

void Cutter::fill_both(uint32_t root, const Rows& rows, const Points& points,
                       const std::vector<Move>& alive, BitMatrix& table) {
  // A place's low bit says which cell the row is in.
  int32_t sizes[2] = {0, 0};
  for (const uint32_t row : rows.listed) place_[row] = 0;
  for (const uint32_t row : system_.rows_of(root))
    if (place_[row] == 0) place_[row] = 2 * sizes[1]++ + 1;
  for (const uint32_t row : rows.listed)
    if (place_[row] == 0) place_[row] = 2 * sizes[0]++;
  const Cell cells[2] = {table.add_empty(sizes[0] + rows.has_empty_row), table.add_empty(sizes[1])};
  for (const auto [_, i] : alive) {
    job_.check();
    for (const uint32_t row : system_.rows_of(points[i]))
      if (const uint32_t place = place_[row]; place != RowClasses::kNone)
        set_bit(cells[place & 1], i, place / 2);
  }
  for (const uint32_t row : rows.listed) place_[row] = RowClasses::kNone;
}

}  // namespace vcdim
