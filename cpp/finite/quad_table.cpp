#include "finite/quad_table.hpp"

#include <numeric>

namespace vcdim {

using symmetry::Group;

CellMasks::CellMasks(const BitRows& by_point, List points, bool first_label_one)
    : masks(1u << (points.size() - first_label_one), by_point.columns()), by_point_(by_point) {
  for (uint32_t cell = 0; cell < masks.rows(); cell++) {
    masks.complement(cell);
    const uint32_t labels = first_label_one ? 2 * cell + 1 : cell;
    for (uint32_t at = 0; at < points.size(); at++)
      for (uint32_t word = 0; word < masks.words(); word++)
        masks[cell][word] &= by_point[points[at]][word] ^ ((labels >> at & 1) - uint64_t{1});
    sizes.push_back(masks.ones(cell));
  }
}

uint32_t CellMasks::smallest_half(uint32_t point) const {
  uint32_t smallest = UINT32_MAX;
  for (uint32_t cell = 0; cell < masks.rows(); cell++) {
    uint32_t ones = 0;
    for (uint32_t word = 0; word < masks.words(); word++)
      ones += std::popcount(masks[cell][word] & by_point_[point][word]);
    smallest = std::min({smallest, ones, sizes[cell] - ones});
  }
  return smallest;
}

QuadTable::QuadTable(const Job& job, const SetSystem& system, const TableGroup& table_group,
                     size_t most_triples)
    : system(system),
      group(table_group.ascending),
      everything_(system.points()),
      single_of_(system.points()) {
  const uint32_t points = system.points();
  std::iota(everything_.begin(), everything_.end(), 0);
  for (const uint32_t first : everything_) {
    if (group.leader(first) != first) continue;
    single_of_[first] = singles_.size();
    Single& single = singles_.emplace_back(Single{stabilizer(group, first), Points(points)});
    for (const uint32_t second : everything_) {
      if (single.group.leader(second) != second) continue;
      job.check();
      single.pair_of[second] = pairs_.size();
      Pair& pair = pairs_.emplace_back(
          Pair{first, second, stabilizer(single.group, second), Points(points)});
      if (triples_.size() + pair.group.orbits() > most_triples) throw TooLarge();
      for (const uint32_t third : everything_)
        if (pair.group.leader(third) == third) {
          pair.triple_of[third] = triples_.size();
          triples_.emplace_back();
        }
    }
  }

  size_t allowance = job.bytes_per_thread;
  matrix_.reset(points, 1, system.rows(), allowance);
  cell = matrix_.add_empty(system.rows());
  by_point = BitRows(points, system.rows());
  Permutation complementing(points);
  for (const uint32_t point : everything_) {
    job.check();
    for (const uint32_t row : system.rows_of(point)) by_point.set(point, row);
    for (uint32_t word = 0; word < cell.words; word++)
      cell.bits[first_word(point, cell.words) + size_t{word} * kLanes] = by_point[point][word];
    complementing[point] = 2 * point + 1;
  }
  has_mirror = !row_without_image(job, system, complementing);
}

Group QuadTable::stabilizer(const Group& parent, uint32_t leader) const {
  Points place(everything_.size(), Group::kOutside);
  return parent.stabilizer(leader, everything_, place);
}

const QuadTable::Pair& QuadTable::move_to_pair(uint32_t first, uint32_t second,
                                               Points& points) const {
  group.move_to_leader(first, {&second, 1});
  group.move_to_leader(first, points);
  const Single& single = singles_[single_of_[group.leader(first)]];
  single.group.move_to_leader(second, points);
  return pairs_[single.pair_of[single.group.leader(second)]];
}

const Points& QuadTable::tightness(const Pair& pair, uint32_t third) const {
  Triple& triple = triples_[pair.triple_of[third]];
  std::call_once(triple.is_known, [&] {
    const Group fixing = stabilizer(pair.group, third);
    const CellMasks cells(by_point, Points{pair.first, pair.second, third}, has_mirror);
    triple.tightness.resize(everything_.size());
    for (const uint32_t point : everything_)
      triple.tightness[point] = fixing.leader(point) == point
                                    ? cells.smallest_half(point)
                                    : triple.tightness[fixing.leader(point)];
  });
  return triple.tightness;
}

}  // namespace vcdim
