#include <algorithm>

#include "bindings/common.hpp"
#include "ising/climb.hpp"
#include "ising/growth.hpp"
#include "ising/orbit_search.hpp"
#include "ising/swaps.hpp"
#include "ising/sweep.hpp"

namespace vcdim {
namespace {

using namespace ising;
using Symmetries = std::vector<std::tuple<Points, uint32_t, Points>>;

void bind_exact_search(nb::module_& m) {
  nb::class_<QuadTypes>(m, "QuadTypes")
      .def(nb::init<uint32_t>(), WithoutGil())
      .def_prop_ro("representatives", &QuadTypes::representatives)
      .def("type_of", [](const QuadTypes& types, const Quad& quad) {
        for (const uint32_t pattern : quad)
          require(pattern >> types.inputs() == 0, "pattern too long");
        return types.type_of(quad[0], quad[1], quad[2], quad[3]);
      });

  m.def(
      "ising_table",
      [](uint32_t inputs) {
        require(inputs % 2 == 1 && inputs <= 13, "inputs out of range");
        return ising_table(inputs);
      },
      WithoutGil());
  m.def(
      "shatter_patterns",
      [](const QuadTypes& types, uint32_t size, const Job& job, const Unit& unit) {
        require(size >= 4 && size <= 30, "size out of range");
        return find_shattered(job, types, size, unit);
      },
      WithoutGil());
  m.def(
      "shatter_among",
      [](uint32_t inputs, const Points& chosen, const Points& candidates, uint32_t size,
         const Job& job, const Unit& unit) {
        require(inputs % 2 == 1 && inputs <= kMostLabelledInputs && chosen.size() <= size &&
                    size <= inputs,
                "size out of range");
        require(std::is_sorted(candidates.begin(), candidates.end()), "candidates must ascend");
        return find_shattered(job, inputs, chosen, candidates, size, unit);
      },
      WithoutGil());
  m.def(
      "shatter_block",
      [](uint32_t columns, uint32_t rows, const Job& job, const Unit& unit) {
        require(columns <= QuadTypes::kMostInputs && rows >= 1 && rows < columns,
                "size out of range");
        return find_block(job, columns, rows, unit);
      },
      WithoutGil());
  m.def(
      "grow_patterns",
      [](const SetSystem& table, const QuadTypes& types, const Counts& most, uint64_t floor,
         const Job& job, const Unit& unit) {
        require(most.size() > 4 && 2 * table.points() == 1u << types.inputs(),
                "too few points, or another table");
        return grow(job, table, types, most, floor, unit);
      },
      WithoutGil());
}

template <class Counter>
void tally(const Sweep& sweep, uint64_t first, uint64_t end, const Array<Counter>& table,
           const Job& job) {
  require(table.size() >= sweep.labelings(), "the table is too short");
  sweep.tally(job, first, end, table.data());
}

void bind_sweep(nb::module_& m) {
  nb::class_<Sweep>(m, "Sweep")
      .def("__init__",
           [](Sweep* sweep, const std::vector<std::pair<uint32_t, uint8_t>>& kinds,
              uint32_t patterns, uint8_t inner, uint8_t middle, uint32_t keys) {
             std::vector<Columns> columns;
             size_t inputs = 0;
             for (const auto& [entries, copies] : kinds)
               columns.push_back({entries, copies}), inputs += copies;
             require(inputs % 2 == 1 && inputs <= kMostInputs, "inputs out of range");
             require(keys >= 1 && keys <= 8 && keys <= patterns && patterns <= kMostPatterns &&
                         size_t{inner} + middle <= columns.size(),
                     "sizes out of range");
             new (sweep) Sweep(columns, patterns, inner, middle, keys);
           })
      .def_prop_ro("blocks", &Sweep::blocks)
      .def(
          "mark",
          [](const Sweep& sweep, uint64_t first, uint64_t end, const Array<uint64_t>& table,
             const Job& job) {
            require(64 * table.size() >= sweep.labelings(), "the table is too short");
            return sweep.mark(job, first, end, table.data());
          },
          nb::arg(), nb::arg(), nb::arg().noconvert(), nb::arg(), WithoutGil())
      .def("tally", tally<uint16_t>, nb::arg(), nb::arg(), nb::arg().noconvert(), nb::arg(),
           WithoutGil())
      .def("tally", tally<uint64_t>, nb::arg(), nb::arg(), nb::arg().noconvert(), nb::arg(),
           WithoutGil())
      .def(
          "find",
          [](const Sweep& sweep, uint64_t first, uint64_t end, uint32_t labeling, const Job& job) {
            return sweep.find(job, first, end, labeling);
          },
          WithoutGil());
}

Design checked_design(uint32_t inputs, uint32_t leading, const Symmetries& group,
                      const Points& start, const std::vector<Points>& moves, bool tight,
                      bool odd_rows) {
  const size_t size = start.size();
  require(inputs >= 1 && inputs <= 31 && leading <= std::min((inputs - 1) | 1, 24u) && size >= 1 &&
              size <= inputs && !group.empty() && !moves.empty(),
          "sizes out of range");
  const auto all_below = [](std::span<const uint32_t> places, size_t limit) {
    return std::all_of(places.begin(), places.end(), [&](uint32_t place) { return place < limit; });
  };
  Design design{inputs, leading, {}, start, moves, tight, odd_rows};
  for (const auto& [columns, negated, rows] : group) {
    require(columns.size() == inputs && rows.size() == size && all_below(rows, size) &&
                all_below({columns.data(), leading}, leading),
            "not a symmetry of this shape");
    design.group.push_back({columns, negated, rows});
  }
  for (const Points& move : moves) require(move.size() == size, "not a move of this shape");
  if (inputs % 2 == 0) {
    uint32_t changes = 0;
    for (const uint32_t pattern : start) changes |= parity(pattern ^ start[0]);
    for (const Symmetry& symmetry : design.group) changes |= parity(symmetry.negated);
    for (const Points& move : moves)
      for (const uint32_t entries : move) changes |= parity(entries);
    require(!changes, "the patterns' parities must stay alike");
  }
  return design;
}

void bind_climb(nb::module_& m) {
  nb::class_<Design>(m, "Design")
      .def("__init__", [](Design* design, uint32_t inputs, uint32_t leading,
                          const Symmetries& group, const Points& start,
                          const std::vector<Points>& moves, bool tight, bool odd_rows) {
        new (design) Design(checked_design(inputs, leading, group, start, moves, tight, odd_rows));
      });

  nb::class_<LocalOptimum>(m, "LocalOptimum")
      .def_ro("patterns", &LocalOptimum::patterns)
      .def_ro("missing", &LocalOptimum::missing)
      .def_ro("excess", &LocalOptimum::excess)
      .def_ro("counted", &LocalOptimum::counted)
      .def_ro("work", &LocalOptimum::work);

  m.def(
      "climb",
      [](const Design& design, double least_volume, uint32_t most_excess, uint64_t patience,
         uint64_t budget, uint64_t seed, bool warm, bool screened, const Job& job) {
        require(least_volume > 0, "the least volume must be positive");
        return climb(design, {least_volume, most_excess, patience, budget, seed, warm, screened},
                     job);
      },
      WithoutGil());
}

void bind_swaps(nb::module_& m) {
  nb::class_<Swap>(m, "Swap")
      .def_ro("pattern", &Swap::pattern)
      .def_ro("least_missing", &Swap::least_missing)
      .def_ro("tried_all", &Swap::tried_all)
      .def_ro("work", &Swap::work);
  nb::class_<Swaps>(m, "Swaps")
      .def(
          "__init__",
          [](Swaps* swaps, uint32_t inputs, const Points& patterns, bool tight, size_t most_kept,
             const Job& job) {
            require(inputs % 2 == 1 && inputs <= 31 && patterns.size() >= 2 &&
                        patterns.size() <= Swaps::kMostSize && most_kept < 1u << 30,
                    "sizes out of range");
            for (const uint32_t pattern : patterns)
              require(pattern >> inputs == 0, "pattern too long");
            new (swaps) Swaps(job, inputs, patterns, tight, most_kept);
          },
          WithoutGil())
      .def_prop_ro("missing", &Swaps::missing)
      .def(
          "best",
          [](Swaps& swaps, uint32_t place, uint64_t most_missing, const Points& avoided,
             bool block_row, uint64_t budget, const Job& job) {
            require(place < swaps.size(), "no such pattern");
            return swaps.best(job, place, most_missing, avoided, block_row, budget);
          },
          WithoutGil());
}

}  // namespace

void bind_ising(nb::module_& m) {
  bind_exact_search(m);
  bind_sweep(m);
  bind_climb(m);
  bind_swaps(m);
}

}  // namespace vcdim
