#include "ising/swaps.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "ising/products.hpp"
#include "portable/lanes.hpp"

namespace vcdim::ising {
namespace {

// Candidates that differ only in their lowest kLow entries are tested together, a bit each.
constexpr uint32_t kLow = 8, kLowMask = (1 << kLow) - 1;
struct Batch {
  using Words = Lanes<uint64_t, 4>;
  Words words{};

  bool has(uint32_t low) const { return words[low / 64] >> low % 64 & 1; }
  void add(uint32_t low) { words[low / 64] |= uint64_t{1} << low % 64; }
  bool any() const { return words[0] | words[1] | words[2] | words[3]; }
};

// For low entries x and a distance d: the low entries that differ from x in fewer than d places.
const auto& nearer_than() {
  static const auto table = [] {
    std::vector<std::array<Batch, kLow + 2>> near(1 << kLow);
    for (uint32_t x = 0; x <= kLowMask; x++)
      for (uint32_t y = 0; y <= kLowMask; y++)
        for (uint32_t d = std::popcount(x ^ y) + 1; d <= kLow + 1; d++) near[x][d].add(y);
    return near;
  }();
  return table;
}

// A counter for each candidate of a batch, one bit to a plane. It overflows past `most`.
class Counters {
 public:
  explicit Counters(uint64_t most)
      : planes_(std::bit_width(most)), start_((uint64_t{1} << planes_) - 1 - most) {
    for (uint32_t i = 0; i < planes_; i++) bits_[i].words = Batch::Words{} - (start_ >> i & 1);
  }

  // Adds one for these candidates, and leaves those that overflow.
  void add(Batch& carry) {
    for (uint32_t i = 0; i < planes_; i++) {
      bits_[i].words ^= carry.words;
      carry.words &= ~bits_[i].words;
    }
  }

  uint64_t operator[](uint32_t low) const {
    uint64_t count = 0;
    for (uint32_t i = 0; i < planes_; i++) count |= uint64_t{bits_[i].has(low)} << i;
    return count - start_;
  }

 private:
  uint32_t planes_;
  uint64_t start_;
  Batch bits_[Swaps::kMostSize];
};

// Visits the words of so many bits by their number of ones, up to `most`, until told to stop.
template <class Visit>
bool for_each_by_ones(uint32_t bits, uint32_t most, Visit visit) {
  if (!visit(0)) return false;
  for (uint32_t ones = 1; ones <= most; ones++)
    for (uint32_t word = (1u << ones) - 1; word >> bits == 0;) {
      if (!visit(word)) return false;
      const uint32_t raised = word + (word & -word);
      word = raised | (raised ^ word) >> (2 + std::countr_zero(word));
    }
  return true;
}

}  // namespace

// One of each pair of opposite weight vectors.
template <class Visit>
void Swaps::for_each_weights(const Job& job, Visit visit) const {
  const IsingKernels& kernels = kernels_for<IsingKernels>(job.instruction_set);
  const uint32_t size = patterns_.size(), low = std::min(inputs_ - 1, 10u);
  const uint32_t middle = (inputs_ - 1 + low) / 2;
  const Points columns = transposed(patterns_, inputs_);
  const ByPluses inner(all_products(columns, 0, low, size, no_products(size)));
  const auto early = all_products(columns, low, middle, size, no_products(size)),
             late = all_products(columns, middle, inputs_ - 1, size,
                                 column_times(columns[inputs_ - 1], -1, size));
  Points labelings(inner.products.size());
  for (uint32_t high = 0; high < late.size(); high++) {
    job.check();
    for (uint32_t next = 0; next < early.size(); next++) {
      const uint32_t outer = high << middle | next << low;
      const auto [first, end] = inner.range(inputs_, std::popcount(outer), tight_);
      kernels.list(late[high] + early[next], inner.products.data() + first, end - first,
                   labelings.data());
      for (size_t i = first; i < end; i++) visit(labelings[i - first], outer | inner.weights[i]);
    }
  }
}

Swaps::Swaps(const Job& job, uint32_t inputs, const Points& patterns, bool tight, size_t most_kept)
    : inputs_(inputs),
      all_labels_((1u << patterns.size()) - 1),
      patterns_(patterns),
      tight_(tight),
      most_kept_(most_kept) {
  if (all_labels_ + 32 * most_kept > job.bytes_per_thread) throw TooLarge();
  frequencies_.resize(all_labels_ / 2 + 1);
  for_each_weights(job,
                   [table = frequencies_.data(), all = all_labels_](uint32_t labels, uint32_t) {
                     uint8_t& count = table[std::min(labels, labels ^ all)];
                     count += count < 255;
                   });
  missing_ = std::count(frequencies_.begin(), frequencies_.end(), 0);
}

// Rare labelings come first, and so do those next to a missing one: the old pattern failed there,
// and patterns like it will too.
void Swaps::keep_rare_weights(const Job& job) {
  std::vector<bool> next_to_missing(size_t{all_labels_} + 1);
  for (uint32_t labels = 0; labels <= all_labels_; labels++)
    for (uint32_t bit = 1; bit <= all_labels_ && !frequency(labels); bit *= 2)
      next_to_missing[labels ^ bit] = true;
  const auto rank = [&](uint32_t labels) -> uint32_t {
    const uint32_t count = frequency(labels);
    return next_to_missing[labels] && count < 255 ? (count + 15) / 16 : count;
  };
  std::array<uint64_t, 256> weights_at{};
  for (uint32_t labels = 0; labels < frequencies_.size(); labels++)
    weights_at[rank(labels)] += frequencies_[labels];
  uint32_t last = 0;
  for (size_t kept = 0; last < 254 && (kept += weights_at[last + 1]) <= most_kept_;) last++;

  std::vector<uint64_t> chosen(all_labels_ / 64 + 1);
  for (uint32_t labels = 0; labels <= all_labels_; labels++)
    chosen[labels / 64] |= uint64_t{rank(labels) <= last} << labels % 64;
  kept_.clear();
  for_each_weights(job, [&, bits = chosen.data()](uint32_t labels, uint32_t weights) {
    if (bits[labels / 64] >> labels % 64 & 1) kept_.push_back({labels, weights});
  });
  is_kept_ = std::move(chosen);
}

// The labelings that no new pattern can give, since their cell has fewer than two weight vectors.
uint64_t Swaps::certainly_missing(uint32_t place) const {
  const uint32_t bit = 1u << place;
  uint64_t missing = 0;
  for (uint32_t labels = 0; labels <= all_labels_; labels++)
    if (!(labels & bit) && labels < (labels ^ all_labels_ ^ bit)) {
      const uint32_t size = frequency(labels) + frequency(labels | bit);
      missing += size < 2 ? 2 - size : 0;
    }

  return missing;
}

// The cells whose weights were all kept. The fewer entries those differ in, the fewer patterns
// split them.
Swaps::Cells Swaps::hardest_cells(uint32_t place) const {
  const uint32_t bit = 1u << place, all_weights = (1u << inputs_) - 1;
  Cells cells;
  std::vector<uint64_t> members;
  for (const auto [labels, weights] : kept_) {
    if (!(is_kept_[(labels ^ bit) / 64] >> (labels ^ bit) % 64 & 1)) continue;
    const uint64_t cell = labels & ~bit, mirror = (labels ^ all_labels_) & ~bit;
    members.push_back(cell < mirror ? cell << 32 | weights
                                    : mirror << 32 | (weights ^ all_weights));
  }
  std::sort(members.begin(), members.end());
  std::vector<std::array<uint32_t, 3>> order;  // spread, size, first member
  for (uint32_t first = 0, end; first < members.size(); first = end) {
    uint64_t differing = 0;
    for (end = first; end < members.size() && (members[end] ^ members[first]) >> 32 == 0; end++)
      differing |= members[end] ^ members[first];
    if (end - first > 1) order.push_back({uint32_t(std::popcount(differing)), end - first, first});
  }
  const auto key = [](const auto& cell) { return std::pair(cell[0] * cell[1], cell[2]); };
  std::sort(order.begin(), order.end(),
            [&](const auto& a, const auto& b) { return key(a) < key(b); });
  for (const auto [spread, size, first] : order) {
    cells.sizes.push_back(size);
    for (uint32_t i = 0; i < size; i++) cells.weights.push_back(members[first + i]);
  }
  return cells;
}

Swap Swaps::best(const Job& job, uint32_t place, uint64_t most_missing, const Points& avoided,
                 bool block_row, uint64_t budget) {
  Swap swap;
  swap.work = all_labels_;
  swap.tried_all = true;
  const uint64_t certain = certainly_missing(place);
  if (certain > most_missing) return swap;
  if (is_kept_.empty()) keep_rare_weights(job);
  const Cells cells = hardest_cells(place);
  swap.work += 64 * kept_.size();
  uint64_t most = std::min<uint64_t>(most_missing - certain, cells.sizes.size());

  const uint32_t all = (1u << inputs_) - 1, old = patterns_[place];
  Batch eligible[2];  // by the parity of the high entries
  for (uint32_t low = 0; low <= (kLowMask & all >> block_row); low++)
    for (uint32_t parity = 0; parity < 2; parity++)
      if (!block_row || (std::popcount(low) + parity) % 2) eligible[parity].add(low);

  const auto* near = nearer_than().data();
  const auto try_batch = [&](uint32_t change) {
    job.check();
    const uint32_t high = old >> kLow ^ change;
    Batch alive = eligible[std::popcount(high) % 2];
    Counters unsplit(most);
    const uint32_t* weights = cells.weights.data();
    for (const uint32_t size : cells.sizes) {
      Batch some, every = alive;
      for (const uint32_t* end = weights + size; weights != end; weights++) {
        const int room = int(inputs_ / 2 + 1) - std::popcount(*weights >> kLow ^ high);
        const Batch& positive = near[*weights & kLowMask][std::clamp<int>(room, 0, kLow + 1)];
        some.words |= positive.words;
        every.words &= positive.words;
      }
      Batch failing{(every.words | ~some.words) & alive.words};
      unsplit.add(failing);
      alive.words &= ~failing.words;
      if (!alive.any()) break;
    }
    swap.work += 16 + 4 * (weights - cells.weights.data());
    for (uint32_t low = 0; alive.any() && low <= kLowMask; low++) {
      const uint32_t pattern = high << kLow | low;
      const auto is_it = [&](uint32_t other) {
        return other == pattern || (other ^ all) == pattern;
      };
      if (!alive.has(low) || unsplit[low] > most ||
          std::any_of(avoided.begin(), avoided.end(), is_it))
        continue;
      swap.pattern = pattern;
      swap.least_missing = certain + unsplit[low];
      if (unsplit[low] == 0) return false;
      most = unsplit[low] - 1;
    }
    swap.tried_all = swap.work < budget;
    return swap.tried_all;
  };
  // A pattern and its negative are as good, so half of the changes are enough. A block's row keeps
  // its highest entry instead.
  const uint32_t high_bits = std::max(inputs_ - block_row, kLow) - kLow;
  for_each_by_ones(high_bits, block_row ? high_bits : high_bits / 2, try_batch);
  return swap;
}

}  // namespace vcdim::ising
