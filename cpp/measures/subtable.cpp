#include "measures/subtable.hpp"

#include <string_view>
#include <unordered_map>

namespace vcdim {
namespace {

// Finds a set of bits among many.
class Index {
 public:
  Index(const Job& job, const BitSets& sets, uint32_t count) : words_(sets.words) {
    for (uint32_t i = 0; i < count; i++) {
      job.check();
      places_.emplace(bytes(sets[i]), i);
    }
  }

  uint32_t find(const Words& set) const {
    const auto found = places_.find(bytes(set.data()));
    return found == places_.end() ? kNowhere : found->second;
  }

 private:
  std::string_view bytes(const uint64_t* set) const {
    return {reinterpret_cast<const char*>(set), size_t{words_} * 8};
  }

  uint32_t words_;
  std::unordered_map<std::string_view, uint32_t> places_;
};

}  // namespace

void Subtable::load(const Job& job, const SetSystem& system, Points chosen, size_t& allowance) {
  place_of_.resize(system.points(), kNowhere);
  rows = std::move(chosen);
  points.clear();
  for (const uint32_t row : rows)
    for (const uint32_t point : system.points_of(row))
      if (place_of_[point] == kNowhere) {
        place_of_[point] = 0;
        points.push_back(point);
      }
  std::sort(points.begin(), points.end());
  for (uint32_t place = 0; place < points.size(); place++) place_of_[points[place]] = place;
  matrix_.reset(points.size(), 1, rows.size(), allowance);
  const Cell& cell = matrix_.add_empty(rows.size());
  for (uint32_t at = 0; at < rows.size(); at++) {
    job.check();
    for (const uint32_t point : system.points_of(rows[at])) set_bit(cell, place_of_[point], at);
  }
  for (const uint32_t point : points) place_of_[point] = kNowhere;
}

void Subtable::take_rows(const Subtable& parent, const Selection& selection) {
  rows.clear();
  for (uint32_t word = 0; word < selection.mask.size(); word++)
    for_each_bit(selection.mask[word], 64 * word,
                 [&](uint32_t at) { rows.push_back(parent.rows[at]); });
}

void Subtable::take_points(const Job& job, const Subtable& parent, const Selection& selection,
                           const Points& places, size_t& allowance) {
  points.resize(places.size());
  moves_.resize(places.size());
  for (uint32_t at = 0; at < places.size(); at++) {
    points[at] = parent.points[places[at]];
    moves_[at] = {places[at], at};
  }
  matrix_.reset(points.size(), 1, rows.size(), allowance);
  selection.copy(job, parent.cell(), matrix_.add(rows.size()), moves_);
}

DenseTable::DenseTable(const Job& job, const SetSystem& system)
    : system(system),
      by_row(job, system.rows(), system.points(), [&](uint32_t i) { return system.points_of(i); }),
      by_point(job, system.points(), system.rows(), [&](uint32_t i) { return system.rows_of(i); }) {
}

Points DenseTable::row_images(const Job& job, const Points& signed_images) const {
  const Index index(job, by_row, system.rows());
  Words complemented(by_row.words), image;
  for (const uint32_t one : signed_images)
    if (one % 2) flip_bit(complemented.data(), one / 2);
  Points images;
  for (uint32_t row = 0; row < system.rows(); row++) {
    job.check();
    image = complemented;
    for (const uint32_t point : system.points_of(row))
      flip_bit(image.data(), signed_images[point] / 2);
    images.push_back(index.find(image));
    if (images.back() == kNowhere) throw std::invalid_argument("that is no symmetry");
  }
  return images;
}

Points DenseTable::points_of_columns(const Job& job) const {
  const Index index(job, by_point, system.points());
  Points kept(system.given_rows(), kNowhere), points, scratch;
  for (uint32_t row = 0; row < system.rows(); row++) kept[system.given_row(row)] = row;
  Words ones;
  for (uint32_t column = 0; column < system.given_columns(); column++) {
    job.check();
    ones.assign(by_point.words, 0);
    for (const uint32_t row : system.given_column(column, scratch))
      if (kept[row] != kNowhere) flip_bit(ones.data(), kept[row]);
    points.push_back(index.find(ones));
    if (points.back() != kNowhere || ones.empty()) continue;
    for (uint64_t& word : ones) word = ~word;
    ones.back() &= last_word(system.rows());
    points.back() = index.find(ones);
  }
  return points;
}

}  // namespace vcdim
