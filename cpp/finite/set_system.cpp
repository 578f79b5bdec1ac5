#include "finite/set_system.hpp"

#include <algorithm>
#include <numeric>
#include <string_view>
#include <unordered_map>
#include <utility>

namespace vcdim {
namespace {

Lists sorted_without_repeats(const Lists& lists) {
  Lists clean;
  clean.items.reserve(lists.items.size());
  for (uint32_t i = 0; i < lists.size(); i++) {
    const auto first = clean.items.insert(clean.items.end(), lists[i].begin(), lists[i].end());
    if (!std::is_sorted(first, clean.items.end())) std::sort(first, clean.items.end());
    clean.items.erase(std::unique(first, clean.items.end()), clean.items.end());
    clean.end_list();
  }
  return clean;
}

// Adds the rows that give a column its rarer label, by their numbers among the `distinct` ones.
void append_lighter_side(List column, const Points& renumbered, uint32_t distinct, Points& ones,
                         Points& side) {
  ones.clear();
  for (const uint32_t row : column)
    if (renumbered[row] != RowClasses::kNone) ones.push_back(renumbered[row]);
  // At exactly half, row 0 decides, so that complementary columns still come out equal.
  if (2 * ones.size() + (!ones.empty() && ones[0] == 0) > distinct) {
    for (uint32_t row = 0, at = 0; row < distinct; row++) {
      if (at < ones.size() && ones[at] == row)
        at++;
      else
        side.push_back(row);
    }
  } else {
    side.insert(side.end(), ones.begin(), ones.end());
  }
}

Points places_of(const Points& rows, uint32_t count) {
  Points places(count, RowClasses::kNone);
  for (uint32_t i = 0; i < rows.size(); i++) places[rows[i]] = i;
  return places;
}

}  // namespace

void RowClasses::refine(List column) {
  const uint32_t stamp = ++columns_seen_;
  size_t classes = splits_.size(), touched = touched_.size();
  splits_.resize(classes + column.size());
  touched_.resize(touched + column.size());
  for (const uint32_t row : column) {
    const uint32_t old = class_of_[row];
    touched_[touched] = row;
    touched += old == 0;
    const bool fresh = splits_[old].column != stamp;
    const uint32_t into = fresh ? classes : splits_[old].into;
    classes += fresh;
    splits_[old] = {stamp, into};
    class_of_[row] = into;
  }
  splits_.resize(classes);
  touched_.resize(touched);
}

Points RowClasses::take_leaders() {
  Points leaders;
  for (const uint32_t row : touched_) {
    Split& split = splits_[std::exchange(class_of_[row], 0)];
    if (std::exchange(split.column, kNone) != kNone) leaders.push_back(row);
  }
  touched_.clear();
  splits_.assign(1, {0, 0});
  columns_seen_ = 0;
  return leaders;
}

SetSystem::SetSystem(uint32_t rows, const Lists& columns)
    : given_rows_(rows), given_lists_(sorted_without_repeats(columns)) {
  Points every_column(columns.size());
  std::iota(every_column.begin(), every_column.end(), 0);
  kept_rows_ = labeling_rows(every_column);
  const uint32_t distinct = kept_rows_.size();
  const Points renumbered = places_of(kept_rows_, rows);

  Lists lighter;
  Points ones;
  for (const uint32_t column : every_column) {
    append_lighter_side(given_lists_[column], renumbered, distinct, ones, lighter.items);
    lighter.end_list();
  }

  const Lists by_row = lighter.transposed(distinct);
  RowClasses equal_columns(columns.size());
  for (uint32_t row = 0; row < distinct; row++) equal_columns.refine(by_row[row]);
  column_of_ = equal_columns.take_leaders();
  std::sort(column_of_.begin(), column_of_.end(), [&](uint32_t a, uint32_t b) {
    return std::pair(lighter[b].size(), a) < std::pair(lighter[a].size(), b);
  });
  for (const uint32_t column : column_of_) {
    rows_of_.items.insert(rows_of_.items.end(), lighter[column].begin(), lighter[column].end());
    rows_of_.end_list();
  }
  points_of_ = rows_of_.transposed(distinct);
}

SetSystem::SetSystem(const BitRows& table, size_t bytes)
    : given_rows_(table.rows()),
      given_bits_(table.transposed()),
      kept_rows_(table.distinct_rows()) {
  const uint32_t distinct = kept_rows_.size();
  BitRows lighter = distinct == given_rows_ ? given_bits_ : table.taken(kept_rows_).transposed();
  Points ones(lighter.rows());
  for (uint32_t column = 0; column < lighter.rows() && distinct; column++) {
    if (2 * lighter.ones(column) + (lighter[column][0] & 1) > distinct) lighter.complement(column);
    ones[column] = lighter.ones(column);
  }
  column_of_ = lighter.distinct_rows();
  std::erase_if(column_of_, [&](uint32_t column) { return ones[column] == 0; });
  std::sort(column_of_.begin(), column_of_.end(),
            [&](uint32_t a, uint32_t b) { return std::pair(ones[b], a) < std::pair(ones[a], b); });
  size_t total = 0;
  for (const uint32_t column : column_of_) total += ones[column];
  if (total > bytes / (2 * sizeof(uint32_t))) throw TooLarge();
  lighter = lighter.taken(column_of_);
  rows_of_ = lighter.as_lists();
  points_of_ = lighter.transposed().as_lists();
}

List SetSystem::given_column(uint32_t column, Points& scratch) const {
  if (given_bits_.rows() == 0) return given_lists_[column];
  scratch.clear();
  given_bits_.append_ones(column, scratch);
  return scratch;
}

uint32_t SetSystem::points_with(size_t ones) const {
  uint32_t first = 0;
  for (uint32_t end = points(); first < end;) {
    const uint32_t middle = first + (end - first) / 2;
    rows_of(middle).size() >= ones ? first = middle + 1 : end = middle;
  }
  return first;
}

Points SetSystem::points_of_columns(const Job& job) const {
  const auto bytes = [](List rows) {
    return std::string_view(reinterpret_cast<const char*>(rows.data()), rows.size_bytes());
  };
  Points found = places_of(column_of_, given_columns());
  if (points() == given_columns()) return found;
  std::unordered_map<std::string_view, uint32_t> point_with(points());
  for (uint32_t point = 0; point < points(); point++)
    job.check(), point_with.emplace(bytes(rows_of(point)), point);
  const Points renumbered = places_of(kept_rows_, given_rows_);
  Points scratch, ones, side;
  for (uint32_t column = 0; column < given_columns(); column++) {
    if (job.check(); found[column] != RowClasses::kNone) continue;
    side.clear();
    append_lighter_side(given_column(column, scratch), renumbered, rows(), ones, side);
    if (!side.empty()) found[column] = point_with.at(bytes(side));
  }
  return found;
}

uint32_t SetSystem::heavy_points() const {
  constexpr uint64_t kMostBits = uint64_t{1} << 26;
  return std::min<uint64_t>(points(), kMostBits / std::max(rows(), 64u));
}

const Cell& SetSystem::heavy_table() const {
  std::call_once(heavy_->is_built, [&] {
    size_t allowance = SIZE_MAX;
    heavy_->matrix.reset(heavy_points(), 1, rows(), allowance);
    heavy_->cell = heavy_->matrix.add_empty(rows());
    for (uint32_t point = 0; point < heavy_points(); point++)
      for (const uint32_t row : rows_of(point)) set_bit(heavy_->cell, point, row);
  });
  return heavy_->cell;
}

Points SetSystem::labeling_rows(const Points& columns) const {
  RowClasses classes(given_rows_);
  std::vector<bool> empty(given_rows_, true);
  Points scratch;
  for (const uint32_t column : columns) {
    const List ones = given_column(column, scratch);
    classes.refine(ones);
    for (const uint32_t row : ones) empty[row] = false;
  }
  Points leaders = classes.take_leaders();
  const uint32_t first_empty = std::find(empty.begin(), empty.end(), true) - empty.begin();
  if (first_empty < given_rows_) leaders.push_back(first_empty);
  std::sort(leaders.begin(), leaders.end());
  return leaders;
}

Lists SetSystem::restricted(const Points& rows, const Points& columns) const {
  const Points place = places_of(rows, given_rows_);
  Lists by_column;
  Points scratch;
  for (const uint32_t column : columns) {
    for (const uint32_t row : given_column(column, scratch))
      if (place[row] != RowClasses::kNone) by_column.items.push_back(place[row]);
    by_column.end_list();
  }
  return by_column.transposed(rows.size());
}

}  // namespace vcdim
