#include "finite/table_symmetry.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <unordered_map>

namespace vcdim {
namespace {

using symmetry::scrambled;

constexpr size_t kAlwaysSearched = 1 << 15;  // ones
constexpr size_t kBytesForAnEdge = 20;       // while the graph is built
constexpr uint32_t kNone = RowClasses::kNone;

// Points hold their rarer label, so only one with as many ones as zeros can be complemented.
bool is_balanced(const SetSystem& system, uint32_t point) {
  return 2 * system.rows_of(point).size() == system.rows();
}

// Of the points' squared counts of ones, the share of those whose hash is not theirs alone.
double share_alike(const SetSystem& system, std::vector<uint64_t> hashes) {
  double alike = 0, total = 0;
  for (uint32_t first = 0, end = 0; first < system.points(); first = end) {
    const double ones = system.rows_of(first).size();
    while (end < system.points() && system.rows_of(end).size() == ones) end++;
    total += ones * ones * (end - first);
    std::sort(hashes.begin() + first, hashes.begin() + end);
    for (size_t i = first; i < end; i++)
      if ((i > first && hashes[i] == hashes[i - 1]) || (i + 1 < end && hashes[i] == hashes[i + 1]))
        alike += ones * ones;
  }
  return alike / total;
}

// Searches spend their time on the points with the most ones, so a group must move those.
// Two rounds of colour refinement tell nearly all of them apart in a table without symmetry.
bool heavy_points_look_alike(const SetSystem& system) {
  uint32_t balanced = 0;
  while (balanced < system.points() && is_balanced(system, balanced)) balanced++;
  std::vector<uint64_t> row_hashes(system.rows()), hashes(system.points());
  for (uint32_t point = balanced; point < system.points(); point++)
    hashes[point] = scrambled(system.rows_of(point).size());
  for (int round = 0; round < 2; round++) {
    for (uint32_t row = 0; row < system.rows(); row++) {
      uint64_t sum = 0;
      for (const uint32_t point : system.points_of(row)) sum += hashes[point];
      row_hashes[row] = scrambled(sum);
    }
    for (uint32_t point = balanced; point < system.points(); point++) {
      uint64_t sum = 0;
      for (const uint32_t row : system.rows_of(point)) sum += row_hashes[row];
      hashes[point] = scrambled(sum);
    }
    if (share_alike(system, hashes) < 0.25) return false;
  }
  return true;
}

// About the pairs that the plain search tests before it is halfway down, where little is pruned:
// each of the likeliest points in turn keeps its share of the others that it meets often enough.
double plain_cost(const SetSystem& system) {
  const double heaviest = system.rows_of(0).size(), density = 2 * heaviest / system.rows();
  uint32_t heavy = 0;
  while (heavy < system.points() && 2 * system.rows_of(heavy).size() >= heaviest) heavy++;
  double sets = 1;
  for (uint32_t size = 1; size <= std::log2(heaviest) / 2 && size < heavy; size++)
    sets *= density * (heavy - size + 1) / size;
  return sets * heavy;
}

// Where no point has many ones, the plain search is quick, and so must this be. Past some seconds
// of work, the search for the group goes on only if it has more than that to save.
uint64_t budget_for(const SetSystem& system) {
  const double heaviest = system.rows_of(0).size();
  const double passes = std::min(2 * heaviest * heaviest, 2000.0);
  return std::min(0x1p23 + passes * system.ones(), std::max(0x1p32, plain_cost(system)));
}

// Two joined vertices for each point, one for each label, and then a vertex for each row.
symmetry::Graph graph_of(const Job& job, const SetSystem& system) {
  const uint32_t labels = 2 * system.points();
  Lists rows_of;
  for (uint32_t point = 0; point < system.points(); point++) {
    const List ones = system.rows_of(point);
    job.check();
    if (kBytesForAnEdge * (rows_of.items.size() + 2 * ones.size()) > job.bytes_per_thread)
      throw TooLarge();
    rows_of.items.insert(rows_of.items.end(), ones.begin(), ones.end());
    rows_of.end_list();
    for (uint32_t row = 0, at = 0; row < system.rows() && is_balanced(system, point); row++) {
      const bool is_one = at < ones.size() && ones[at] == row;
      at += is_one;
      if (!is_one) rows_of.items.push_back(row);
    }
    rows_of.end_list();
  }
  const Lists labels_of = rows_of.transposed(system.rows());
  symmetry::Graph graph{{}, {}, labels};
  Points& items = graph.neighbors.items;
  items.reserve(2 * rows_of.items.size() + labels);
  for (uint32_t label = 0; label < labels; label++) {
    items.push_back(label ^ 1);
    for (const uint32_t row : rows_of[label]) items.push_back(labels + row);
    graph.neighbors.end_list();
  }
  for (uint32_t row = 0; row < system.rows(); row++) {
    items.insert(items.end(), labels_of[row].begin(), labels_of[row].end());
    graph.neighbors.end_list();
  }
  return graph;
}

// A row's hash is the exclusive or of its points' keys, so complementing points shifts all alike.
class RowHashes {
 public:
  RowHashes(const Job& job, const SetSystem& system, const Permutation& signed_images)
      : images_(system.rows()) {
    std::vector<std::array<uint64_t, 2>> keys(system.points());
    for (uint32_t point = 0; point < system.points(); point++)
      keys[point] = {scrambled(point), scrambled(signed_images[point] / 2)};
    for (uint32_t row = 0; row < system.rows(); row++) {
      job.check();
      uint64_t own = 0, image = 0;
      for (const uint32_t point : system.points_of(row)) {
        own ^= keys[point][0];
        image ^= keys[point][1];
      }
      images_[row] = image;
      rows_.emplace(own, row);
    }
  }

  uint64_t image(uint32_t row) const { return images_[row]; }
  const auto& rows() const { return rows_; }

 private:
  std::vector<uint64_t> images_;
  std::unordered_multimap<uint64_t, uint32_t> rows_;
};

// Row 0 must become some row, which settles the signs. No complement at all is tried first.
void choose_signs(const Job& job, const SetSystem& system, Permutation& signed_images) {
  if (system.points() == 0 || !is_balanced(system, 0)) return;
  const RowHashes hashes(job, system, signed_images);
  const auto fits = [&](uint64_t shift) {
    job.check();
    for (uint32_t row = 0; row < system.rows(); row++)
      if (!hashes.rows().contains(hashes.image(row) ^ shift)) return false;
    return true;
  };
  uint64_t shift = 0;
  for (const uint32_t image : signed_images) shift ^= image % 2 * scrambled(image / 2);
  if (fits(shift)) return;
  uint32_t target = kNone;
  for (const auto& [own, row] : hashes.rows())
    if (row < target && fits(own ^ hashes.image(0))) target = row;
  if (target == kNone) return;
  std::vector<bool> in_target(system.points());
  for (const uint32_t point : system.points_of(target)) in_target[point] = true;
  for (uint32_t& image : signed_images) image = image / 2 * 2 + in_target[image / 2];
  for (const uint32_t point : system.points_of(0)) signed_images[point] ^= 1;
}

}  // namespace

symmetry::Automorphisms find_symmetries(const Job& job, const SetSystem& system) {
  if (system.points() == 0) return {};
  const size_t ones = system.ones();
  if (ones > kAlwaysSearched && !heavy_points_look_alike(system)) return {{}, {}, false};
  symmetry::Automorphisms found =
      symmetry::find_automorphisms(job, graph_of(job, system), budget_for(system));
  for (Permutation& labels : found.generators) {
    for (uint32_t point = 0; point < system.points(); point++) labels[point] = labels[2 * point];
    labels.resize(system.points());
  }
  return found;
}

Points row_images(const Job& job, const SetSystem& system, const Permutation& signed_images) {
  Points images;
  const RowHashes hashes(job, system, signed_images);
  std::vector<uint8_t> is_one(system.points());  // in the image of the row in hand
  uint64_t shift = 0;
  size_t complemented = 0;
  for (const uint32_t image : signed_images)
    if (image % 2) is_one[image / 2] = 1, shift ^= scrambled(image / 2), complemented++;
  for (uint32_t row = 0; row < system.rows(); row++) {
    job.check();
    size_t ones = complemented;
    for (const uint32_t point : system.points_of(row))
      ones += (is_one[signed_images[point] / 2] ^= 1) ? 1 : -1;
    const auto [first, last] = hashes.rows().equal_range(hashes.image(row) ^ shift);
    const auto image = std::find_if(first, last, [&](const auto& other) {
      const List points = system.points_of(other.second);
      return points.size() == ones &&
             std::all_of(points.begin(), points.end(), [&](uint32_t one) { return is_one[one]; });
    });
    if (image == last) break;
    images.push_back(image->second);
    for (const uint32_t point : system.points_of(row)) is_one[signed_images[point] / 2] ^= 1;
  }
  return images;
}

std::optional<uint32_t> row_without_image(const Job& job, const SetSystem& system,
                                          const Permutation& signed_images) {
  const uint32_t row = row_images(job, system, signed_images).size();
  return row < system.rows() ? std::optional(system.given_row(row)) : std::nullopt;
}

Induced induce(const Job& job, const SetSystem& system, const Permutation& columns) {
  // Hashes match the columns with the points. Whatever comes of that is checked row by row.
  uint64_t all_rows = 0;
  std::vector<uint64_t> keys(system.given_rows()), hashes(columns.size());
  for (uint32_t row = 0; row < system.given_rows(); row++) all_rows += keys[row] = scrambled(row);
  Points scratch;
  for (uint32_t column = 0; column < columns.size(); column++) {
    job.check();
    for (const uint32_t row : system.given_column(column, scratch)) hashes[column] += keys[row];
  }
  std::unordered_map<uint64_t, uint32_t> signed_point{{0, kNone}, {all_rows, kNone}};
  for (uint32_t point = 0; point < system.points(); point++) {
    const uint32_t column = system.column_of(point);
    const List given = system.given_column(column, scratch), kept = system.rows_of(point);
    const bool complemented =
        !std::binary_search(given.begin(), given.end(), system.given_row(kept[0]));
    signed_point[hashes[column]] = 2 * point + complemented;
    signed_point[all_rows - hashes[column]] = 2 * point + !complemented;
  }
  Induced induced{Permutation(system.points(), kNone), {}};
  Points source(system.points(), kNone);
  for (uint32_t column = 0; column < columns.size(); column++) {
    const uint32_t from = signed_point[hashes[column]], to = signed_point[hashes[columns[column]]];
    if (from == kNone && to == kNone) continue;
    if (from == kNone || to == kNone) return {{}, column};
    uint32_t& image = induced.signed_images[from / 2];
    if (image == kNone && source[to / 2] == kNone) {
      image = is_balanced(system, from / 2) ? to ^ from % 2 : to / 2 * 2;
      source[to / 2] = from / 2;
    }
    if (source[to / 2] != from / 2) return {{}, column};
  }
  choose_signs(job, system, induced.signed_images);
  return induced;
}

TableGroup::TableGroup(uint32_t points, const std::vector<Permutation>& signed_generators)
    : points(points) {
  std::vector<Permutation> generators = signed_generators;
  for (Permutation& generator : generators)
    for (uint32_t& image : generator) image /= 2;
  ascending = symmetry::Group::mixed_from(points, generators);
  for (Permutation& generator : generators) {
    std::reverse(generator.begin(), generator.end());
    for (uint32_t& image : generator) image = points - 1 - image;
  }
  descending = symmetry::Group::mixed_from(points, generators);
}

}  // namespace vcdim
