#include "bindings/common.hpp"
#include "finite/table_symmetry.hpp"
#include "measures/distances.hpp"
#include "measures/mistake_trees.hpp"
#include "measures/shattered_sets.hpp"
#include "measures/sparse_stars.hpp"
#include "measures/stars.hpp"
#include "measures/teaching_sets.hpp"

namespace vcdim {
namespace {

using KeepsTable = nb::keep_alive<0, 1>;
using Labelings = Array<const uint64_t>;

void require_below(List numbers, size_t end) {
  require(std::all_of(numbers.begin(), numbers.end(), [&](uint32_t one) { return one < end; }),
          "index out of range");
}

void require_size(uint32_t size, uint32_t least) {
  require(least <= size && size <= 30, "size out of range");
}

void require_members(const SetSystem& system, const Points& rows, const Points& members) {
  require(!rows.empty(), "no rows");
  require(std::adjacent_find(rows.begin(), rows.end(), std::greater_equal()) == rows.end(),
          "the rows must ascend");
  require_below(rows, system.rows());
  for (const uint32_t member : members)
    require(std::binary_search(rows.begin(), rows.end(), member), "a member is no row");
}

void bind_dense_table(nb::module_& m) {
  nb::class_<DenseTable>(m, "DenseTable")
      .def_static(
          "of",
          [](const SetSystem& system, const Job& job) {
            require(system.rows() > 0, "no rows");
            return new DenseTable(job, system);
          },
          KeepsTable(), WithoutGil());
  m.def(
      "row_images",
      [](const SetSystem& system, const Points& signed_images, const Job& job) {
        require_permutation(signed_images, system.points(), 2);
        Points images = row_images(job, system, signed_images);
        require(images.size() == system.rows(), "that is no symmetry");
        return images;
      },
      WithoutGil());
}

void bind_mistake_trees(nb::module_& m) {
  nb::class_<MistakeTrees>(m, "MistakeTrees")
      .def_static(
          "of",
          [](const SetSystem& system, const Points& leaders, size_t memo_bytes,
             uint32_t labels_for_a_one, const Job& job) {
            require(system.rows() > 0, "no rows");
            return new MistakeTrees(job, system, leaders, memo_bytes, labels_for_a_one);
          },
          KeepsTable(), WithoutGil())
      .def(
          "exists",
          [](MistakeTrees& trees, uint32_t depth, const Job& job) {
            return require_size(depth, 1), trees.exists(job, depth);
          },
          WithoutGil())
      .def(
          "tree",
          [](MistakeTrees& trees, uint32_t depth, const Job& job) {
            return require_size(depth, 1), trees.tree(job, depth);
          },
          WithoutGil());
}

void bind_teaching_sets(nb::module_& m) {
  nb::enum_<TeachingRound::Mode>(m, "TeachingMode")
      .value("GREEDY", TeachingRound::kGreedy)
      .value("REDUCING", TeachingRound::kReducing)
      .value("EXACT", TeachingRound::kExact)
      .value("UNTIL_REFUTED", TeachingRound::kUntilRefuted);

  nb::class_<TeachingRound>(m, "TeachingRound")
      .def_static(
          "of",
          [](const DenseTable& table, const Points& rows, const Points& members, uint32_t most,
             TeachingRound::Mode mode, uint32_t slices, const Job& job) {
            require_members(table.system, rows, members);
            require(slices > 0, "no slices");
            return new TeachingRound(job, table, rows, members, most, mode, slices);
          },
          KeepsTable(), WithoutGil())
      .def_static(
          "of_sparse",
          [](const SetSystem& system, const Points& rows, const Points& members, uint32_t most,
             TeachingRound::Mode mode, const Points& leaders, const Job&) {
            require_members(system, rows, members);
            require(leaders.empty() || leaders.size() == rows.size(), "unequal lengths");
            require_below(leaders, members.size());
            return new TeachingRound(system, rows, members, most, mode, leaders);
          },
          KeepsTable(), WithoutGil())
      .def("work", &TeachingRound::work, WithoutGil())
      .def_ro("sets", &TeachingRound::sets)
      .def_ro("taught", &TeachingRound::taught)
      .def_ro("needed", &TeachingRound::needed)
      .def_ro("refuted", &TeachingRound::refuted);
}

void bind_stars(nb::module_& m) {
  nb::class_<Stars>(m, "Stars")
      .def_static(
          "of",
          [](const DenseTable& table, const Points& centers, uint64_t seed, const Job& job) {
            require(!centers.empty() && table.system.points() > 0, "no centers, or no points");
            require_below(centers, table.system.rows());
            return new Stars(job, table, centers, seed);
          },
          KeepsTable(), WithoutGil())
      .def("offer", &Stars::offer)
      .def("guess", &Stars::guess, WithoutGil())
      .def("search", &Stars::search, WithoutGil())
      .def("at_most", &Stars::at_most)
      .def_ro("best_center", &Stars::best_center)
      .def_ro("best_points", &Stars::best_points);

  nb::class_<StarBounds>(m, "StarBounds")
      .def_ro("center", &StarBounds::center)
      .def_ro("points", &StarBounds::points)
      .def_ro("without_center", &StarBounds::without_center)
      .def_ro("upper", &StarBounds::upper);
  m.def(
      "bound_stars",
      [](const SetSystem& system, const Points& centers, const Job& job) {
        require(system.points() > 0, "no points");
        require_below(centers, system.rows());
        return bound_stars(job, system, centers);
      },
      WithoutGil());
}

void bind_shattered_sets(nb::module_& m) {
  nb::class_<ShatteredSets>(m, "ShatteredSets")
      .def_static(
          "of_points",
          [](const SetSystem& system, const Points& points, const Points& weights,
             const std::vector<ShatteredSets::Root>& roots, uint32_t size, bool is_sparse,
             const Job& job) {
            require_size(size, 2);
            require(system.rows() > 0 && weights.size() == points.size(), "no rows, or no weights");
            require_below(points, system.points());
            for (const auto& [first, end] : roots)
              require(first < end && end <= points.size(), "no such orbit");
            for (size_t at = 1; at < points.size() && is_sparse; at++)
              require(system.rows_of(points[at - 1]).size() <= system.rows_of(points[at]).size(),
                      "the ones must not fall");
            return new ShatteredSets(job, system, points, weights, roots, size, is_sparse);
          },
          KeepsTable(), WithoutGil())
      .def_static(
          "of_labels",
          [](const Array<const uint32_t>& labels, uint32_t points,
             const std::vector<std::array<uint32_t, 3>>& items, uint32_t size, const Job& job) {
            require_size(size, 2);
            require(points && labels.size() && labels.size() % points == 0, "no whole rows");
            for (const auto& item : items) require(item[0] < points, "no such point");
            return new ShatteredSets(job, {labels.data(), labels.size()}, points, items, size);
          },
          WithoutGil())
      .def(
          "count",
          [](ShatteredSets& sets, uint64_t enough, const Job& job) {
            return sets.count(job, enough);
          },
          WithoutGil())
      .def(
          "listed",
          [](const ShatteredSets& sets, const Points& after, size_t most, const Job& job) {
            require(after.empty() || after.size() + 1 == sets.totals.size(), "that is no such set");
            return sets.list(job, after, most);
          },
          WithoutGil())
      .def_ro("example", &ShatteredSets::example)
      .def_prop_ro("totals", [](const ShatteredSets& sets) {
        std::vector<std::pair<uint64_t, uint64_t>> halves;
        for (const auto total : sets.totals) halves.emplace_back(high_word(total), uint64_t(total));
        return halves;
      });
  m.def("row_weights", [](const SetSystem& system, const Points& points, const Points& weights) {
    require(weights.size() == points.size(), "unequal lengths");
    require_below(points, system.points());
    return row_weights(system, points, weights);
  });
}

void bind_distances(nb::module_& m) {
  m.def(
      "sum_of_distances",
      [](const Labelings& labelings, uint32_t low, uint64_t first, uint64_t end, const Job& job) {
        require(labelings.size() && low <= 24, "no labelings, or too large a block");
        return sum_of_distances(job, {labelings.data(), labelings.size()}, low, first, end);
      },
      WithoutGil());
}

}  // namespace

void bind_measures(nb::module_& m) {
  bind_dense_table(m);
  bind_mistake_trees(m);
  bind_teaching_sets(m);
  bind_stars(m);
  bind_shattered_sets(m);
  bind_distances(m);
}

}  // namespace vcdim
