#include "bindings/common.hpp"
#include "formula/members.hpp"

namespace vcdim {
namespace {

using namespace formula;

const std::vector<std::string> kKinds = {
    // in the order of `Kind`
    "number", "pi",    "coordinate",  "parameter", "add", "mul", "min",
    "max",    "power", "inverse",     "abs",       "sin", "cos", "exp",
    "log",    "sqrt",  "nonnegative", "and",       "or",  "not"};

using Steps = std::vector<std::tuple<std::string, uint32_t, uint32_t, double>>;

void construct(Program* self, const Steps& steps, size_t features, size_t parameters) {
  require(!steps.empty() && features && parameters, "an empty formula");
  Program program{{}, features, parameters};
  for (const auto& [name, first, second, value] : steps) {
    const auto found = std::find(kKinds.begin(), kKinds.end(), name);
    require(found != kKinds.end(), "no such kind of step");
    const Kind kind = Kind(found - kKinds.begin());
    const size_t readable = kind > Kind::kParameter ? program.steps.size() : 1;
    require(first < readable && second < readable, "a step reads a later one");
    if (kind == Kind::kCoordinate || kind == Kind::kParameter)
      require(0 <= value && value < (kind == Kind::kParameter ? parameters : features), "no name");
    program.steps.push_back({kind, first, second, value});
  }
  new (self) Program(std::move(program));
}

// Vectors of parameters, which stay in native memory while a climb passes them on.
struct Vectors {
  Vector values;
  size_t width;
};

Vector flat(const Program& program, const std::vector<Vector>& points) {
  Vector values;
  for (const Vector& point : points) {
    require(point.size() == program.features, "a point has the wrong length");
    values.insert(values.end(), point.begin(), point.end());
  }
  return values;
}

Vector flat(const Program& program, const std::vector<const Vectors*>& starts) {
  Vector values;
  for (const Vectors* some : starts) {
    require(some && some->width == program.parameters, "a vector has the wrong length");
    values.insert(values.end(), some->values.begin(), some->values.end());
  }
  return values;
}

}  // namespace

void bind_formulas(nb::module_& m) {
  nb::class_<Vectors>(m, "Vectors")
      .def(nb::init<Vector, size_t>())
      .def("__len__", [](const Vectors& self) { return self.values.size() / self.width; })
      .def_ro("values", &Vectors::values);

  nb::class_<Program>(m, "FloatFormula")
      .def("__init__", construct)
      .def("margins",
           [](const Program& self, const Vector& vector, Array<const double> points,
              Array<double> margins) {
             require(vector.size() == self.parameters, "a vector has the wrong length");
             require(points.size() == margins.size() * self.features, "the sizes differ");
             Evaluator evaluator(self, Vector(points.data(), points.data() + points.size()));
             std::copy_n(evaluator.margins(vector.data()), margins.size(), margins.data());
           })
      .def("labelings",
           [](const Program& self, const Vectors& vectors, const std::vector<Vector>& points) {
             const Vector values = flat(self, std::vector{&vectors});
             Evaluator evaluator(self, flat(self, points));
             std::vector<std::string> digits;  // of each labeling, as a binary number
             for (size_t at = 0; at + self.parameters <= values.size(); at += self.parameters) {
               const double* margins = evaluator.margins(&values[at]);
               digits.emplace_back("0");
               for (size_t i = points.size(); i--;) digits.back() += margins[i] > 0 ? '1' : '0';
             }
             return digits;
           })
      .def(
          "members",
          [](const Program& self, const std::vector<Vector>& points,
             const std::vector<const Vectors*>& starts, size_t most_labelings, uint64_t patience,
             uint64_t most_evaluations, uint64_t seed) {
            require(!points.empty(), "there are no points");
            auto [values, cost] =
                members_for_labelings(self, flat(self, points), flat(self, starts), most_labelings,
                                      {patience, most_evaluations, seed});
            return std::pair{Vectors{std::move(values), self.parameters}, cost};
          },
          WithoutGil())
      .def("member", [](const Program& self, const std::vector<Vector>& points,
                        const std::vector<bool>& labels, const std::vector<const Vectors*>& starts,
                        uint64_t evaluations, uint64_t seed) {
        require(points.size() == labels.size(), "the sizes differ");
        return member_for(self, flat(self, points), labels, flat(self, starts),
                          {evaluations, evaluations, seed});
      });
}

}  // namespace vcdim
