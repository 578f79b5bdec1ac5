#include "small/census.hpp"

#include <algorithm>

namespace vcdim {
namespace {

// graph6 has a letter for the size, and then one for each six cells of the upper triangle.
constexpr uint32_t kFirstLetter = 63, kMostVertices = 62;
constexpr uint32_t letters_for(uint32_t size) { return (size * (size - 1) / 2 + 5) / 6; }

template <class Visit>
void for_each_cell(uint32_t size, Visit visit) {
  for (uint32_t later = 1, cell = 0; later < size; later++)
    for (uint32_t earlier = 0; earlier < later; earlier++, cell++)
      visit(cell / 6, 5 - cell % 6, earlier, later);
}

// What each letter adds to the neighborhoods of a small graph, whatever its size.
struct SmallGraphs {
  static constexpr uint32_t kSize = 16;
  using Neighborhoods = std::array<uint16_t, kSize>;

  SmallGraphs() {
    for_each_cell(kSize, [&](uint32_t place, uint32_t shift, uint32_t one, uint32_t other) {
      for (uint32_t letter = 0; letter < 64; letter++) {
        added[place][letter][one] |= (letter >> shift & 1) << other;
        added[place][letter][other] |= (letter >> shift & 1) << one;
      }
    });
  }

  Neighborhoods added[letters_for(kSize)][64] = {};
};

bool read_graph(std::string_view line, bool is_closed, WordTable& table) {
  static const SmallGraphs small;
  if (line.ends_with('\r')) line.remove_suffix(1);
  const auto letter = [&](size_t at) { return uint8_t(line[at]) - kFirstLetter; };
  uint32_t letters = 0;
  for (size_t at = 0; at < line.size(); at++) letters |= letter(at);
  if (line.empty() || letters > 63) return false;
  const uint32_t size = table.members = table.points = letter(0);
  if (size > kMostVertices || line.size() != 1 + letters_for(size)) return false;
  if (size <= SmallGraphs::kSize) {
    SmallGraphs::Neighborhoods neighbors{};
    for (size_t at = 1; at < line.size(); at++) {
      const SmallGraphs::Neighborhoods& added = small.added[at - 1][letter(at)];
      for (uint32_t vertex = 0; vertex < SmallGraphs::kSize; vertex++)
        neighbors[vertex] |= added[vertex];
    }
    std::copy(neighbors.begin(), neighbors.end(), table.rows.begin());
  } else {
    std::fill_n(table.rows.begin(), size, 0);
    for_each_cell(size, [&](uint32_t place, uint32_t shift, uint32_t one, uint32_t other) {
      const Word edge = letter(1 + place) >> shift & 1;
      table.rows[one] |= edge << other, table.rows[other] |= edge << one;
    });
  }
  for (uint32_t vertex = 0; vertex < size; vertex++)
    table.columns[vertex] = table.rows[vertex] =
        (table.rows[vertex] & low_bits(size)) | Word{is_closed} << vertex;
  return true;
}

}  // namespace

Census::Census(std::vector<Measure> measures, int64_t steps)
    : measures_(std::move(measures)), steps_(steps) {
  if (measures_.empty() || measures_.size() > kMostMeasures)
    throw std::invalid_argument("too few measures, or too many");
}

void Census::add_graphs(const Job& job, std::string_view lines, bool is_closed) {
  WordTable table;
  for (const char *start = lines.data(), *end = start + lines.size(); start < end;) {
    const char* stop = std::find(start, end, '\n');
    add(job, read_graph({start, stop}, is_closed, table) ? &table : nullptr);
    start = stop + (stop < end);
  }
}

void Census::add_tables(const Job& job, std::span<const Word> tables) {
  WordTable table;
  while (!tables.empty()) {
    if (tables.size() < 2 || tables[0] > std::min<size_t>(WordTable::kMost, tables.size() - 2))
      throw std::invalid_argument("a table is cut short");
    const bool fits = tables[1] <= WordTable::kMost;
    table.members = tables[0], table.points = fits ? tables[1] : 0;
    for (uint32_t row = 0; row < table.members; row++)
      table.rows[row] = tables[2 + row] & low_bits(table.points);
    table.columns_from_rows();
    add(job, fits ? &table : nullptr);
    tables = tables.subspan(2 + table.members);
  }
}

void Census::add(const Job& job, const WordTable* table) {
  job.check();
  Entry own{0, 0, classes++};
  for (const Measure kind : measures_) {
    values.push_back(table ? measure(*table, kind, steps_).value_or(kDeclined) : kDeclined);
    own.key = own.key << 7 | (values.back() - kDeclined);
  }
  // Without a branch on the values, which no processor could predict.
  size_t place = histogram.size();
  for (size_t at = 0; at < histogram.size(); at++)
    place = histogram[at].key == own.key ? at : place;
  if (place == histogram.size()) histogram.push_back(own);
  histogram[place].count++;
}

}  // namespace vcdim
