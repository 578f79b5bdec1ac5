#include "small/census.hpp"

#include <algorithm>
#include <type_traits>

namespace vcdim {
namespace {

// graph6 has one letter or four for the size, and then one for each six cells of the upper
// triangle.
constexpr uint32_t kFirstLetter = 63, kLongSize = 63;
constexpr uint32_t kNoSize = ~0u;  // which no table holds
constexpr int kMostValue = 125;    // which fits in an entry's key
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

uint32_t letter(std::string_view line, size_t at) { return uint8_t(line[at]) - kFirstLetter; }

// Takes the size off the front of a line, if the line is plain graph6.
uint32_t take_size(std::string_view& line) {
  if (line.ends_with('\r')) line.remove_suffix(1);
  uint32_t letters = 0;
  for (size_t at = 0; at < line.size(); at++) letters |= letter(line, at);
  if (line.empty() || letters > 63) return kNoSize;
  uint32_t size = letter(line, 0);
  line.remove_prefix(1);
  if (size == kLongSize) {
    if (line.size() < 3 || letter(line, 0)) return kNoSize;
    size = letter(line, 1) << 6 | letter(line, 2);
    line.remove_prefix(3);
  }
  return line.size() == letters_for(size) ? size : kNoSize;
}

const SmallGraphs& small_graphs() {
  static const SmallGraphs small;
  return small;
}

template <class Table>
void read_graph(std::string_view cells, bool is_closed, Table& table) {
  const uint32_t size = table.members;
  if (size <= SmallGraphs::kSize) {
    const SmallGraphs& small = small_graphs();
    SmallGraphs::Neighborhoods neighbors{};
    for (size_t at = 0; at < cells.size(); at++) {
      const SmallGraphs::Neighborhoods& added = small.added[at][letter(cells, at)];
      for (uint32_t vertex = 0; vertex < SmallGraphs::kSize; vertex++)
        neighbors[vertex] |= added[vertex];
    }
    for (uint32_t vertex = 0; vertex < SmallGraphs::kSize; vertex++)
      table.rows[vertex] = {{neighbors[vertex]}};
  } else {
    std::fill_n(table.rows.begin(), size, typename Table::PointSet{});
    for_each_cell(size, [&](uint32_t place, uint32_t shift, uint32_t one, uint32_t other) {
      const bool is_edge = letter(cells, place) >> shift & 1;
      table.rows[one].add(other, is_edge), table.rows[other].add(one, is_edge);
    });
  }
  const auto vertices = Table::PointSet::below(size);
  for (uint32_t vertex = 0; vertex < size; vertex++) {
    auto neighbors = table.rows[vertex] & vertices;
    neighbors.add(vertex, is_closed);
    table.rows[vertex] = neighbors;
    if constexpr (std::is_same_v<typename Table::PointSet, typename Table::MemberSet>)
      table.columns[vertex] = neighbors;
  }
  if constexpr (!std::is_same_v<typename Table::PointSet, typename Table::MemberSet>)
    table.columns_from_rows();
}

}  // namespace

Census::Census(std::vector<Measure> measures, int64_t steps)
    : measures_(std::move(measures)), steps_(steps) {
  if (measures_.empty() || measures_.size() > kMostMeasures)
    throw std::invalid_argument("too few measures, or too many");
}

void Census::add_graphs(const Job& job, std::string_view lines, bool is_closed) {
  for (const char *start = lines.data(), *end = start + lines.size(); start < end;) {
    const char* stop = std::find(start, end, '\n');
    std::string_view line(start, stop);
    const uint32_t size = take_size(line);
    add(job, size, size, [&](auto& table) { read_graph(line, is_closed, table); });
    start = stop + (stop < end);
  }
}

void Census::add_tables(const Job& job, std::span<const Word> tables) {
  while (!tables.empty()) {
    const auto is_whole = [&] {
      return (tables[0] | tables[1]) >> 32 == 0 &&
             tables[0] * ((tables[1] + 63) / 64) <= tables.size() - 2;
    };
    if (tables.size() < 2 || !is_whole()) throw std::invalid_argument("a table is cut short");
    const size_t width = (tables[1] + 63) / 64;
    add(job, tables[0], tables[1], [&]<class Table>(Table& table) {
      const auto points = Table::PointSet::below(table.points);
      for (uint32_t row = 0; row < table.members; row++) {
        typename Table::PointSet ones{};
        for (size_t i = 0; i < std::min(width, ones.words.size()); i++)
          ones.words[i] = tables[2 + row * width + i];
        table.rows[row] = ones & points;
      }
      table.columns_from_rows();
    });
    tables = tables.subspan(2 + tables[0] * width);
  }
}

template <class Fill>
void Census::add(const Job& job, uint64_t members, uint64_t points, Fill fill) {
  job.check();
  Entry own{0, 0, classes++};
  const auto record = [&](int value) {
    values.push_back(value > kMostValue ? kDeclined : value);
    own.key = own.key << 7 | (values.back() - kDeclined);
  };
  const auto measure_in = [&]<class Table>(std::type_identity<Table>) {
    if (!Table::holds(members, points)) return false;
    Table table;
    table.members = members, table.points = points;
    fill(table);
    // A step takes longer on longer sets.
    const int64_t steps = steps_ / (1 + Table::MemberSet::kMost / 256);
    for (const Measure kind : measures_) record(table.measure(kind, steps).value_or(kDeclined));
    return true;
  };
  if (!measure_in(std::type_identity<WordTable>{}) &&
      !measure_in(std::type_identity<DoubleTable>{}) &&
      !measure_in(std::type_identity<WideTable>{}) && !measure_in(std::type_identity<TallTable>{}))
    for (size_t i = 0; i < measures_.size(); i++) record(kDeclined);
  // Without a branch on the values, which no processor could predict.
  size_t place = histogram.size();
  for (size_t at = 0; at < histogram.size(); at++)
    place = histogram[at].key == own.key ? at : place;
  if (place == histogram.size()) histogram.push_back(own);
  histogram[place].count++;
}

}  // namespace vcdim
