// Near the top of the tree the chosen patterns have thousands of symmetries, so a table of every
// candidate's labels would repeat itself. There a node holds only its weight vectors, and labels
// one candidate of each orbit. The general search takes over where the symmetries thin out.
#include "ising/orbit_search.hpp"

#include <numeric>

#include "ising/kernels.hpp"
#include "ising/symmetry_breaker.hpp"
#include "search/shatter.hpp"

namespace vcdim::ising {
namespace {

constexpr double kFewSymmetries = 32;

// Tables whose rows are weight vectors. In a table of weights, "point" i is their entry i.
class Perceptron {
 public:
  Perceptron(const Job& job, Walk& walk, uint32_t inputs, bool tight = false)
      : job_(job),
        kernels_(kernels_for<IsingKernels>(job.instruction_set)),
        walk_(walk),
        inputs_(inputs),
        tight_(tight) {}

  // Sorts the weight vectors into cells by the labels that they give to `chosen`.
  void sort_weights(const Points& chosen, BitMatrix& weights, size_t& allowance) const {
    walk_.charge(uint64_t{8} << inputs_);
    std::vector<int32_t> sizes(size_t{1} << (chosen.size() - mirrored(chosen)));
    for_each_weights(chosen, [&](uint32_t cell, uint32_t) { sizes[cell]++; });
    weights.reset(inputs_, sizes.size(), size_t{1} << (inputs_ - mirrored(chosen)), allowance);
    for (int32_t& size : sizes) weights.add_empty(std::exchange(size, 0));
    for_each_weights(chosen, [&](uint32_t index, uint32_t entries) {
      const Cell& cell = weights.cells[index];
      const uint32_t row = sizes[index]++;
      for (uint32_t block = 0; block * kLanes < inputs_; block++) {
        uint64_t* words = cell.bits + (size_t{block} * cell.words + row / 64) * kLanes;
        for (uint32_t lane = 0; lane < kLanes; lane++)
          words[lane] |= uint64_t{entries >> (block * kLanes + lane) & 1} << row % 64;
      }
    });
    std::stable_sort(weights.cells.begin(), weights.cells.end(),
                     [](Cell a, Cell b) { return a.size < b.size; });
  }

  // Adds a cell to `table`: the labels that a cell of weights gives to the patterns.
  const Cell& label(const Cell& weights, const Points& patterns, BitMatrix& table) const {
    walk_.charge(blocks_for(patterns.size()) * (weights.words + 2) * kLanes);
    const Cell& cell = table.add(weights.size);
    for (uint32_t first = 0; first < patterns.size(); first += kLanes) {
      job_.check();
      const Cell block{cell.bits + first_word(first, cell.words), cell.ones + first, cell.words,
                       cell.size};
      kernels_.label_patterns(block, weights.bits, inputs_, &patterns[first],
                              std::min<size_t>(kLanes, patterns.size() - first));
    }
    return cell;
  }

  bool hand_over(ShatterSearch& search, const BitMatrix& weights, const Points& chosen,
                 const Points& candidates, uint32_t size) const {
    BitMatrix& table = search.start(candidates, weights.cells.size(), weights.rows());
    for (const Cell& cell : weights.cells) label(cell, candidates, table);
    return search.run(chosen, size - chosen.size());
  }

 private:
  // J -> -J swaps each cell with its complement, so the first label can be fixed.
  uint32_t mirrored(const Points& chosen) const { return job_.uses(kMirror) && !chosen.empty(); }

  template <class Visit>
  void for_each_weights(const Points& chosen, Visit visit) const {
    const uint32_t fixed = mirrored(chosen);
    for (uint32_t entries = 0; entries >> inputs_ == 0; entries++) {
      if (entries % 65536 == 0) job_.check();
      // Of J and -J, one has the fixed label; taking it from either visits each once.
      if (fixed && entries >> (inputs_ - 1)) break;
      if (tight_ && std::popcount(entries) - inputs_ / 2 > 1) continue;
      const bool negate = fixed && 2u * std::popcount(entries ^ chosen[0]) > inputs_;
      const uint32_t weights = entries ^ (negate ? (1u << inputs_) - 1 : 0);
      uint32_t labels = 0;
      for (size_t i = fixed; i < chosen.size(); i++)
        labels = 2 * labels + (2u * std::popcount(weights ^ chosen[i]) > inputs_);
      visit(labels, weights);
    }
  }

  const Job& job_;
  const IsingKernels& kernels_;
  Walk& walk_;
  uint32_t inputs_;
  bool tight_;  // whether to take only the weights that add up to +1 or -1
};

template <class Symmetries>
class OrbitSearch {
 public:
  OrbitSearch(const Job& job, Symmetries& symmetries, uint32_t size, Walk& walk, bool tight)
      : job_(job),
        size_(size),
        walk_(walk),
        allowance_(job.bytes_per_thread),
        perceptron_(job, walk, symmetries.inputs(), tight),
        symmetries_(symmetries),
        search_(job, symmetries_, walk),
        splitter_(job, walk, allowance_),
        path_(size + 1),
        orbit_of_key_(size_t{1} << symmetries.columns()) {
    for (uint32_t entry = 0; entry < symmetries.inputs(); entry++)
      entries_.push_back({entry, entry});
  }

  int32_t need(size_t chosen) const { return search_.need(size_ - chosen); }

  // The candidates are the patterns below `end`: all, or those with an odd number of ones.
  bool run(const Points& start, uint32_t end, bool only_odd) {
    walk_.count_node();
    chosen_ = start;
    Node& node = path_[start.size()];
    perceptron_.sort_weights(chosen_, node.weights, allowance_);
    node.candidates.resize(end);
    std::iota(node.candidates.begin(), node.candidates.end(), 0);
    if (only_odd) std::erase_if(node.candidates, [](uint32_t x) { return !parity(x); });
    const size_t cells = node.weights.cells.size();
    return thin(node, cells, [&](size_t i) { return node.weights.cells[i]; }) && branch(node);
  }

 private:
  struct Node {
    BitMatrix weights;
    double symmetries = 1;
    Points candidates, orbits;  // for each candidate, its orbit's place among the leaders
    Points leaders;             // the first candidate of each orbit
    BitMatrix labels;           // of the leaders in the current block
  };

  // Keeps the candidates that halve every cell, and says whether enough are left.
  template <class NextCell>
  bool thin(Node& node, size_t cells, NextCell next) {
    node.symmetries = symmetries_.enter(chosen_, node.candidates);
    sort_into_orbits(node);
    Points& leaders = node.leaders;
    places_.resize(leaders.size());
    std::iota(places_.begin(), places_.end(), 0);
    size_t members = 0;
    const auto keep = [&](auto passes) {
      size_t kept = members = 0;
      for (size_t i = 0; i < leaders.size(); i++) {
        if (!passes(i)) continue;
        members += orbit_sizes_[places_[i]];
        places_[kept] = places_[i];
        leaders[kept++] = leaders[i];
      }
      leaders.resize(kept);
      return members + chosen_.size() >= size_;
    };
    walk_.charge(4 * leaders.size());
    if (!keep([&](size_t i) { return !symmetries_.excludes(chosen_, leaders[i]); })) return false;
    for (size_t done = 0; done < cells && !leaders.empty(); done++) {
      const Cell weights = next(done);
      trial_.reset(leaders.size(), 1, weights.size, allowance_);
      perceptron_.label(weights, leaders, trial_);
      if (!keep([&](size_t i) { return trial_.halves_all(i, need(chosen_.size() + 1)); }))
        return false;
    }
    keep_orbits(node);
    return true;
  }

  void sort_into_orbits(Node& node) {
    walk_.charge(6 * node.candidates.size());
    node.leaders.clear();
    orbit_sizes_.clear();
    keys_.clear();
    job_.check();
    symmetries_.orbit_keys(chosen_, node.candidates, node.orbits);
    for (size_t i = 0; i < node.candidates.size(); i++) {
      const uint32_t pattern = node.candidates[i], key = node.orbits[i];
      uint32_t& orbit = orbit_of_key_[key];  // counted from 1
      if (orbit == 0) {
        node.leaders.push_back(pattern);
        orbit_sizes_.push_back(0);
        keys_.push_back(key);
        orbit = keys_.size();
      }
      orbit_sizes_[orbit - 1]++;
      node.orbits[i] = orbit - 1;
    }
    for (const uint32_t key : keys_) orbit_of_key_[key] = 0;
  }

  // Drops the candidates whose leader is gone, and numbers the orbits afresh.
  void keep_orbits(Node& node) {
    constexpr uint32_t kGone = ~0u;
    Points& renumbered = keys_;
    std::fill(renumbered.begin(), renumbered.end(), kGone);
    for (uint32_t i = 0; i < node.leaders.size(); i++) renumbered[places_[i]] = i;
    size_t kept = 0;
    for (size_t i = 0; i < node.candidates.size(); i++) {
      node.candidates[kept] = node.candidates[i];
      node.orbits[kept] = renumbered[node.orbits[i]];
      kept += node.orbits[kept] != kGone;
    }
    node.candidates.resize(kept);
  }

  bool branch(Node& node) {
    if (node.symmetries <= kFewSymmetries || chosen_.size() + 2 >= size_)
      return perceptron_.hand_over(search_, node.weights, chosen_, node.candidates, size_);
    Node& child = path_[chosen_.size() + 1];
    const std::vector<Cell>& cells = node.weights.cells;
    uint32_t labelled_block = ~0u;
    for (uint32_t orbit = 0; orbit < node.leaders.size(); orbit++) {
      const uint32_t leader = node.leaders[orbit];
      const Walk::Step step = walk_.step(leader);
      if (step == Walk::kLeave) break;
      if (step == Walk::kSkip) continue;
      if (std::exchange(labelled_block, orbit / kLanes) != orbit / kLanes)
        label_block(node, labelled_block);
      // Earlier orbits are covered by their own branches.
      child.candidates.clear();
      for (size_t i = 0; i < node.candidates.size(); i++)
        if (node.orbits[i] >= orbit && node.candidates[i] != leader)
          child.candidates.push_back(node.candidates[i]);
      chosen_.push_back(leader);
      splitter_.start(node.labels.cells, orbit % kLanes);
      child.weights.reset(entries_.size(), 2 * cells.size(), node.weights.rows(), allowance_);
      if (thin(child, 2 * cells.size(),
               [&](size_t) { return splitter_.copy_next(cells, child.weights, entries_); })) {
        walk_.count_node();
        if (branch(child)) return true;
      }
      chosen_.pop_back();
      walk_.back();
    }
    if (walk_.paused()) walk_.report_ahead(node.leaders);
    return false;
  }

  void label_block(Node& node, uint32_t block) {
    const auto first = node.leaders.begin() + block * kLanes;
    const Points patterns(first, first + std::min<ptrdiff_t>(kLanes, node.leaders.end() - first));
    node.labels.reset(kLanes, node.weights.cells.size(), node.weights.rows(), allowance_);
    for (const Cell& cell : node.weights.cells) perceptron_.label(cell, patterns, node.labels);
  }

  const Job& job_;
  uint32_t size_;
  Walk& walk_;
  size_t allowance_;
  Perceptron perceptron_;
  Symmetries& symmetries_;
  ShatterSearch search_;
  Splitter splitter_;
  std::vector<Node> path_;  // by the number of patterns chosen
  Points chosen_;
  std::vector<Move> entries_;
  BitMatrix trial_;
  Points orbit_of_key_, keys_, orbit_sizes_, places_;
};

}  // namespace

Outcome find_shattered(const Job& job, uint32_t inputs, const Points& chosen,
                       const Points& candidates, uint32_t size, const Unit& unit) {
  Propagator plain;
  Walk walk(unit);
  ShatterSearch search(job, plain, walk);
  const Perceptron perceptron(job, walk, inputs);
  BitMatrix weights;
  size_t allowance = job.bytes_per_thread;
  perceptron.sort_weights(chosen, weights, allowance);
  perceptron.hand_over(search, weights, chosen, candidates, size);
  return walk.outcome;
}

Outcome find_shattered(const Job& job, const QuadTypes& types, uint32_t size, const Unit& unit) {
  Walk walk(unit);
  SymmetryBreaker symmetries(job, types);
  OrbitSearch search(job, symmetries, size, walk, false);
  const uint32_t candidates = size > 4 ? 1u << (types.inputs() - 1) : 0;
  const uint32_t count = types.representatives().size();
  uint32_t first = 0;
  while (first < count && types.smallest_cell(first) < uint32_t(search.need(4))) first++;
  walk.over_range(first, count, [&](uint32_t type) {
    const Points quad = symmetries.start_from(type);
    return !quad.empty() && search.run(quad, candidates, false);
  });
  return walk.outcome;
}

Outcome find_block(const Job& job, uint32_t columns, uint32_t rows, const Unit& unit) {
  const uint32_t inputs = columns | 1, used = (1u << columns) - 1;
  Frame frame{0, {used}};
  if (inputs > columns) frame.groups.push_back(1u << columns);
  ColumnSymmetry symmetries(job, inputs, inputs);
  symmetries.start(1, {frame});
  Walk walk(unit);
  OrbitSearch(job, symmetries, rows + 1, walk, true).run({0}, 1u << (inputs - 1), inputs > columns);
  return walk.outcome;
}

}  // namespace vcdim::ising
