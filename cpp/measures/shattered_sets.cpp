#include "measures/shattered_sets.hpp"

#include <numeric>
#include <optional>

namespace vcdim {
namespace {

struct Enough {};

}  // namespace

// A node has a cell for each labeling of the chosen items, and the later items that split them all.
// `visit(chosen, items, places)` gets the last items that complete a set.
template <class Visit>
class ShatteredSets::Walker {
 public:
  Walker(const ShatteredSets& sets, const Job& job, Visit visit)
      : sets_(sets),
        job_(job),
        visit_(visit),
        allowance_(job.bytes_per_thread),
        levels_(sets.size_) {
    if (sets.sparse_) cutter_.emplace(job, *sets.sparse_);
  }

  // Skips the sets that part from `after` at a lower item, and takes second items by their
  // `shared_next`.
  void walk(uint32_t root, const Points& after, std::atomic<uint32_t>* shared_next) {
    after_ = &after, shared_next_ = shared_next;
    chosen_.clear();
    const bool is_on_path = !after.empty() && after[0] == root;
    cutter_ ? cut_around(root, is_on_path) : choose(sets_.whole_, root, is_on_path);
  }

 private:
  struct Level {
    Points partners;
    Node child;
  };

  Level& enter(uint32_t item) {
    job_.check();
    if (sets_.has_enough_.load(std::memory_order_relaxed)) throw Enough();
    chosen_.push_back(item);
    return levels_[chosen_.size() - 1];
  }

  void choose(const Node& node, uint32_t place, bool is_on_path) {
    Level& own = enter(node.items[place]);
    const uint32_t left = sets_.size_ - chosen_.size();
    find_partners(node, place, 1 << (left - 1), own.partners);
    if (left == 1) {
      complete(node.items, own.partners, is_on_path);
    } else if (own.partners.size() >= left) {
      split(node, place, own);
      branch(own.child, is_on_path);
    }
    chosen_.pop_back();
  }

  // A partner has at least the root's ones, and neither has more ones than zeros. So the outside
  // cell gives a partner each label at least as often as the inside cell gives it the other.
  void cut_around(uint32_t root, bool is_on_path) {
    Level& own = enter(root);
    const uint32_t point = sets_.point_of_[root], left = sets_.size_ - 1, need = 1 << (left - 1);
    const uint32_t inside = sets_.sparse_->rows_of(point).size();
    Points points = cutter_->partners(
        point, sets_.ends_[root], cutter_->inside_cost(point), [&](uint32_t other, uint32_t ones) {
          return ones >= need && inside - ones >= need && sets_.item_of_[other] > root;
        });
    if (points.size() < left) return;
    Points& items = own.child.items;
    items.clear();
    for (const uint32_t other : points) items.push_back(sets_.item_of_[other]);
    std::sort(items.begin(), items.end());
    if (left == 1) {
      own.partners.resize(items.size());
      std::iota(own.partners.begin(), own.partners.end(), 0);
      return complete(items, own.partners, is_on_path);
    }
    moves_.clear();
    for (uint32_t at = 0; at < items.size(); at++) {
      points[at] = sets_.point_of_[items[at]];
      moves_.push_back({at, at});
    }
    const Cutter::Rows rows = cutter_->rows_that_differ(point, points);
    BitMatrix& matrix = own.child.matrix;
    matrix.reset(points.size(), 2, rows.listed.size() + 1, allowance_);
    cutter_->fill_both(point, rows, points, moves_, matrix);
    std::swap(matrix.cells[0], matrix.cells[1]);
    branch(own.child, is_on_path);
  }

  void complete(const Points& items, Points& places, bool is_on_path) {
    if (is_on_path) std::erase_if(places, [&](uint32_t at) { return items[at] <= after_->back(); });
    if (!places.empty()) visit_(chosen_, items, places);
  }

  void branch(const Node& node, bool is_on_path) {
    const uint32_t depth = chosen_.size(), left = sets_.size_ - depth;
    const auto next = [&](uint32_t at) {
      return depth == 1 && shared_next_ ? (*shared_next_)++ : at;
    };
    for (uint32_t at = next(0); at + left <= node.items.size(); at = next(at + 1)) {
      const uint32_t item = node.items[at];
      if (!is_on_path || item >= (*after_)[depth])
        choose(node, at, is_on_path && item == (*after_)[depth]);
    }
  }

  // The later places that, with this one, cut each cell into four parts of `need` or more.
  void find_partners(const Node& node, uint32_t place, int32_t need, Points& partners) {
    const uint32_t count = node.items.size();
    partners.clear();
    if (sets_.stride_ == 2) {
      for (uint32_t other = place + 1; other < count; other++)
        if (std::all_of(node.matrix.cells.begin(), node.matrix.cells.end(),
                        [&](const Cell& cell) { return quarters(cell, place, other, need); }))
          partners.push_back(other);
      return;
    }
    pairs_.clear();
    for (uint32_t block = (place + 1) / kLanes; block * kLanes < count; block++) {
      const uint32_t first = std::max(block * kLanes, place + 1) - block * kLanes;
      const uint32_t end = std::min(count - block * kLanes, kLanes);
      pairs_.push_back({place, block << kLanes | ((1u << end) - (1u << first))});
    }
    size_t blocks = pairs_.size();
    const auto is_mostly_zeros = [&](const Cell& cell) {
      return cutter_ && uint32_t(cell.ones[place]) < cell.words;
    };
    for (const Cell& cell : node.matrix.cells)
      if (!is_mostly_zeros(cell) &&
          !(blocks = job_.kernels->filter_pairs(cell, need, pairs_.data(), blocks)))
        return;
    for (const PairBlock& pair : std::span(pairs_.data(), blocks))
      for_each_bit(pair.block_and_lanes & 0xff, (pair.block_and_lanes >> kLanes) * kLanes,
                   [&](uint32_t other) { partners.push_back(other); });
    for (const Cell& cell : node.matrix.cells) {
      if (partners.empty() || !is_mostly_zeros(cell)) continue;
      selection_.choose_side(cell, place, true);
      const int32_t ones = selection_.plan();
      std::erase_if(partners, [&](uint32_t other) {
        const int32_t both = selection_.ones(cell, other), only = cell.ones[other] - both;
        return std::min({both, ones - both, only, cell.size - ones - only}) < need;
      });
    }
  }

  static bool quarters(const Cell& cell, uint32_t place, uint32_t other, int32_t need) {
    for (uint32_t labels = 0; labels < 4; labels++) {
      const uint32_t x = 2 * place + labels / 2, y = 2 * other + labels % 2;
      int32_t both = 0;
      for (uint32_t word = 0; word < cell.words && both < need; word++)
        both += std::popcount(word_of(cell, x, word) & word_of(cell, y, word));
      if (both < need) return false;
    }
    return true;
  }

  void split(const Node& node, uint32_t place, Level& own) {
    const uint32_t stride = sets_.stride_;
    Node& child = own.child;
    child.items.clear();
    moves_.clear();
    for (const uint32_t other : own.partners) {
      child.items.push_back(node.items[other]);
      for (uint32_t at = 0; at < stride; at++)
        moves_.push_back({stride * other + at, uint32_t(moves_.size())});
    }
    child.matrix.reset(moves_.size(), 2 * node.matrix.cells.size(), node.matrix.rows(), allowance_);
    for (const Cell& cell : node.matrix.cells)
      for (const uint32_t label : {0, 1}) {
        selection_.choose_side(cell, stride == 2 ? 2 * place + label : place, stride == 2 || label);
        selection_.copy(job_, cell, child.matrix.add(selection_.plan()), moves_);
      }
    auto& cells = child.matrix.cells;  // the small ones rule out the most
    std::sort(cells.begin(), cells.end(), [](auto& a, auto& b) { return a.size < b.size; });
  }

  const ShatteredSets& sets_;
  const Job& job_;
  Visit visit_;
  size_t allowance_;
  std::vector<Level> levels_;
  const Points* after_ = nullptr;
  std::atomic<uint32_t>* shared_next_ = nullptr;
  Points chosen_;
  std::vector<PairBlock> pairs_;
  std::vector<Move> moves_;
  Selection selection_;
  std::optional<Cutter> cutter_;
};

ShatteredSets::ShatteredSets(const Job& job, const SetSystem& system, const Points& points,
                             Points weights, std::vector<Root> roots, uint32_t size, bool is_sparse)
    : totals(size + 1),
      size_(size),
      stride_(1),
      weights_(std::move(weights)),
      roots_(std::move(roots)),
      next_second_(roots_.size()) {
  if (is_sparse) {
    sparse_ = &system, point_of_ = points;
    item_of_.resize(system.points());
    ends_.resize(points.size());
    for (uint32_t item = points.size(), end = 0; item--; end = std::max(end, points[item] + 1))
      item_of_[points[item]] = item, ends_[item] = end;
    return;
  }
  size_t allowance = job.bytes_per_thread;
  whole_.matrix.reset(points.size(), 1, system.rows(), allowance);
  const Cell& cell = whole_.matrix.add_empty(system.rows());
  for (uint32_t item = 0; item < points.size(); item++) {
    job.check();
    whole_.items.push_back(item);
    for (const uint32_t row : system.rows_of(points[item])) set_bit(cell, item, row);
  }
}

ShatteredSets::ShatteredSets(const Job& job, List labels, uint32_t points,
                             const std::vector<std::array<uint32_t, 3>>& items, uint32_t size)
    : totals(size + 1),
      size_(size),
      stride_(2),
      weights_(items.size(), 1),
      next_second_(items.size()) {
  const uint32_t rows = labels.size() / points;
  size_t allowance = job.bytes_per_thread;
  whole_.matrix.reset(2 * items.size(), 1, rows, allowance);
  const Cell& cell = whole_.matrix.add_empty(rows);
  for (uint32_t item = 0; item < items.size(); item++) {
    job.check();
    whole_.items.push_back(item);
    roots_.emplace_back(item, item + 1);
    const auto [point, one, other] = items[item];
    for (uint32_t row = 0; row < rows; row++) {
      const uint32_t label = labels[size_t{row} * points + point];
      if (label == one || label == other) set_bit(cell, 2 * item + (label == other), row);
    }
  }
}

bool ShatteredSets::count(const Job& job, uint64_t enough) {
  std::vector<Count> own(size_ + 1);
  Root root;
  Points found;
  uint64_t met = 0;
  Walker walker(*this, job, [&](const Points& chosen, const Points& items, const Points& places) {
    Count weight = root.second - root.first;
    uint32_t alike = 0;
    for (const uint32_t item : chosen) weight *= weights_[item], alike += item < root.second;
    uint64_t last[2] = {};
    for (const uint32_t place : places) last[items[place] < root.second] += weights_[items[place]];
    own[alike] += weight * last[0], own[alike + 1] += weight * last[1];
    if (found.empty()) (found = chosen).push_back(items[places[0]]);
    if ((met += places.size()) > enough) has_enough_ = true;
  });
  const auto hand_in = [&] {
    const std::lock_guard lock(mutex_);
    for (uint32_t alike = 0; alike <= size_; alike++) totals[alike] += own[alike];
    if (example.empty()) example = found;
  };
  const auto take = [&](uint32_t place) {
    root = roots_[place];
    walker.walk(root.first, {}, &next_second_[place]);
    next_second_[place] = kNowhere / 2;
  };
  try {
    for (uint32_t place; (place = next_root_++) < roots_.size();) take(place);
    for (uint32_t place = 0; place < roots_.size() && size_ > 2; place++)
      if (next_second_[place] < kNowhere / 2) take(place);
  } catch (const Enough&) {
  } catch (...) {
    hand_in();
    throw;
  }
  hand_in();
  return has_enough_;
}

Points ShatteredSets::list(const Job& job, const Points& after, size_t most) const {
  Points sets;
  Walker walker(*this, job, [&](const Points& chosen, const Points& items, const Points& places) {
    for (const uint32_t place : places) {
      sets.insert(sets.end(), chosen.begin(), chosen.end());
      sets.push_back(items[place]);
      if (sets.size() >= most * size_) throw Enough();
    }
  });
  try {
    for (const Root& root : roots_)
      if (after.empty() || root.first >= after[0]) walker.walk(root.first, after, nullptr);
  } catch (const Enough&) {
  }
  return sets;
}

std::vector<uint64_t> row_weights(const SetSystem& system, const Points& points,
                                  const Points& weights) {
  std::vector<uint64_t> totals(system.rows());
  for (size_t item = 0; item < points.size(); item++)
    for (const uint32_t row : system.rows_of(points[item])) totals[row] += weights[item];
  return totals;
}

}  // namespace vcdim
