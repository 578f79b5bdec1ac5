#include "measures/hitting_sets.hpp"

#include <functional>
#include <numeric>

#include "measures/subtable.hpp"

namespace vcdim {
namespace {

constexpr uint32_t kDeepest = 1000;  // which a thread's stack holds

// The sets that hold no other, or else those that lie in no other. One of equal sets is kept.
Points undominated(const Job& job, const BitRows& sets, const BitRows& holders, bool keep_small) {
  Words kept(holders.words(), ~uint64_t{0}), above;
  Points items, places;
  kept.back() = last_word(sets.rows());
  for (uint32_t set = 0; set < sets.rows(); set++) {
    if (job.check(); !has_bit(kept.data(), set)) continue;
    flip_bit((above = kept).data(), set);
    items.clear();
    sets.append_ones(set, items);
    uint64_t any = 1;
    for (size_t at = 0; at < items.size() && std::exchange(any, 0); at++)
      for (uint32_t word = 0; word < above.size(); word++)
        any |= above[word] &= holders[items[at]][word];
    if (keep_small)
      for (uint32_t word = 0; word < above.size(); word++) kept[word] &= ~above[word];
    else if (std::any_of(above.begin(), above.end(), std::identity()))
      flip_bit(kept.data(), set);
  }
  for (uint32_t word = 0; word < kept.size(); word++)
    for_each_bit(kept[word], 64 * word, [&](uint32_t set) { places.push_back(set); });
  return places;
}

uint32_t busiest(const BitRows& by_item) {
  std::pair<uint32_t, uint32_t> best{0, 0};
  for (uint32_t item = 0; item < by_item.rows(); item++)
    if (const uint32_t ones = by_item.ones(item); ones > best.first) best = {ones, item};
  return best.second;
}

// No set is empty.
struct Problem {
  BitRows sets;
  Points items;  // the names of the columns

  void keep_items(const BitRows& by_item, Points places) {
    sets = by_item.taken(places).transposed();
    for (uint32_t& place : places) place = items[place];
    items = std::move(places);
  }

  // Drops the sets that are met whenever another is, and the items that another can stand in for.
  void reduce(const Job& job) {
    for (uint32_t before = 0; sets.rows() && std::exchange(before, sets.rows()) != sets.rows();) {
      const BitRows by_item = sets.transposed();
      keep_items(by_item, undominated(job, by_item, sets, false));
      sets = sets.taken(undominated(job, sets, sets.transposed(), true));
    }
  }

  Problem after_taking(const BitRows& by_item, uint32_t item) const {
    Points unmet = up_to(sets.rows());
    std::erase_if(unmet, [&](uint32_t set) { return has_bit(by_item[item], set); });
    return {sets.taken(unmet), items};
  }

  // The problems that share no item.
  std::vector<Problem> parts() const {
    const Lists items_of = sets.as_lists(), sets_of = items_of.transposed(items.size());
    std::vector<bool> is_met(sets.rows());
    Points place(items.size(), kNowhere);
    std::vector<Problem> found;
    for (uint32_t first = 0; first < sets.rows(); first++) {
      if (is_met[first]) continue;
      is_met[first] = true;
      Problem& part = found.emplace_back();
      Points own{first};
      for (size_t at = 0; at < own.size(); at++)
        for (const uint32_t item : items_of[own[at]]) {
          if (place[item] != kNowhere) continue;
          place[item] = part.items.size();
          part.items.push_back(items[item]);
          for (const uint32_t set : sets_of[item])
            if (!is_met[set]) is_met[set] = true, own.push_back(set);
        }
      part.sets = BitRows(own.size(), part.items.size());
      for (uint32_t at = 0; at < own.size(); at++)
        for (const uint32_t item : items_of[own[at]]) part.sets.set(at, place[item]);
    }
    return found;
  }

  // Weights for the sets, such that those of no item add up to more than 1, add up to a lower
  // bound. Each set first gets what its busiest item can spare for all of its own, and then what is
  // left.
  uint32_t at_least() const {
    constexpr uint32_t kWhole = 1 << 20;
    const Lists items_of = sets.as_lists();
    Points holders(items.size()), order = up_to(sets.rows());
    for (const uint32_t item : items_of.items) holders[item]++;
    std::vector<uint64_t> rivals(sets.rows());
    for (const uint32_t set : order)
      for (const uint32_t item : items_of[set]) rivals[set] += holders[item] - 1;
    std::sort(order.begin(), order.end(), [&](uint32_t a, uint32_t b) {
      return std::pair(rivals[a], a) < std::pair(rivals[b], b);
    });
    uint64_t best = 0;
    for (const uint32_t even_passes : {0, 2}) {
      Points spare(items.size(), kWhole);
      uint64_t total = 0;
      for (uint32_t pass = 0; pass <= even_passes; pass++) {
        Points waiting = holders;
        for (const uint32_t set : order) {
          uint32_t weight = kWhole;
          for (const uint32_t item : items_of[set])
            weight = std::min(weight, spare[item] / (pass < even_passes ? waiting[item]-- : 1));
          for (const uint32_t item : items_of[set]) spare[item] -= weight;
          total += weight;
        }
      }
      best = std::max(best, total);
    }
    return (best + kWhole - 1) / kWhole;
  }
};

class Search {
 public:
  Search(const Job& job, size_t bytes) : job_(job), bytes_(bytes) {}

  std::optional<Points> smallest(Problem problem, uint32_t most) {
    problem.reduce(job_);
    std::vector<Problem> parts = std::exchange(problem, {}).parts();
    std::stable_sort(parts.begin(), parts.end(),
                     [](auto& a, auto& b) { return a.sets.rows() < b.sets.rows(); });
    Points least, chosen;
    for (const Problem& part : parts) least.push_back(part.at_least());
    uint32_t later = std::accumulate(least.begin(), least.end(), 0u);
    if (later > most) return {};
    for (size_t at = 0; at < parts.size(); at++) {
      later -= least[at];
      const auto own = branch(parts[at], least[at], most - later - chosen.size());
      if (!own) return {};
      chosen.insert(chosen.end(), own->begin(), own->end());
    }
    return chosen;
  }

 private:
  // The item in the most sets is taken, or else left out. In a reduced part with several sets, each
  // set has another item.
  std::optional<Points> branch(const Problem& part, uint32_t least, uint32_t most) {
    if (part.sets.rows() == 1) return Points{part.items[0]};
    const size_t bytes = 32 * size_t{part.sets.rows()} * part.sets.words();
    if (++depth_ > kDeepest || bytes > bytes_) throw TooLarge();
    bytes_ -= bytes;
    const BitRows by_item = part.sets.transposed();
    const uint32_t item = busiest(by_item);
    std::optional<Points> best = smallest(part.after_taking(by_item, item), most - 1);
    if (best) most = best->size(), best->push_back(part.items[item]);
    if (most >= least) {
      Problem without{{}, part.items};
      Points others = up_to(part.items.size());
      others.erase(others.begin() + item);
      without.keep_items(by_item, others);
      if (auto better = smallest(std::move(without), most)) best = std::move(better);
    }
    depth_--, bytes_ += bytes;
    return best;
  }

  const Job& job_;
  size_t bytes_;
  uint32_t depth_ = 0;
};

}  // namespace

std::optional<Points> smallest_hitting_set(const Job& job, const BitRows& sets, uint32_t most,
                                           size_t bytes) {
  return Search(job, bytes).smallest({sets, up_to(sets.columns())}, most);
}

std::pair<Points, uint32_t> small_hitting_set(const Job& job, const BitRows& sets, size_t bytes) {
  if (32 * size_t{sets.rows()} * sets.words() > bytes) throw TooLarge();
  Problem whole{sets, up_to(sets.columns())};
  whole.reduce(job);
  std::vector<Problem> parts = whole.parts();
  uint32_t least = 0;
  for (const Problem& part : parts) least += part.at_least();
  Points chosen;
  while (!parts.empty()) {
    const BitRows by_item = parts.back().sets.transposed();
    const uint32_t item = busiest(by_item);
    chosen.push_back(parts.back().items[item]);
    Problem rest = parts.back().after_taking(by_item, item);
    parts.pop_back();
    rest.reduce(job);
    for (Problem& part : rest.parts()) parts.push_back(std::move(part));
  }
  return {chosen, least};
}

}  // namespace vcdim
