#include "symmetry/automorphisms.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace vcdim::symmetry {
namespace {

constexpr size_t kMostPathNumbers = size_t{1} << 24;       // in the partitions along two paths
constexpr size_t kMostGeneratorNumbers = size_t{1} << 21;  // they go into results and checkpoints
constexpr size_t kLongestBase = 1000;
constexpr uint32_t kPatience = 32;  // vertices in a row that are no image of a base point

// An ordered partition. A cell is known by its first position.
struct Partition {
  Points vertex_at, position, cell_of, end_of;
  uint32_t leading_cells = 1;

  void put(uint32_t vertex, uint32_t at) { position[vertex_at[at] = vertex] = at; }
  void swap_to(uint32_t vertex, uint32_t at) {
    put(vertex_at[at], position[vertex]);
    put(vertex, at);
  }
};

using Trace = std::vector<uint64_t>;  // a hash of each round's splits

struct OutOfWork {};

class Search {
 public:
  Search(const Job& job, const Graph& graph, uint64_t budget)
      : job_(job),
        graph_(graph),
        size_(graph.neighbors.size()),
        budget_(budget),
        sums_(size_),
        met_(size_ + 1),
        met_in_(size_),
        orbit_(graph.leading) {
    std::iota(orbit_.begin(), orbit_.end(), 0);
  }

  Automorphisms run() {
    try {
      follow_first_path();
      for (size_t level = targets_.size(); level--;) find_images(level);
    } catch (OutOfWork) {
      found_.complete = false;
    }
    return std::move(found_);
  }

 private:
  void follow_first_path() {
    Partition root{Points(size_), Points(size_), Points(size_), Points(size_)};
    for (uint32_t vertex = 0; vertex < size_; vertex++) {
      root.put(vertex, vertex);
      root.cell_of[vertex] = vertex < graph_.leading ? 0 : graph_.leading;
    }
    root.end_of[0] = graph_.leading;
    if (graph_.leading < size_) root.end_of[graph_.leading] = size_;
    Trace ignored;
    refine(root, root.vertex_at, ignored, true);
    path_.push_back(std::move(root));
    while (path_.back().leading_cells < graph_.leading) {
      if (path_.size() > kLongestBase || 8 * path_.size() * size_ > kMostPathNumbers)
        throw OutOfWork();
      Partition next = path_.back();
      uint32_t largest = 0;  // which makes for a short base
      for (uint32_t cell = 0; cell < graph_.leading; cell = next.end_of[cell])
        if (next.end_of[cell] - cell > next.end_of[largest] - largest) largest = cell;
      targets_.push_back(largest);
      single_out(next, next.vertex_at[largest], traces_.emplace_back(), true);
      path_.push_back(std::move(next));
    }
  }

  // The generators so far fix the base down to this level, and generate all that do so below it.
  void find_images(size_t level) {
    const Partition& node = path_[level];
    const uint32_t cell = targets_[level], base = node.vertex_at[cell];
    const List members(&node.vertex_at[cell], node.end_of[cell] - cell);
    found_.orbit_sizes.push_back(1);
    const auto count_orbit = [&] {
      spend(members.size());
      found_.orbit_sizes.back() =
          std::count_if(members.begin(), members.end(),
                        [&](uint32_t vertex) { return root_of(vertex) == root_of(base); });
    };
    Points known{base};
    uint32_t failures = 0;
    for (const uint32_t vertex : members) {
      const auto alike = [&](uint32_t other) { return root_of(other) == root_of(vertex); };
      if (std::any_of(known.begin(), known.end(), alike)) continue;
      if (failures == kPatience) {
        found_.complete = false;
        break;
      }
      if (descend(level, node, vertex)) {
        failures = 0;
        count_orbit();
      } else {
        failures++;
        known.push_back(vertex);
      }
    }
  }

  // Looks below `vertex` for a leaf that is an image of the first.
  bool descend(size_t level, Partition node, uint32_t vertex) {
    if (!single_out(node, vertex, traces_[level], false)) return false;
    if (++level == targets_.size()) return keep_if_automorphism(node);
    for (uint32_t at = targets_[level]; at < node.end_of[targets_[level]]; at++)
      if (descend(level, node, node.vertex_at[at])) return true;
    return false;
  }

  bool single_out(Partition& node, uint32_t vertex, Trace& trace, bool first) {
    spend(size_);
    const uint32_t cell = node.cell_of[vertex], end = node.end_of[cell];
    if (end - cell == 1) return false;  // hashes have collided
    node.swap_to(vertex, end - 1);
    node.end_of[cell] = node.cell_of[vertex] = end - 1;
    node.end_of[end - 1] = end;
    node.leading_cells++;
    return refine(node, {vertex}, trace, first);
  }

  // Splits cells by their neighbors' cells until nothing changes. The `first` path records its
  // trace, and any other must follow it.
  bool refine(Partition& node, Points changed, Trace& trace, bool first) {
    for (size_t round = 0; !changed.empty(); round++) {
      const List met = sum_up(node, changed);
      changed.clear();
      const uint64_t hash = split(node, met, changed);
      if (first) trace.push_back(hash);
      if (round == trace.size() || trace[round] != hash) return false;
      if (node.leading_cells == graph_.leading && (path_.empty() || is_discrete(node))) break;
    }
    return true;
  }

  bool is_discrete(const Partition& node) const {
    uint32_t at = graph_.leading;
    while (at < size_ && node.end_of[at] == at + 1) at++;
    return at == size_;
  }

  // Terms are positive and below 2^38, so a sum of fewer than 2^26 never comes back to 0.
  List sum_up(const Partition& node, const Points& changed) {
    uint64_t* const sums = sums_.data();
    uint32_t* const met = met_.data();
    size_t count = 0;
    for (const uint32_t vertex : changed) {
      const List neighbors = graph_.neighbors[vertex];
      spend(neighbors.size() + 1);
      const uint64_t hash = scrambled(node.cell_of[vertex]);
      const auto add = [&](uint32_t other, uint64_t term) {
        met[count] = other;
        count += sums[other] == 0;
        sums[other] += term >> 26 | 1;
      };
      if (graph_.colors.empty()) {
        for (const uint32_t other : neighbors) add(other, hash);
      } else {
        const uint32_t* color = &graph_.colors[graph_.neighbors.starts[vertex]];
        for (const uint32_t other : neighbors) add(other, scrambled(hash + *color++));
      }
    }
    return {met, count};
  }

  // Lists as `changed` all but the largest part of each cell, whose sums follow from the others'.
  uint64_t split(Partition& node, List met, Points& changed) {
    spend(8 * met.size());
    cells_.clear();
    for (const uint32_t vertex : met) {  // those that were met move to the end of their cell
      const uint32_t cell = node.cell_of[vertex];
      if (met_in_[cell]++ == 0) cells_.push_back(cell);
      node.swap_to(vertex, node.end_of[cell] - met_in_[cell]);
    }
    std::sort(cells_.begin(), cells_.end());
    uint64_t hash = 0;
    for (const uint32_t cell : cells_) {
      const uint32_t end = node.end_of[cell], first_met = end - std::exchange(met_in_[cell], 0);
      uint32_t* const at = node.vertex_at.data();
      std::sort(at + first_met, at + end, [&](uint32_t a, uint32_t b) {
        return std::pair(sums_[a], a) < std::pair(sums_[b], b);
      });
      uint32_t part = cell, largest = cell, largest_size = 0;
      for (uint32_t i = first_met; i <= end; i++) {
        if (i > part && (i == end || sums_[at[i]] != sums_[at[i - 1]])) {
          hash = scrambled(hash + sums_[at[i - 1]]) + i;
          if (i - part > largest_size) largest = part, largest_size = i - part;
          node.leading_cells += part != cell && cell < graph_.leading;
          node.end_of[std::exchange(part, i)] = i;
        }
        if (i < end) node.position[at[i]] = i, node.cell_of[at[i]] = part;
      }
      changed.insert(changed.end(), at + cell, at + largest);
      changed.insert(changed.end(), at + largest + largest_size, at + end);
    }
    for (const uint32_t vertex : met) sums_[vertex] = 0;
    return hash;
  }

  bool keep_if_automorphism(const Partition& leaf) {
    Permutation image(size_);
    for (uint32_t at = 0; at < size_; at++) image[path_.back().vertex_at[at]] = leaf.vertex_at[at];
    for (uint32_t vertex = 0; vertex < graph_.leading; vertex++)
      if (!keeps_edges(image, vertex)) return false;
    if ((found_.generators.size() + 1) * graph_.leading > kMostGeneratorNumbers) throw OutOfWork();
    image.resize(graph_.leading);
    for (uint32_t vertex = 0; vertex < graph_.leading; vertex++)
      orbit_[root_of(vertex)] = root_of(image[vertex]);
    found_.generators.push_back(std::move(image));
    return true;
  }

  bool keeps_edges(const Permutation& image, uint32_t vertex) {
    const List from = graph_.neighbors[vertex], to = graph_.neighbors[image[vertex]];
    spend(from.size() + 1);
    const auto color = [&](uint32_t end, size_t i) -> uint64_t {
      return graph_.colors.empty() ? 1 : graph_.colors[graph_.neighbors.starts[end] + i] + 1ull;
    };
    for (size_t i = 0; i < to.size(); i++) sums_[to[i]] = color(image[vertex], i);
    bool kept = from.size() == to.size();
    for (size_t i = 0; i < from.size(); i++) kept &= sums_[image[from[i]]] == color(vertex, i);
    for (const uint32_t other : to) sums_[other] = 0;
    return kept;
  }

  uint32_t root_of(uint32_t vertex) {
    for (; orbit_[vertex] != vertex; vertex = orbit_[vertex])
      orbit_[vertex] = orbit_[orbit_[vertex]];
    return vertex;
  }

  void spend(uint64_t work) {
    job_.check();
    if (work > budget_) throw OutOfWork();
    budget_ -= work;
  }

  const Job& job_;
  const Graph& graph_;
  uint32_t size_;
  uint64_t budget_;
  std::vector<uint64_t> sums_;
  Points met_, met_in_, cells_;
  std::vector<Partition> path_;
  Points targets_;  // the cell in which each node of the first path singles out a vertex
  std::vector<Trace> traces_;
  Points orbit_;  // a union-find forest
  Automorphisms found_;
};

}  // namespace

Automorphisms find_automorphisms(const Job& job, const Graph& graph, uint64_t budget) {
  if (graph.leading == 0) return {};
  return Search(job, graph, budget).run();
}

}  // namespace vcdim::symmetry
