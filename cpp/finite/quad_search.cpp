#include "finite/quad_search.hpp"

#include <numeric>

#include "search/shatter.hpp"
#include "symmetry/stabilizers.hpp"

namespace vcdim {
namespace {

using symmetry::Group;

constexpr uint32_t kQuad = 4;

// Keeps the search from any set that has a tighter quad than the one it started from.
class TightestFirst final : public symmetry::Stabilizers {
 public:
  TightestFirst(const QuadTable& table, const Points& quad, uint32_t tightness, const Group& group,
                Walk& walk)
      : Stabilizers(group, table.system.points(), walk),
        table_(table),
        set_(quad),
        tightness_(tightness),
        walk_(walk) {}

  void narrow(const Points& chosen, const Points& candidates, bool inherited,
              PairList& pairs) override {
    set_.resize(kQuad);
    set_.insert(set_.end(), chosen.begin(), chosen.end());
    for (size_t b = inherited ? set_.size() - 1 : 1; b < set_.size() && tightness_; b++)
      for (size_t a = 0; a < b && pairs.blocks(); a++) {
        walk_.charge(4 * candidates.size() + 16 * pairs.blocks());
        moved_ = candidates;
        moved_.resize(blocks_for(moved_.size()) * kLanes);
        const QuadTable::Pair& pair = table_.move_to_pair(set_[a], set_[b], moved_);
        pairs.narrow([&](uint32_t x, uint32_t first, uint32_t lanes) {
          if (!lanes) return lanes;
          uint32_t fourth[kLanes], passing = 0;
          std::copy_n(&moved_[first], kLanes, fourth);
          pair.group.move_to_leader(moved_[x], fourth);
          const Points& tightness = table_.tightness(pair, pair.group.leader(moved_[x]));
          for (uint32_t lane = 0; lane < kLanes; lane++)
            passing |= (tightness[fourth[lane]] >= tightness_) << lane;
          return lanes & passing;
        });
      }
  }

 private:
  const QuadTable& table_;
  Points set_, moved_;
  uint32_t tightness_;
  Walk& walk_;
};

class QuadSearch {
 public:
  QuadSearch(const Job& job, const QuadTable& table, uint32_t size, Walk& walk)
      : job_(job),
        table_(table),
        size_(size),
        walk_(walk),
        mirrored_(table.has_mirror && job.uses(kMirror)),
        everything_(table.system.points()) {
    std::iota(everything_.begin(), everything_.end(), 0);
    groups_[0] = table.group;
  }

  // Adds to the quad each point in turn that may come next in the least image of one.
  bool choose() {
    const size_t depth = quad_.size();
    const Points branches = next_points();
    for (const uint32_t point : branches) {
      const Walk::Step step = walk_.step(point);
      if (step == Walk::kLeave) break;
      if (step == Walk::kSkip) continue;
      quad_.push_back(point);
      walk_.count_node();
      walk_.charge(kWorkForAPoint * everything_.size());
      groups_[depth + 1] = table_.stabilizer(groups_[depth], point);
      if (depth + 1 == kQuad ? complete() : choose()) return true;
      quad_.pop_back();
      walk_.back();
    }
    if (walk_.paused()) walk_.report_ahead(branches);
    return false;
  }

 private:
  static constexpr uint64_t kWorkForAPoint = 32;

  uint32_t need(size_t chosen) const { return job_.uses(kCellSizes) ? 1u << (size_ - chosen) : 1; }

  Points next_points() {
    const size_t depth = quad_.size();
    const CellMasks cells(table_.by_point, quad_, mirrored_ && depth);
    Points points;
    for (uint32_t point = depth ? quad_.back() + 1 : 0; point < everything_.size(); point++) {
      if (groups_[depth].leader(point) != point) continue;
      job_.check();
      quad_.push_back(point);
      const bool is_least = for_each_equal_image([](const Points&) {});
      quad_.pop_back();
      walk_.charge(64 + is_least * cells.masks.rows() * cells.masks.words());
      if (is_least && cells.smallest_half(point) >= need(depth + 1)) points.push_back(point);
    }
    return points;
  }

  // Moves the chosen points, in each order, to their least image. False if one is below them.
  // Visits the other orders whose image is the points themselves.
  template <class Visit>
  bool for_each_equal_image(Visit visit) const {
    Points order = quad_, image;
    while (std::next_permutation(order.begin(), order.end())) {
      move_to_least(image = order);
      if (image < quad_) return false;
      if (image == quad_) visit(order);
    }
    return true;
  }

  // For as long as the first points become those of the quad. Any further ones move along.
  void move_to_least(Points& points) const {
    for (size_t at = 0; at < quad_.size(); at++) {
      groups_[at].move_to_leader(points[at], points);
      if (points[at] != quad_[at]) return;
    }
  }

  // The symmetries that keep the quad as a set.
  Group keeping_the_quad() const {
    std::vector<Permutation> generators = groups_[kQuad].elements();
    for_each_equal_image([&](Points points) {
      points.insert(points.end(), everything_.begin(), everything_.end());
      move_to_least(points);
      generators.emplace_back(points.begin() + kQuad, points.end());
    });
    walk_.charge((64 + 8 * generators.size()) * everything_.size());
    return Group::mixed_from(everything_.size(), generators);
  }

  // The points that make no tighter quad with three of the four, and leave room for the rest.
  Points candidates_for(const CellMasks& cells, uint32_t tightness, const Group& group) {
    Points leaders, moved;
    for (const uint32_t point : everything_)
      if (group.leader(point) == point) leaders.push_back(point);
    for (uint32_t left_out = 0; left_out < kQuad; left_out++) {
      moved = leaders;
      moved.push_back(quad_[(left_out + 3) % kQuad]);
      const QuadTable::Pair& pair =
          table_.move_to_pair(quad_[(left_out + 1) % kQuad], quad_[(left_out + 2) % kQuad], moved);
      pair.group.move_to_leader(moved.back(), moved);
      const Points& with_triple = table_.tightness(pair, moved.back());
      size_t kept = 0;
      for (size_t at = 0; at < leaders.size(); at++)
        if (with_triple[moved[at]] >= tightness) leaders[kept++] = leaders[at];
      leaders.resize(kept);
    }
    std::vector<bool> passes(everything_.size());
    for (const uint32_t point : leaders) {
      job_.check();
      walk_.charge(cells.masks.rows() * cells.masks.words());
      passes[point] = cells.smallest_half(point) >= need(kQuad + 1);
    }
    Points candidates;
    for (const uint32_t point : everything_)
      if (passes[group.leader(point)]) candidates.push_back(point);
    return candidates;
  }

  bool complete() {
    const CellMasks cells(table_.by_point, quad_, mirrored_);
    const uint32_t tightness =
        job_.uses(kTypeOrder) ? *std::min_element(cells.sizes.begin(), cells.sizes.end()) : 0;
    const Group group = keeping_the_quad();
    const Points candidates = candidates_for(cells, tightness, group);
    if (kQuad + candidates.size() < size_) return false;

    TightestFirst rules(table_, quad_, tightness, group, walk_);
    ShatterSearch search(job_, rules, walk_);
    size_t allowance = job_.bytes_per_thread;
    Splitter splitter(job_, walk_, allowance);
    std::vector<Move> moves;
    for (uint32_t at = 0; at < candidates.size(); at++) moves.push_back({candidates[at], at});
    BitMatrix& first =
        search.start(candidates, cells.sizes.size(), table_.system.rows() >> mirrored_);
    for (uint32_t cell = 0; cell < cells.sizes.size(); cell++)
      splitter.copy(table_.cell, first.add(cells.sizes[cell]), moves,
                    [&](uint32_t word) { return cells.masks[cell][word]; });
    if (!search.run({}, size_ - kQuad)) return false;
    walk_.outcome.points.insert(walk_.outcome.points.end(), quad_.begin(), quad_.end());
    return true;
  }

  const Job& job_;
  const QuadTable& table_;
  uint32_t size_;
  Walk& walk_;
  bool mirrored_;
  Points everything_, quad_;
  Group groups_[kQuad + 1];  // that fix the first points of the quad
};

}  // namespace

Outcome find_from_quads(const Job& job, const QuadTable& table, uint32_t size, const Unit& unit) {
  Walk walk(unit);
  QuadSearch(job, table, size, walk).choose();
  for (uint32_t& point : walk.outcome.points) point = table.system.column_of(point);
  return walk.outcome;
}

}  // namespace vcdim
