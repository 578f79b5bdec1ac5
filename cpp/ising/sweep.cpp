#include "ising/sweep.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <map>
#include <numeric>

#include "ising/products.hpp"
#include "portable/compiler.hpp"

namespace vcdim::ising {
namespace {

constexpr size_t kMostParts = 1 << 14;

constexpr auto kBinomials = [] {
  std::array<std::array<uint64_t, kMostInputs + 1>, kMostInputs + 1> rows{{{1}}};
  for (uint32_t n = 1; n <= kMostInputs; n++)
    for (uint32_t k = 0; k <= n; k++) rows[n][k] = rows[n - 1][k] + (k ? rows[n - 1][k - 1] : 0);
  return rows;
}();

}  // namespace

Sweep::Sweep(std::vector<Columns> columns, uint32_t patterns, uint32_t inner, uint32_t middle,
             uint32_t keys)
    : columns_(std::move(columns)),
      patterns_(patterns),
      keys_(keys),
      first_outer_(inner + middle),
      middle_(all_parts(inner, inner + middle)) {
  const Parts parts = all_parts(0, inner);
  inner_parts_ = parts.products.size();
  std::map<uint64_t, Parts> levels;
  for (uint32_t number = 0; number < inner_parts_; number++) {
    uint64_t on_keys = 0;
    for (uint32_t p = patterns - keys; p < patterns; p++)
      on_keys = on_keys << 8 | parts.products[number].lane[p];
    Parts& level = levels[on_keys];
    level.products.push_back(parts.products[number]);
    level.ways.push_back(parts.ways[number]);
    level.numbers.push_back(number);
  }
  for (auto& [on_keys, level] : levels) levels_.push_back(std::move(level));
  for (size_t i = first_outer_; i < columns_.size(); i++) blocks_ *= columns_[i].copies + 1;
}

// Returns how many weight vectors have these digits.
uint64_t Sweep::add_digits(size_t first, size_t end, uint64_t number, Products& products) const {
  uint64_t ways = 1;
  for (size_t i = first; i < end; i++) {
    const auto [entries, copies] = columns_[i];
    const uint32_t pluses = number % (copies + 1);
    number /= copies + 1;
    products = products + column_times(entries, int(2 * pluses) - int(copies), patterns_);
    if (copies > 1) ways *= kBinomials[copies][pluses];
  }
  return ways;
}

Sweep::Parts Sweep::all_parts(size_t first, size_t end) const {
  Parts parts{{no_products(patterns_)}, {1}, {}};
  for (size_t i = first; i < end; i++) {
    if (parts.ways.size() * (columns_[i].copies + 1) > kMostParts)
      throw std::invalid_argument("too many inner or middle columns");
    Parts longer;
    for (uint32_t pluses = 0; pluses <= columns_[i].copies; pluses++) {
      Products step{};
      const uint64_t ways = add_digits(i, i + 1, pluses, step);
      for (size_t j = 0; j < parts.ways.size(); j++) {
        longer.products.push_back(parts.products[j] + step);
        longer.ways.push_back(parts.ways[j] * ways);
      }
    }
    parts = std::move(longer);
  }
  return parts;
}

// Stops when `visit` returns true.
template <class Visit>
void Sweep::each_batch(const Job& job, uint64_t first, uint64_t end, Visit visit) const {
  const size_t size = middle_.products.size();
  const uint32_t slices = 1u << (keys_ - 1), shift = patterns_ - keys_;
  std::vector<Products> outer(size);
  std::vector<uint32_t> labelings(size);
  // Each slice has room for all, so that sorting takes one pass. The odd stride spreads the slices
  // over the cache. The upper half, where the last label is +, is filled and ignored.
  const size_t stride = size + 33;
  std::vector<uint16_t> order(2 * slices * stride);
  std::vector<uint16_t*> tails(2 * slices);
  for (uint64_t block = first; block < std::min(end, blocks_); block++) {
    Products step{};
    const uint64_t ways = add_digits(first_outer_, columns_.size(), block, step);
    for (size_t i = 0; i < size; i++) outer[i] = middle_.products[i] + step;
    for (const Parts& level : levels_) {
      job.check();
      kernels_for<IsingKernels>(job.instruction_set)
          .list(level.products[0], outer.data(), size, labelings.data());
      for (uint32_t slice = 0; slice < 2 * slices; slice++) tails[slice] = &order[slice * stride];
      VCDIM_UNROLL(4)
      for (size_t i = 0; i < size; i++) *tails[labelings[i] >> shift]++ = i;
      for (uint32_t slice = 0; slice < slices; slice++)
        if (visit(Batch{block, ways, outer.data(), {&order[slice * stride], tails[slice]}, level}))
          return;
    }
  }
}

uint64_t Sweep::mark(const Job& job, uint64_t first, uint64_t end, uint64_t* table) const {
  uint64_t fresh = 0;
  each_batch(job, first, end, [&](const Batch& batch) {
    const auto& inner = batch.level.products;
    fresh += kernels_for<IsingKernels>(job.instruction_set)
                 .mark_shared(batch.outer, batch.order.data(), batch.order.size(), inner.data(),
                              inner.size(), table);
    return false;
  });
  return fresh;
}

template <class Counter>
void Sweep::tally(const Job& job, uint64_t first, uint64_t end, Counter* frequencies) const {
  std::vector<uint32_t> labelings(inner_parts_);
  each_batch(job, first, end, [&](const Batch& batch) {
    const size_t count = batch.level.ways.size();
    const uint64_t* inner_ways = batch.level.ways.data();
    for (const uint16_t middle : batch.order) {
      kernels_for<IsingKernels>(job.instruction_set)
          .list(batch.outer[middle], batch.level.products.data(), count, labelings.data());
      const uint64_t ways = batch.ways * middle_.ways[middle];
      for (size_t i = 0; i < count; i++) {
        Counter& frequency = frequencies[labelings[i]];
        frequency = std::min<uint64_t>(frequency + ways * inner_ways[i],
                                       std::numeric_limits<Counter>::max());
      }
    }
    return false;
  });
}

template void Sweep::tally(const Job&, uint64_t, uint64_t, uint16_t*) const;
template void Sweep::tally(const Job&, uint64_t, uint64_t, uint64_t*) const;

std::optional<uint64_t> Sweep::find(const Job& job, uint64_t first, uint64_t end,
                                    uint32_t wanted) const {
  std::optional<uint64_t> found;
  std::vector<uint32_t> labelings(inner_parts_);
  each_batch(job, first, end, [&](const Batch& batch) {
    const size_t count = batch.level.ways.size();
    for (const uint16_t middle : batch.order) {
      kernels_for<IsingKernels>(job.instruction_set)
          .list(batch.outer[middle], batch.level.products.data(), count, labelings.data());
      if ((labelings[0] ^ wanted) >> (patterns_ - keys_)) return false;  // another slice
      const size_t i =
          std::find(labelings.data(), labelings.data() + count, wanted) - &labelings[0];
      if (i < count) {
        found =
            (batch.block * middle_.ways.size() + middle) * inner_parts_ + batch.level.numbers[i];
        return true;
      }
    }
    return false;
  });
  return found;
}

}  // namespace vcdim::ising
