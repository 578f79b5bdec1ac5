// Measures a batch of small classes, and tallies their values.
#pragma once

#include <span>
#include <string_view>

#include "search/job.hpp"
#include "small/word_table.hpp"

namespace vcdim {

// Each class of a batch has a place, from 0, and a value for each measure.
class Census {
 public:
  // For a line that is no plain graph6, a table that is too large, or a search that is too long.
  static constexpr int8_t kDeclined = -2;
  static constexpr size_t kMostMeasures = 9;

  struct Entry {
    uint64_t key;  // the values, seven bits each
    uint64_t count;
    uint32_t first;
  };

  Census(std::vector<Measure> measures, int64_t steps);

  // A class for each line: the closed or the open neighborhoods of its graph.
  void add_graphs(const Job& job, std::string_view lines, bool is_closed);

  // Each table is its numbers of members and of points, and then its rows, in whole words.
  void add_tables(const Job& job, std::span<const Word> tables);

  std::vector<int8_t> values;
  std::vector<Entry> histogram;  // in the order of the first examples
  uint32_t classes = 0;

 private:
  // Measures the class that `fill` writes into the least table that holds it, if any does.
  template <class Fill>
  void add(const Job& job, uint64_t members, uint64_t points, Fill fill);

  const std::vector<Measure> measures_;
  const int64_t steps_;
};

}  // namespace vcdim
