#include "ising/symmetry.hpp"

#include <algorithm>

namespace vcdim::ising {
namespace {

constexpr uint16_t kNoType = 0xffff;

uint32_t all_columns(uint32_t inputs) { return (1u << inputs) - 1; }

// Visits the quad in all 24 orders, with all 8 signs of the last three patterns; itself first.
template <class Visit>
void for_each_arrangement(uint32_t inputs, const Quad& quad, Visit visit) {
  std::array<int, 4> order = {0, 1, 2, 3};
  do {
    for (uint32_t signs = 0; signs < 16; signs += 2) {
      Quad arranged;
      for (int i = 0; i < 4; i++)
        arranged[i] = quad[order[i]] ^ (signs >> i & 1 ? all_columns(inputs) : 0);
      visit(arranged);
    }
  } while (std::next_permutation(order.begin(), order.end()));
}

// Weights matter only through their number of ones in each group of equal columns.
uint32_t count_smallest_cell(uint32_t inputs, const Quad& quad) {
  Frame frame{0, {all_columns(inputs)}};
  for (const uint32_t pattern : quad) frame = frame.split_by(pattern);
  // A byte for each pattern counts disagreements, from where its top bit will mark a majority.
  struct Partial {
    uint32_t disagreements, ways;
  };
  std::vector<Partial> partials{{(128 - (inputs + 1) / 2) * 0x01010101u, 1}}, longer;
  for (const uint32_t group : frame.groups) {
    const uint32_t size = std::popcount(group);
    longer.resize(partials.size() * (size + 1));
    Partial* next = longer.data();
    for (uint32_t ones = 0, ways = 1; ones <= size;
         ways = ways * (size - ones) / (ones + 1), ones++) {
      uint32_t added = 0;
      for (int i = 0; i < 4; i++) added |= (quad[i] & group ? size - ones : ones) << 8 * i;
      for (const Partial partial : partials)
        *next++ = {partial.disagreements + added, partial.ways * ways};
    }
    partials.swap(longer);
  }
  std::array<uint32_t, 16> cells = {};
  for (const auto [disagreements, ways] : partials)
    cells[(disagreements & 0x80808080u) * 0x00204081u >> 28] += ways;  // gathers the four top bits
  return *std::min_element(cells.begin(), cells.end());
}

}  // namespace

uint32_t Frame::profile(uint32_t pattern) const {
  uint32_t digits = 0;
  for (const uint32_t group : groups)
    digits = digits * (std::popcount(group) + 1) + std::popcount((pattern ^ origin) & group);
  return digits;
}

Frame Frame::split_by(uint32_t pattern) const {
  Frame finer{origin, {}};
  for (const uint32_t group : groups)
    for (const uint32_t part : {group & (pattern ^ origin), group & ~(pattern ^ origin)})
      if (part) finer.groups.push_back(part);
  return finer;
}

std::vector<Frame> automorphisms(uint32_t inputs, const Quad& quad) {
  std::vector<Frame> frames;
  for_each_arrangement(inputs, quad, [&](const Quad& arranged) {
    Frame first{quad[0], {all_columns(inputs)}}, frame{arranged[0], first.groups};
    for (int i = 1; i < 4; i++) {
      if (frame.profile(arranged[i]) != first.profile(quad[i])) return;
      first = first.split_by(quad[i]);
      frame = frame.split_by(arranged[i]);
    }
    frames.push_back(frame);
  });
  return frames;
}

std::vector<Frame> stabilizer(uint32_t inputs, const std::vector<Frame>& frames, uint32_t pattern) {
  const uint32_t wanted = frames[0].profile(pattern);
  std::vector<Frame> kept;
  for (const Frame& frame : frames)
    for (const uint32_t signed_pattern : {pattern, pattern ^ all_columns(inputs)})
      if (frame.profile(signed_pattern) == wanted) kept.push_back(frame.split_by(signed_pattern));
  return kept;
}

uint32_t orbit_key(uint32_t inputs, const std::vector<Frame>& frames, uint32_t pattern) {
  // Negating a pattern turns each digit d of its profile into (size of the group) - d.
  const uint32_t largest = frames[0].profile(frames[0].origin ^ all_columns(inputs));
  uint32_t key = largest;
  for (const Frame& frame : frames) {
    const uint32_t profile = frame.profile(pattern);
    key = std::min({key, profile, largest - profile});
  }
  return key;
}

void orbit_keys(uint32_t inputs, const std::vector<Frame>& frames, const Points& patterns,
                Points& keys) {
  constexpr uint32_t kHalf = (QuadTypes::kMostInputs + 2) / 2;
  const uint32_t low_bits = (inputs + 1) / 2, low_mask = all_columns(low_bits);
  keys.assign(patterns.size(), ~0u);
  for (const Frame& frame : frames) {
    // A profile is a sum over the columns, so two small tables hold all its values.
    uint32_t place_values[2 * kHalf] = {}, full = 1, sums[2][1 << kHalf];
    for (auto group = frame.groups.rbegin(); group != frame.groups.rend(); ++group) {
      for (uint32_t left = *group; left; left &= left - 1)
        place_values[std::countr_zero(left)] = full;
      full *= std::popcount(*group) + 1;
    }
    for (uint32_t half = 0; half < 2; half++) {
      sums[half][0] = 0;
      for (uint32_t bit = 0; bit < low_bits; bit++)
        for (uint32_t lower = 0; lower < 1u << bit; lower++)
          sums[half][1 << bit | lower] = sums[half][lower] + place_values[half * low_bits + bit];
    }
    const uint32_t origin = frame.origin;
    for (size_t i = 0; i < patterns.size(); i++) {
      const uint32_t ones = patterns[i] ^ origin,
                     profile = sums[0][ones & low_mask] + sums[1][ones >> low_bits];
      keys[i] = std::min({keys[i], profile, full - 1 - profile});
    }
  }
}

QuadTypes::QuadTypes(uint32_t inputs) : inputs_(inputs) {
  if (inputs % 2 == 0 || inputs > kMostInputs) throw std::invalid_argument("inputs out of range");
  size_t slots = 0;
  for (size_t inside = 0; inside <= inputs; inside++) {
    first_slot_.push_back(slots);
    const size_t side = (inside + 1) * (inputs - inside + 1);
    slots += side * side * side;
  }
  types_.assign(slots, kNoType);
  add_types(0, 0, {});

  std::vector<std::pair<uint32_t, Quad>> sized;
  for (const Quad& quad : representatives_)
    sized.emplace_back(count_smallest_cell(inputs, quad), quad);
  std::sort(sized.begin(), sized.end());
  representatives_.clear();
  for (const auto& [size, quad] : sized) {
    add_type(quad);
    smallest_cells_.push_back(size);
  }
  join_by_parity();
}

// Any of the N + 1 columns can be the one that is left out.
void QuadTypes::join_by_parity() {
  std::vector<uint16_t> lowest(representatives_.size(), kNoType);
  for (size_t type = 0; type < lowest.size(); type++)
    for (uint32_t column = 0; column <= inputs_; column++) {
      Quad quad = representatives_[type];
      for (uint32_t& pattern : quad)
        pattern = (pattern & ~(1u << column)) | parity(pattern) << column;
      for (uint32_t& pattern : quad) pattern &= all_columns(inputs_);
      lowest[type] = std::min<uint32_t>(lowest[type], type_of(quad[0], quad[1], quad[2], quad[3]));
    }
  for (uint16_t& type : types_)
    if (type != kNoType) type = lowest[type];
}

void QuadTypes::add_type(const Quad& quad) {
  for_each_arrangement(inputs_, quad, [&](const Quad& q) {
    types_[slot(q[0] ^ q[1], q[0] ^ q[2], q[0] ^ q[3])] = representatives_.size();
  });
  representatives_.push_back(quad);
}

// Tries every size for each of the 8 groups. Bit i of a group's number is its entry in pattern i
// + 1.
void QuadTypes::add_types(uint32_t group, uint32_t column, Quad quad) {
  if (column == inputs_) {
    if (type_of(quad[0], quad[1], quad[2], quad[3]) == kNoType) add_type(quad);
    return;
  }
  if (group < 7) add_types(group + 1, column, quad);
  for (int i = 0; i < 3; i++) quad[i + 1] |= (group >> i & 1) << column;
  add_types(group, column + 1, quad);
}

}  // namespace vcdim::ising
