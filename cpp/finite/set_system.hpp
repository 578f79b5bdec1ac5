// A finite class as a sparse 0/1 table: a row is a classifier, a column a point.
#pragma once

#include <memory>
#include <mutex>

#include "finite/bit_rows.hpp"

namespace vcdim {

// Rows that are equal on the columns seen so far. It costs one step for each 1 seen.
class RowClasses {
 public:
  static constexpr uint32_t kNone = ~0u;

  explicit RowClasses(uint32_t rows) : class_of_(rows) {}

  void refine(List column);

  uint32_t touched() const { return touched_.size(); }

  // The first row seen of each class, but for the rows that no column touched. Starts afresh.
  Points take_leaders();

 private:
  struct Split {
    uint32_t column, into;
  };
  std::vector<uint32_t> class_of_;  // 0 if untouched
  std::vector<Split> splits_{{0, 0}};
  uint32_t columns_seen_ = 0;
  Points touched_;
};

// The table as given, and a reduced copy with the same growth function for the searches:
// no equal rows, no constant, equal or complementary columns, and no column more than half ones.
// The reduced columns are called points, and are numbered by falling count of ones.
class SetSystem {
 public:
  // Takes the table's columns, each a list of rows in any order, repeats allowed.
  SetSystem(uint32_t rows, const Lists& columns);

  // The same from a dense table, and much quicker there. Throws TooLarge if the reduced copy would
  // take more than `bytes`.
  SetSystem(const BitRows& table, size_t bytes);

  uint32_t given_rows() const { return given_rows_; }
  uint32_t given_columns() const { return std::max(given_lists_.size(), given_bits_.rows()); }

  // The rows with a 1 in a given column, ascending. They may be written into `scratch`.
  List given_column(uint32_t column, Points& scratch) const;

  uint32_t rows() const { return points_of_.size(); }
  uint32_t points() const { return rows_of_.size(); }
  List rows_of(uint32_t point) const { return rows_of_[point]; }
  List points_of(uint32_t row) const { return points_of_[row]; }
  size_t ones() const { return rows_of_.items.size(); }
  size_t ones_of_first(size_t count) const {
    return rows_of_.starts[std::min<size_t>(count, points())];
  }
  bool has_one(uint32_t row, uint32_t point) const {
    return std::binary_search(points_of(row).begin(), points_of(row).end(), point);
  }
  uint32_t column_of(uint32_t point) const { return column_of_[point]; }
  uint32_t given_row(uint32_t row) const { return kept_rows_[row]; }

  // The points with at least so many ones are those below the one returned.
  uint32_t points_with(size_t ones) const;

  // For each given column, the point that it equals or complements. RowClasses::kNone if constant.
  Points points_of_columns(const Job& job) const;

  // For each labeling of these given columns, the first given row that has it.
  Points labeling_rows(const Points& columns) const;

  // For each of these given rows, the places among `columns` where it has a 1.
  Lists restricted(const Points& rows, const Points& columns) const;

  // The first points, which have the most ones, as a dense table. It is built on first use.
  uint32_t heavy_points() const;
  const Cell& heavy_table() const;

 private:
  struct HeavyTable {
    std::once_flag is_built;
    BitMatrix matrix;
    Cell cell;
  };

  std::unique_ptr<HeavyTable> heavy_ = std::make_unique<HeavyTable>();
  uint32_t given_rows_;
  Lists given_lists_;  // The given columns are in one of these two.
  BitRows given_bits_;
  Lists rows_of_, points_of_;
  Points column_of_, kept_rows_;
};

}  // namespace vcdim
