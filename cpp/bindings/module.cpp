#include "bindings/common.hpp"
#include "search/walk.hpp"

using namespace vcdim;

namespace {

void bind_jobs(nb::module_& m) {
  nb::exception<Stopped>(m, "Stopped");
  nb::exception<TooLarge>(m, "TooLarge", PyExc_MemoryError);

  m.def("instruction_sets", [] {
    std::vector<std::string> names;
    for (const auto& [name, set] : available_instruction_sets()) names.push_back(name);
    return names;
  });

  nb::enum_<Rule>(m, "Rule", nb::is_arithmetic())
      .value("CELL_SIZES", kCellSizes)
      .value("PAIR_GRAPH", kPairGraph)
      .value("MIRROR", kMirror)
      .value("ORBITS", kOrbits)
      .value("TYPE_ORDER", kTypeOrder)
      .value("MERGE_ROWS", kMergeRows)
      .value("LARGE_CELLS_LAST", kLargeCellsLast)
      .value("CLIQUES", kCliques)
      .value("OUTSIDE_CELL", kOutsideCell)
      .value("GROWTH_BOUND", kGrowthBound)
      .value("SUBSETS", kSubsets)
      .value("SMALL_SUBSETS", kSmallSubsets)
      .value("ONE_OF_EACH_TYPE", kOneOfEachType);

  nb::class_<Job>(m, "Job")
      .def("__init__",
           [](Job* job, const std::string& instruction_set, uint32_t rules_off,
              size_t bytes_per_thread) {
             for (const auto& [name, set] : available_instruction_sets())
               if (name == instruction_set)
                 return void(new (job) Job{set, rules_off, bytes_per_thread});
             require(false, "unavailable instruction set");
           })
      .def("check", &Job::check)
      .def("stop", [](Job& job) { job.stopped = true; });

  nb::class_<Unit>(m, "Unit").def(nb::init<Points, Points, uint64_t>());

  nb::class_<Outcome>(m, "Outcome")
      .def_ro("found", &Outcome::found)
      .def_ro("points", &Outcome::points)
      .def_ro("labelings", &Outcome::labelings)
      .def_ro("nodes", &Outcome::nodes)
      .def_ro("work", &Outcome::work)
      .def_ro("entry_work", &Outcome::entry_work)
      .def_ro("entry_seconds", &Outcome::entry_seconds)
      .def_ro("resume", &Outcome::resume)
      .def_ro("fork", &Outcome::fork)
      .def_ro("ahead", &Outcome::ahead);
}

}  // namespace

NB_MODULE(_core, m) {
  // The command leaves its objects to the system at exit, which is no leak.
  nb::set_leak_warnings(false);
  bind_jobs(m);
  bind_finite_classes(m);
  bind_symmetry(m);
  bind_measures(m);
  bind_best_members(m);
  bind_small_classes(m);
  bind_ising(m);
  bind_geometry(m);
  bind_types(m);
  bind_text(m);
  bind_formulas(m);
}
