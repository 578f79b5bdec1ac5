// Counting is dear, and large shattered sets are nearly orthogonal. So a cheap tabu walk on the
// squared overlaps proposes sets, the Gram determinant screens them, and only the rest are counted.
// These are heuristics for where to look. That a set is shattered rests on its count alone.
// They hide sets that are far from orthogonal, such as sums of blocks, so a climb can do without.
#include "ising/climb.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <unordered_set>

#include "ising/products.hpp"
#include "search/random.hpp"

namespace vcdim::ising {
namespace {

int overlap(uint32_t a, uint32_t b, int inputs) { return inputs - 2 * std::popcount(a ^ b); }

// How far the set is from quasi-orthogonal: an overlap of 3 counts 1, and one of 5 counts 3.
uint32_t excess(const Points& patterns, int inputs) {
  uint32_t sum = 0;
  for (size_t i = 0; i < patterns.size(); i++)
    for (size_t j = 0; j < i; j++) {
      const int product = overlap(patterns[i], patterns[j], inputs);
      sum += product * product / 8;
    }
  return sum;
}

// The determinant of the Gram matrix divided by N, by elimination. It is 1 for orthogonal patterns.
double volume(const Points& patterns, int inputs) {
  const size_t size = patterns.size();
  double gram[kMostPatterns][kMostPatterns], product = 1;
  for (size_t i = 0; i < size; i++)
    for (size_t j = i; j < size; j++) gram[i][j] = overlap(patterns[i], patterns[j], inputs);
  for (size_t i = 0; i < size; i++) {
    if (gram[i][i] < 1e-6) return 0;
    product *= gram[i][i] / inputs;
    for (size_t j = i + 1; j < size; j++) {
      const double factor = gram[i][j] / gram[i][i];
      for (size_t k = j; k < size; k++) gram[j][k] -= factor * gram[i][k];
    }
  }
  return product;
}

// The same for sets that differ only in the order and signs of rows and columns.
uint64_t fingerprint(const Points& patterns, int inputs) {
  const size_t size = patterns.size();
  uint64_t sum = 0;
  for (size_t i = 0; i < size; i++)
    for (size_t j = 0; j < i; j++) {
      uint64_t of_pair = 0;
      for (size_t k = 0; k < size; k++)
        for (size_t l = 0; l < k; l++) {
          const uint64_t product =
              std::abs(overlap(patterns[i] ^ patterns[j], patterns[k] ^ patterns[l], inputs));
          of_pair += product * product * product;
        }
      sum += mixed(of_pair);
    }
  return sum;
}

// Entries to flip in these rows, or columns. The best sets have a low rank over GF(2), which
// flips of single entries destroy. Either one row becomes the product of three, or four rows whose
// product is nearly constant are negated where they show one pattern, which keeps their overlaps.
Points algebraic_change(const Points& words, uint32_t bits, Random& random) {
  const auto any = [&] { return random.below(words.size()); };
  const uint32_t all = (1u << bits) - 1;
  Points change(words.size());
  if (random.below(2)) {
    const uint32_t target = any(), first = random.below(2) ? target : any();
    change[target] = words[target] ^ words[first];
    for (int factor = 0; factor < 2; factor++) change[target] ^= words[any()];
    return change;
  }
  std::array<uint32_t, 4> four{};
  for (int tries = 1 << random.below(8), most = -1; tries--;) {
    const std::array<uint32_t, 4> drawn{any(), any(), any(), any()};
    uint32_t product = 0, members = 0;
    for (const uint32_t i : drawn) product ^= words[i], members |= 1u << i;
    const int constancy = std::abs(overlap(product, 0, bits));
    if (std::popcount(members) == 4 && constancy > most) most = constancy, four = drawn;
  }
  uint32_t field = all;
  for (int i = 1; i < 3; i++) field &= words[four[0]] ^ words[four[i]] ^ all * random.below(2);
  for (const uint32_t i : four) change[i] = field;
  return change;
}

class TabuWalk {
 public:
  TabuWalk(const Design& design, Random& random) : design_(design), random_(random) {
    for (const Points& move : design.moves) {
      Orbit orbit{};
      for (size_t p = 0; p < move.size(); p++) {
        orbit.weight[p] = move[p] ? 1 : 2;  // pairs inside the orbit are met from both ends
        if (move[p]) orbit.member = p, orbit.size++, orbit.columns |= move[p];
      }
      orbits_.push_back(orbit);
    }
  }

  void kick(Points& patterns, uint32_t moves) {
    free_at_.assign(orbits_.size(), 0);
    while (moves--) take(patterns, random_.below(orbits_.size()), 0);
  }

  void redraw_column(Points& patterns) {
    kick(patterns, 0);
    const uint32_t column = random_.below(design_.inputs);
    for (size_t m = 0; m < orbits_.size(); m++)
      if (orbits_[m].columns >> column & 1 && random_.below(2)) take(patterns, m, 0);
  }

  // Flips these entries, and their images under the group.
  void flip(Points& patterns, const Points& entries) {
    kick(patterns, 0);
    for (size_t m = 0; m < orbits_.size(); m++) {
      uint32_t touched = 0;
      for (size_t p = 0; p < patterns.size(); p++) touched |= design_.moves[m][p] & entries[p];
      if (touched) take(patterns, m, 0);
    }
  }

  // Where the design asks for odd rows, mends each orbit with the move that adds least overlap.
  void mend_parity(Points& patterns) {
    for (size_t p = 0; design_.odd_rows && p < patterns.size(); p++) {
      size_t best = orbits_.size();
      int64_t least = INT64_MAX;
      for (size_t m = 0; m < orbits_.size() && std::popcount(patterns[p]) % 2 == 0; m++) {
        if (std::popcount(design_.moves[m][p]) % 2 == 0) continue;
        const int64_t cost = 16 * squares(patterns, m, ~0u) + random_.below(16);
        if (cost < least) best = m, least = cost;
      }
      if (best < orbits_.size()) take(patterns, best, 0);
    }
  }

  // Goes on from a kick, and leaves the most nearly orthogonal set that it met, `avoided` apart.
  void walk(Points& patterns, uint32_t steps, const Points& avoided) {
    Points here = patterns;
    int64_t energy = 0, least = here == avoided ? INT64_MAX : 0;
    for (uint32_t step = 1; step <= steps; step++) {
      size_t best = orbits_.size();
      int64_t best_change = INT64_MAX, before = 0;
      uint32_t member = kMostPatterns, ties = 0;
      for (size_t m = 0; m < orbits_.size(); m++) {
        if (free_at_[m] > step) continue;
        if (orbits_[m].member != member) before = squares(here, m, 0), member = orbits_[m].member;
        const int64_t change = squares(here, m, ~0u) - before;
        if (change < best_change) ties = 0;
        if (change <= best_change && random_.below(++ties) == 0) best = m, best_change = change;
      }
      if (best == orbits_.size()) continue;
      take(here, best, step);
      energy += best_change;
      if (energy <= least && here != avoided) least = energy, patterns = here;
    }
    work += (steps + 1) * orbits_.size() * patterns.size();
  }

  uint64_t work = 0;

 private:
  struct Orbit {
    uint32_t member, size, columns;
    int weight[kMostPatterns];
  };

  void take(Points& patterns, size_t m, uint32_t step) {
    for (size_t p = 0; p < patterns.size(); p++) patterns[p] ^= design_.moves[m][p];
    free_at_[m] = step + 2 + random_.below(2 + std::min<size_t>(orbits_.size() / 4, 12));
  }

  // The squared overlaps that involve a move's orbit, with the move made or not.
  int64_t squares(const Points& patterns, size_t m, uint32_t made) const {
    const Orbit& orbit = orbits_[m];
    const Points& move = design_.moves[m];
    const uint32_t member = patterns[orbit.member] ^ (move[orbit.member] & made);
    int sum = 0;
    for (size_t p = 0; p < patterns.size(); p++) {
      const int product = overlap(member, patterns[p] ^ (move[p] & made), design_.inputs);
      sum += orbit.weight[p] * product * product;
    }
    return int64_t{sum} * orbit.size;
  }

  const Design& design_;
  Random& random_;
  std::vector<Orbit> orbits_;
  std::vector<uint32_t> free_at_;
};

constexpr uint32_t kLeastFirstWalks = 6, kMostRepeats = 400;

// The most nearly orthogonal set of several walks. Where counting is dear, they are many.
Points first_set(const Design& design, const Effort& effort, TabuWalk& tabu, const Job& job) {
  const uint32_t moves = design.moves.size();
  const uint64_t count_work = (uint64_t{1} << (design.inputs - 1)) / design.group.size();
  const uint64_t enough = std::min<uint64_t>(count_work, moves * moves * moves * 64);
  Points best;
  uint32_t least = UINT32_MAX;
  for (uint32_t walks = 0; least > 0; walks++) {
    if (walks >= kLeastFirstWalks && (least <= effort.most_excess || tabu.work >= enough)) break;
    job.check();
    Points patterns = design.start;
    tabu.kick(patterns, 2 * moves + walks);
    if (effort.screened) tabu.walk(patterns, (walks < kLeastFirstWalks ? 4 : 16) * moves, {});
    tabu.mend_parity(patterns);
    if (!effort.screened) return patterns;
    if (const uint32_t found = excess(patterns, design.inputs); found < least)
      least = found, best = patterns;
  }
  return best;
}

Points neighbor(const Points& here, uint32_t inputs, uint32_t repeats, bool screened,
                TabuWalk& tabu, Random& random) {
  Points next = here;
  const uint32_t kind = random.below(8), size = here.size();
  if (kind == 0) {
    tabu.redraw_column(next);
  } else if (kind <= 2) {
    const uint32_t most = 1 + repeats / 16 + random.below(4);
    tabu.kick(next, 1 + random.below(most));
  } else if (kind <= 5) {
    tabu.flip(next, transposed(algebraic_change(transposed(next, inputs), size, random), size));
  } else {
    tabu.flip(next, algebraic_change(next, inputs, random));
  }
  const uint32_t most_steps = kind == 1 ? 2u << random.below(10) : 1 + 3 * random.below(2);
  if (screened) tabu.walk(next, random.below(most_steps), here);
  tabu.mend_parity(next);
  return next;
}

}  // namespace

LocalOptimum climb(const Design& design, const Effort& effort, const Job& job) {
  Random random{effort.seed};
  TabuWalk tabu(design, random);
  const uint32_t inputs = design.inputs, size = design.start.size();
  Points here = effort.warm ? design.start : first_set(design, effort, tabu, job);
  double volume_here = volume(here, inputs);
  LocalOptimum best{here, std::nullopt, excess(here, inputs), 0, tabu.work};
  if (effort.screened && (volume_here < effort.least_volume || best.excess > effort.most_excess))
    return best;

  OrbitCount count((inputs - 1) | 1, design.leading, design.group, design.tight, job);
  const auto work = [&] { return tabu.work + count.work; };
  std::unordered_set<uint64_t> met{fingerprint(here, inputs)};
  uint64_t missing = count.missing(here, UINT64_MAX), gained_at = work();
  best.missing = missing, best.counted = 1;
  for (uint32_t repeats = 0; missing > 0 && repeats < kMostRepeats; repeats++) {
    if (work() >= effort.budget || work() - gained_at > effort.patience / *best.missing) break;
    job.check();
    const Points next = neighbor(here, inputs, repeats, effort.screened, tabu, random);
    if (next == here || (effort.screened && excess(next, inputs) > effort.most_excess)) continue;
    const double volume_next = volume(next, inputs);
    tabu.work += size * size * size / 4;
    if (effort.screened &&
        volume_next < std::max(effort.least_volume, volume_here * (1 - random.share() / 2)))
      continue;
    tabu.work += size * size * size * size / 4;
    if (!met.insert(fingerprint(next, inputs)).second) continue;
    repeats = 0, best.counted++;
    // Takes a set that misses r times as many with a chance of about 1 / r^2.
    const uint64_t most = (missing + 1) / std::sqrt(random.share());
    const uint64_t missing_next = count.missing(next, most);
    if (missing_next > most) continue;
    here = next, missing = missing_next, volume_here = volume_next;
    if (missing < *best.missing) {
      best.missing = missing, best.patterns = here, best.excess = excess(here, inputs);
      gained_at = work();
    }
  }
  best.work = work();
  return best;
}

}  // namespace vcdim::ising
