// The flats just above a given one. A flat is all the normals that lie in some subspace, and those
// above it are the directions that the others have modulo that subspace.
#pragma once

#include <map>
#include <numeric>
#include <utility>

#include "geometry/chambers.hpp"

namespace vcdim::geometry {

struct Flat {
  Points basis, members;
};

// How many chains of flats gain `first` members, and then `second`, which is 0 for one step alone.
struct Chains {
  uint32_t first, second;
  uint64_t count;
};

template <class Arithmetic>
class Flats {
  using Level = Normals<typename Arithmetic::Number>;

 public:
  Flats(const Job& job, Arithmetic arithmetic, const Level& top)
      : job_(job), arithmetic_(std::move(arithmetic)), top_(top), keys_(top.count) {
    const size_t d = top.dimension;
    if (4.0 * top.count * top.lanes * d * d > job.bytes_per_thread) throw std::bad_alloc();
    for (size_t dimension = 0; dimension <= d; dimension++)
      levels_.emplace_back(dimension < 3 ? 0 : top.count, dimension, top.lanes);
  }

  // For each flat of one rank more, the members that it gains.
  std::vector<Points> covers(const Flat& flat) {
    Level& level = modulo(flat);
    arithmetic_.keys(level, keys_.data());
    std::vector<Points> gains;
    for (size_t row = 0; row < level.count; row++) gains.push_back({rows_[row]});
    set_.distinct(
        keys_.data(), level.count,
        [&](size_t a, size_t b) { return arithmetic_.parallel(level, a, b); },
        [&](size_t earlier, size_t row) {
          gains[earlier].push_back(rows_[row]);
          gains[row].clear();
        });
    for (size_t row = level.count; row--;)
      if (gains[row].empty()) {
        swap_rows(level, row, --level.count);
        gains[row].swap(gains[level.count]);
      }
    gains.resize(level.count);
    return gains;
  }

  // The chains of one and two steps from a flat whose rank is three short of the whole.
  std::vector<Chains> chains(const Flat& flat) {
    Points sizes, on_line;
    for (const Points& gain : covers(flat)) sizes.push_back(gain.size());
    Level& level = levels_[3];
    const size_t last = level.count - 1;
    std::map<uint32_t, std::vector<uint64_t>> counts;
    for (size_t row = 0; row <= last; row++) {
      job_.check();
      swap_rows(level, row, last);
      on_line = sizes;
      std::swap(on_line[row], on_line[last]);
      arithmetic_.lines(level, last, keys_.data(), set_, [&](size_t earlier, size_t other) {
        on_line[earlier] += std::exchange(on_line[other], 0);
      });
      swap_rows(level, row, last);
      std::vector<uint64_t>& by_second = counts[sizes[row]];
      by_second.resize(top_.count);
      const uint64_t alone = by_second[0] + 1;
      for (size_t other = 0; other < last; other++) by_second[on_line[other]]++;
      by_second[0] = alone;
    }
    std::vector<Chains> found;
    for (const auto& [first, by_second] : counts)
      for (uint32_t second = 0; second < by_second.size(); second++)
        if (by_second[second]) found.push_back({first, second, by_second[second]});
    return found;
  }

 private:
  // The normals outside the flat, within the hyperplanes of its basis.
  Level& modulo(const Flat& flat) {
    job_.check();
    rows_.resize(top_.count);
    std::iota(rows_.begin(), rows_.end(), 0);
    for (const uint32_t member : flat.members) rows_[member] = ~0u;
    std::erase(rows_, ~0u);
    rows_.insert(rows_.end(), flat.basis.begin(), flat.basis.end());
    Level* level = &levels_.back();
    level->count = rows_.size();
    for (size_t at = 0; at < top_.numbers.size(); at += top_.room)
      for (size_t row = 0; row < rows_.size(); row++)
        level->numbers[at + row] = top_.numbers[at + rows_[row]];
    for (size_t done = 0; done < flat.basis.size(); done++, level--) {
      level[-1].count = level->count - 1;
      arithmetic_.restrict_to(*level, level->count - 1, level[-1]);
    }
    return *level;
  }

  static void swap_rows(Level& level, size_t a, size_t b) {
    for (size_t at = 0; at < level.numbers.size(); at += level.room)
      std::swap(level.numbers[at + a], level.numbers[at + b]);
  }

  const Job& job_;
  Arithmetic arithmetic_;
  const Level& top_;
  std::vector<Level> levels_;  // by dimension
  Points rows_;
  std::vector<uint64_t> keys_;
  KeySet set_;
};

}  // namespace vcdim::geometry
