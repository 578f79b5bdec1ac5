#include <algorithm>

#include "bindings/common.hpp"
#include "small/census.hpp"

namespace vcdim {
namespace {

using Indices = Array<const uint32_t>;

std::optional<std::tuple<Word, int64_t, size_t>> of_ones(uint32_t rows, uint32_t columns,
                                                         const Indices& one_rows,
                                                         const Indices& one_columns,
                                                         int64_t steps) {
  require(rows && WordTable::holds(rows, columns), "no small table");
  require(one_rows.size() == one_columns.size(), "unequal lengths");
  WordTable table{rows, columns, {}, {}};
  for (size_t i = 0; i < one_rows.size(); i++) {
    require(one_rows(i) < rows && one_columns(i) < columns, "index out of range");
    table.rows[one_rows(i)].add(one_columns(i));
  }
  const auto first = table.rows.begin();
  std::sort(first, first + rows, [](Bits<1> a, Bits<1> b) { return a.words[0] < b.words[0]; });
  table.members = std::unique(first, first + rows) - first;
  table.columns_from_rows();
  const std::optional<Shattered> found = largest_shattered(table, steps);
  if (!found) return std::nullopt;
  return std::tuple(found->points, found->nodes, table.members);
}

}  // namespace

void bind_small_classes(nb::module_& m) {
  nb::enum_<Measure>(m, "Measure")
      .value("VC", Measure::kVc)
      .value("DUAL", Measure::kDual)
      .value("LITTLESTONE", Measure::kLittlestone)
      .value("TEACHING", Measure::kTeaching)
      .value("BEST_TEACHING", Measure::kBestTeaching)
      .value("RECURSIVE_TEACHING", Measure::kRecursiveTeaching)
      .value("STAR", Measure::kStar)
      .value("NO_CLASH", Measure::kNoClash)
      .value("POSITIVE_NO_CLASH", Measure::kPositiveNoClash);

  using Measures = std::vector<Measure>;
  nb::class_<Census>(m, "Census")
      .def_ro_static("DECLINED", &Census::kDeclined)
      .def_static("of_graphs",
                  [](const Measures& measures, int64_t steps, const nb::bytes& lines,
                     bool is_closed, const Job& job) {
                    const std::string_view text(lines.c_str(), lines.size());
                    const nb::gil_scoped_release without_gil;
                    Census census(measures, steps);
                    census.add_graphs(job, text, is_closed);
                    return census;
                  })
      .def_static(
          "of_tables",
          [](const Measures& measures, int64_t steps, const Array<const Word>& tables,
             const Job& job) {
            Census census(measures, steps);
            census.add_tables(job, {tables.data(), tables.size()});
            return census;
          },
          WithoutGil())
      .def_ro("classes", &Census::classes)
      .def_prop_ro("values",
                   [](const Census& census) {
                     return nb::bytes(census.values.data(), census.values.size());
                   })
      .def_prop_ro("histogram", [](const Census& census) {
        std::vector<std::pair<uint32_t, uint64_t>> entries;
        for (const Census::Entry& entry : census.histogram)
          entries.emplace_back(entry.first, entry.count);
        return entries;
      });
  m.def("largest_shattered", of_ones);
}

}  // namespace vcdim
