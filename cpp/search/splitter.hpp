// Cuts cells in two by one point's labels, and copies the halves out, smallest first.
#pragma once

#include <bit>
#include <numeric>

#include "search/bit_matrix.hpp"
#include "search/walk.hpp"

namespace vcdim {

class Splitter {
 public:
  Splitter(const Job& job, Walk& walk, size_t& allowance)
      : job_(job), walk_(walk), allowance_(allowance) {}

  // `labels` holds the point's labels, cell by cell, and must outlive the calls to copy_next.
  void start(const std::vector<Cell>& labels, uint32_t point) {
    labels_ = &labels;
    point_ = point;
    done_ = untaken_ = 0;
    // Half 2i + 1 holds the classifiers of cell i that label the point 1.
    order_.resize(2 * labels.size());
    for (size_t i = 0; i < labels.size(); i++) {
      const uint64_t ones = labels[i].ones[point];
      order_[2 * i] = (labels[i].size - ones) << 32 | 2 * i;
      order_[2 * i + 1] = ones << 32 | (2 * i + 1);
    }
  }

  // Leaves out the halves with more than `rows` rows and more than `factor` times the smallest's.
  size_t keep_small(uint64_t rows, uint64_t factor) {
    rows = std::max(rows, factor * (*std::min_element(order_.begin(), order_.end()) >> 32));
    size_t kept = 0;
    for (const uint64_t key : order_) {
      order_[kept] = key;
      kept += key >> 32 <= rows;
    }
    order_.resize(kept);
    return kept;
  }

  // Adds the next half of `cells` to `table`, with the points that `moves` lists.
  Cell copy_next(const std::vector<Cell>& cells, BitMatrix& table, const std::vector<Move>& moves) {
    assert(done_ < order_.size());
    if (done_ == 0 && order_.size() > kMostScanned) sort_roughly();
    const uint64_t key = order_.size() > kMostScanned ? order_[done_] : next_by_scan();
    done_++;
    const uint32_t index = uint32_t(key) / 2;
    const Cell& labels = (*labels_)[index];
    const uint64_t flip = key & 1 ? 0 : ~uint64_t{0};
    const uint64_t last_word = ~uint64_t{0} >> (63 - (labels.size + 63) % 64);
    const Cell half = table.add(key >> 32);
    copy(cells[index], half, moves, [&](uint32_t word) {
      return (word_of(labels, point_, word) ^ flip) &
             (word + 1 == labels.words ? last_word : ~uint64_t{0});
    });
    return half;
  }

  // Copies the rows in mask(0), mask(1), ... Words without such a row are never read.
  template <class Mask>
  void copy(const Cell& source, const Cell& target, const std::vector<Move>& moves, Mask mask) {
    Gather* const plan = plan_.reserve(source.words + 1, allowance_);
    size_t steps = 0;
    uint32_t filled = 0;
    for (uint32_t word = 0; word < source.words; word++) {
      const uint64_t rows = mask(word);
      const uint32_t taken = std::popcount(rows), shift = filled % 64;
      plan[steps] = {rows, word * kLanes, filled / 64 * kLanes, shift, shift + taken >= 64};
      steps += rows != 0;
      filled += taken;
    }
    assert(int32_t(filled) == target.size);
    walk_.charge(moves.size() * (steps + 1) / 2);
    // In slices, to notice a stop while copying a huge cell.
    const size_t slice = steps < 64 ? size_t{1} << 16 : (size_t{1} << 22) / steps + 1;
    for (size_t at = 0; at < moves.size(); at += slice) {
      job_.check();
      job_.kernels->extract(source, target, plan, steps, &moves[at],
                            std::min(slice, moves.size() - at));
    }
    assert(moves.empty() || is_counted(target, moves.back().target));
  }

 private:
  // Most nodes need only their first few halves, so a short list is scanned rather than sorted.
  static constexpr size_t kMostScanned = 64;

  // The keys that were taken wrap round to the top. So the loop has no store and no branch, which
  // would be mispredicted at each new least key.
  uint64_t next_by_scan() {
    uint64_t least = UINT64_MAX;
    for (const uint64_t key : order_) least = std::min(least, key - untaken_);
    untaken_ += least + 1;
    return untaken_ - 1;
  }

  // A counting sort, which tells sizes apart only near the smallest.
  void sort_roughly() {
    constexpr uint64_t kBuckets = 64;
    const uint64_t least = *std::min_element(order_.begin(), order_.end()) >> 32;
    const int shift = std::bit_width(least >> 5);
    const auto bucket = [&](uint64_t key) {
      return std::min(((key >> 32) - least) >> shift, kBuckets - 1);
    };
    uint32_t starts[kBuckets + 1] = {};
    for (const uint64_t key : order_) starts[bucket(key) + 1]++;
    std::partial_sum(starts, starts + kBuckets, starts);
    sorted_.resize(order_.size());
    for (const uint64_t key : order_) sorted_[starts[bucket(key)]++] = key;
    order_.swap(sorted_);
  }

  const Job& job_;
  Walk& walk_;
  size_t& allowance_;
  const std::vector<Cell>* labels_ = nullptr;
  uint32_t point_ = 0;
  std::vector<uint64_t> order_, sorted_;  // size << 32 | half
  size_t done_ = 0;
  uint64_t untaken_ = 0;  // all keys below this one were taken by a scan
  Scratch<Gather> plan_;
};

}  // namespace vcdim
