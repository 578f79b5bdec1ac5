#include "measures/subtable.hpp"

namespace vcdim {
namespace {

BitRows as_bits(const Job& job, const SetSystem& system) {
  if (size_t{system.rows()} * words_for(system.points()) * 8 > job.bytes_per_thread)
    throw TooLarge();
  BitRows bits(system.rows(), system.points());
  for (uint32_t row = 0; row < system.rows(); row++) {
    job.check();
    for (const uint32_t point : system.points_of(row)) bits.set(row, point);
  }
  return bits;
}

}  // namespace

void Subtable::load(Cutter& cutter, size_t& allowance) {
  matrix_.reset(points.size(), 1, rows.size(), allowance);
  const uint32_t end = points.empty() ? 0 : points.back() + 1;
  cutter.fill(rows, end, points, matrix_.add_empty(rows.size()));
}

void Subtable::load_whole(const Job& job, const SetSystem& system, Points chosen,
                          size_t& allowance) {
  Cutter cutter(job, system);
  rows = std::move(chosen);
  points.clear();
  cutter.count(rows, system.points(), [&](uint32_t point, uint32_t) { points.push_back(point); });
  std::sort(points.begin(), points.end());
  load(cutter, allowance);
}

void Subtable::take_rows(const Subtable& parent, const Selection& selection) {
  rows.clear();
  for (uint32_t word = 0; word < selection.mask.size(); word++)
    for_each_bit(selection.mask[word], 64 * word,
                 [&](uint32_t at) { rows.push_back(parent.rows[at]); });
}

void Subtable::take_points(const Job& job, const Subtable& parent, const Selection& selection,
                           const Points& places, size_t& allowance) {
  points.resize(places.size());
  moves_.resize(places.size());
  for (uint32_t at = 0; at < places.size(); at++) {
    points[at] = parent.points[places[at]];
    moves_[at] = {places[at], at};
  }
  matrix_.reset(points.size(), 1, rows.size(), allowance);
  selection.copy(job, parent.cell(), matrix_.add(rows.size()), moves_);
}

DenseTable::DenseTable(const Job& job, const SetSystem& system)
    : system(system), by_row(as_bits(job, system)), by_point(by_row.transposed()) {}

}  // namespace vcdim
