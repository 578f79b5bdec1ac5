#include "bindings/common.hpp"
#include "finite/growth_search.hpp"
#include "finite/quad_search.hpp"
#include "finite/set_search.hpp"

namespace vcdim {
namespace {

using Indices = Array<const uint32_t>;

constexpr size_t kLeastDenseOnes = 1024;  // fewer are sorted before bits are even transposed

SetSystem from_ones(uint32_t rows, uint32_t columns, const Indices& one_rows,
                    const Indices& one_columns) {
  require(one_rows.size() == one_columns.size(), "unequal lengths");
  const List row_of(one_rows.data(), one_rows.size()),
      column_of(one_columns.data(), one_columns.size());
  for (size_t i = 0; i < row_of.size(); i++)
    require(row_of[i] < rows && column_of[i] < columns, "index out of range");
  if (row_of.size() < kLeastDenseOnes || uint64_t{rows} * columns / 16 > row_of.size())
    return {rows, Lists::grouped(columns, column_of, row_of)};
  BitRows table(rows, columns);
  for (size_t i = 0; i < row_of.size(); i++) table.set(row_of[i], column_of[i]);
  return {table, SIZE_MAX};
}

SetSystem from_bits(uint32_t rows, uint32_t columns, const Array<const uint8_t>& bits,
                    size_t bytes) {
  const size_t row_bytes = 8 * size_t{words_for(columns)};
  require(columns && bits.size() == rows * row_bytes, "no whole rows");
  BitRows table(rows, columns);
  std::copy_n(bits.data(), bits.size(), reinterpret_cast<uint8_t*>(table[0]));
  for (uint32_t row = 0; row < rows; row++) table[row][table.words() - 1] &= last_word(columns);
  return {table, bytes};
}

Points labeling_rows(const SetSystem& system, const Points& columns) {
  for (const uint32_t column : columns) require(column < system.given_columns(), "no such column");
  return system.labeling_rows(columns);
}

template <class T>
nb::bytes as_bytes(const std::vector<T>& numbers) {
  PyObject* bytes = PyBytes_FromStringAndSize(reinterpret_cast<const char*>(numbers.data()),
                                              numbers.size() * sizeof(T));
  if (!bytes) throw nb::python_error();
  return nb::steal<nb::bytes>(bytes);
}

}  // namespace

void bind_finite_classes(nb::module_& m) {
  nb::class_<SetSystem>(m, "SetSystem")
      .def_static("from_ones", from_ones, WithoutGil())
      .def_static("from_bits", from_bits, WithoutGil())
      .def_prop_ro("rows", &SetSystem::rows)
      .def_prop_ro("points", &SetSystem::points)
      .def("ones_of_first", &SetSystem::ones_of_first)
      .def("points_of_columns", &SetSystem::points_of_columns, WithoutGil())
      .def("ones",
           [](const SetSystem& system, uint32_t point) {
             require(point < system.points(), "no such point");
             return system.rows_of(point).size();
           })
      .def("columns",
           [](const SetSystem& system) {
             Points columns;
             for (uint32_t point = 0; point < system.points(); point++)
               columns.push_back(system.column_of(point));
             return columns;
           })
      .def("given_rows",
           [](const SetSystem& system) {
             Points rows;
             for (uint32_t row = 0; row < system.rows(); row++)
               rows.push_back(system.given_row(row));
             return rows;
           })
      .def("count_labelings",
           [](const SetSystem& system, const Points& columns) {
             return labeling_rows(system, columns).size();
           })
      .def("labelings", [](const SetSystem& system, const Points& columns) {
        const Points rows = labeling_rows(system, columns);
        const Lists ones = system.restricted(rows, columns);
        return nb::make_tuple(as_bytes(rows), as_bytes(ones.starts), as_bytes(ones.items));
      });

  m.def(
      "shatter_columns",
      [](const SetSystem& system, const TableGroup& group, uint32_t size, const Job& job,
         const Unit& unit) {
        require(group.points == system.points(), "another table's group");
        require(size >= 1 && size <= 30, "size out of range");
        return find_shattered(job, system, group, size, unit);
      },
      WithoutGil());
  nb::class_<QuadTable>(m, "QuadTable")
      .def_static(
          "of",
          [](const SetSystem& system, const TableGroup& group, size_t most_triples,
             const Job& job) {
            require(group.points == system.points() && group.points, "another table's group");
            return new QuadTable(job, system, group, most_triples);
          },
          nb::keep_alive<0, 1>(), WithoutGil())
      .def(
          "shatter",
          [](const QuadTable& table, uint32_t size, const Job& job, const Unit& unit) {
            require(size > 4 && size <= 30, "size out of range");
            return find_from_quads(job, table, size, unit);
          },
          WithoutGil());
  m.def(
      "grow_greedily",
      [](const SetSystem& system, size_t points, const Job& job) {
        require(system.rows() > 0, "no rows");
        return grow_greedily(job, system, points);
      },
      WithoutGil());
  m.def(
      "grow_by_swaps",
      [](const SetSystem& system, const Points& start, size_t points, const Job& job) {
        require(system.rows() > 0 && start.size() <= points, "no rows, or too many points");
        for (const uint32_t point : start) require(point < system.points(), "no such point");
        return grow_by_swaps(job, system, start, points);
      },
      WithoutGil());
  m.def(
      "grow_columns",
      [](const SetSystem& system, const TableGroup& group, bool is_connected, const Counts& most,
         uint64_t floor, const Job& job, const Unit& unit) {
        require(system.rows() > 0 && !most.empty(), "no rows, or no bounds");
        require(group.points == system.points(), "another table's group");
        return (is_connected ? grow_connected : grow)(job, system, group, most, floor, unit);
      },
      WithoutGil());
}

}  // namespace vcdim
