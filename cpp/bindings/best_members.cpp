#include "measures/best_members.hpp"

#include "bindings/common.hpp"

namespace vcdim {
namespace {

constexpr uint32_t kMostPoints = 1 << 27;  // so that no sum of signs comes near kNever

void require_levels(const NearestMember& nearest, const Points& levels) {
  require(levels.size() == nearest.points, "not one level for each point");
  std::vector<bool> is_used(levels.size());
  for (const uint32_t level : levels) {
    require(level < levels.size(), "level out of range");
    is_used[level] = true;
  }
  require(std::is_sorted(is_used.rbegin(), is_used.rend()), "a level is skipped");
}

}  // namespace

void bind_best_members(nb::module_& m) {
  nb::class_<NearestMember>(m, "NearestMember")
      .def("__init__",
           [](NearestMember* self, uint32_t points) {
             require(0 < points && points <= kMostPoints, "no points, or too many");
             new (self) NearestMember(points);
           })
      .def("add_labelings",
           [](NearestMember& self, const Array<const uint64_t>& words) {
             require(words.size() && words.size() % words_for(self.points) == 0,
                     "no whole labelings");
             self.parts.push_back(listed_members({words.data(), words.size()}));
           })
      .def("add_table",
           [](NearestMember& self, const SetSystem& system, const Points& columns) {
             require(system.rows() && columns.size() == self.points, "no rows, or other points");
             for (const uint32_t column : columns)
               require(column < system.given_columns(), "no such column");
             self.parts.push_back(table_rows(system, columns));
           })
      .def("add_runs",
           [](NearestMember& self, const Points& levels, std::array<uint32_t, 2> runs) {
             require_levels(self, levels);
             require(runs[0] && runs[1], "no runs");
             self.parts.push_back(runs_along(levels, runs));
           })
      .def("add_boxes",
           [](NearestMember& self, const std::vector<Points>& levels, bool complemented) {
             require(levels.size() > 1, "too few axes");
             for (const Points& axis : levels) require_levels(self, axis);
             auto boxes = boxes_on(levels);
             self.parts.push_back(complemented ? complements_of(std::move(boxes))
                                               : std::move(boxes));
           })
      .def(
          "add_half_planes",
          [](NearestMember& self, const std::vector<PlanePoint>& points, const Job& job) {
            require(points.size() == self.points, "other points");
            for (const auto [x, y] : points) require((x | y) >> 62 == 0, "coordinate out of range");
            self.parts.push_back(half_planes_on(job, points));
          },
          WithoutGil())
      .def(
          "distance",
          [](const NearestMember& self, std::vector<uint64_t> bits, const Job& job) {
            require(!self.parts.empty() && bits.size() == words_for(self.points),
                    "no members, or other points");
            bits.back() &= last_word(self.points);
            Effort effort{job, UINT64_MAX};
            return self.distance({std::move(bits), self.points}, effort);
          },
          WithoutGil())
      .def(
          "sum_of_draws",
          [](const NearestMember& self, uint64_t count, uint64_t most_steps, uint64_t seed,
             uint32_t stream, const Job& job) {
            require(!self.parts.empty(), "no members");
            Effort effort{job, most_steps};
            const uint64_t sum = self.sum_of_draws(count, seed, stream, effort);
            return std::pair(sum, effort.steps);
          },
          WithoutGil());
}

}  // namespace vcdim
