#include "bindings/common.hpp"
#include "geometry/chamber_list.hpp"
#include "geometry/flats.hpp"
#include "geometry/linear_symmetry.hpp"
#include "geometry/residues.hpp"
#include "geometry/small_integers.hpp"
#include "symmetry/set_images.hpp"

namespace vcdim {
namespace {

using namespace geometry;
using Numbers = Array<const int64_t>;
using GivenFlat = std::pair<Points, Points>;

struct PointGroup {
  uint32_t degree;
  symmetry::Group group;
};

// Flats with one standard image: that as a set of bits, what one of them gains, and how many.
using Orbit = std::tuple<std::vector<uint64_t>, Points, uint32_t>;

template <class Arithmetic>
class Arrangement {
 public:
  Arrangement(Arithmetic arithmetic, const Numbers& numbers, size_t dimension, size_t lanes)
      : arithmetic_(std::move(arithmetic)),
        normals_(rows_of(numbers, dimension, lanes), dimension, lanes) {
    normals_.count = normals_.room;
    std::copy_n(numbers.data(), numbers.size(), normals_.numbers.begin());
  }

  const auto& normals() const { return normals_; }

  auto added(size_t first, size_t last, size_t part, size_t parts, const Job& job) const {
    require(last <= normals_.count && part < parts, "no such rows, or no such part");
    Chambers<Arithmetic> chambers(job, arithmetic_, normals_, last);
    for (size_t row = first; row < last; row++) chambers.add(row, part, parts);
    return std::pair(chambers.whitney, chambers.nodes);
  }

  auto covers(const std::vector<GivenFlat>& given, const PointGroup& group, const Job& job) const {
    require(group.degree == normals_.count, "the group is that of other normals");
    Flats<Arithmetic> flats(job, arithmetic_, normals_);
    symmetry::SetImages images(group.degree, group.group);
    std::vector<std::vector<Orbit>> found;
    for (const GivenFlat& flat : given) {
      std::vector<Orbit>& orbits = found.emplace_back();
      std::map<Points, size_t> places;
      for (const Points& gain : flats.covers(checked(flat))) {
        job.check();
        Points members = flat.second;
        members.insert(members.end(), gain.begin(), gain.end());
        const auto [place, is_new] = places.emplace(images.standard(members), orbits.size());
        if (is_new) {
          std::vector<uint64_t> bits((group.degree + 63) / 64);
          for (const uint32_t member : place->first)
            bits[member / 64] |= uint64_t{1} << member % 64;
          orbits.emplace_back(bits, gain, 0);
        }
        std::get<2>(orbits[place->second])++;
      }
    }
    return found;
  }

  auto chains(const std::vector<GivenFlat>& given, const Job& job) const {
    Flats<Arithmetic> flats(job, arithmetic_, normals_);
    std::vector<std::vector<std::tuple<uint32_t, uint32_t, uint64_t>>> found;
    for (const GivenFlat& flat : given) {
      require(flat.first.size() + 3 == normals_.dimension, "the flat has another rank");
      found.emplace_back();
      for (const auto [first, second, count] : flats.chains(checked(flat)))
        found.back().emplace_back(first, second, count);
    }
    return found;
  }

 private:
  Flat checked(const GivenFlat& flat) const {
    Points basis = flat.first, members = flat.second;
    std::sort(basis.begin(), basis.end());
    std::sort(members.begin(), members.end());
    require(basis.size() + 3 <= normals_.dimension && members.size() < normals_.count &&
                (members.empty() || members.back() < normals_.count) &&
                std::adjacent_find(members.begin(), members.end()) == members.end() &&
                std::includes(members.begin(), members.end(), basis.begin(), basis.end()),
            "that is no flat");
    return {basis, members};
  }

  static size_t rows_of(const Numbers& numbers, size_t dimension, size_t lanes) {
    require(dimension >= 3 && dimension <= 64 && lanes >= 1, "dimension or lanes out of range");
    require(numbers.size() % (dimension * lanes) == 0 && numbers.size() < 1u << 31, "bad length");
    return numbers.size() / (dimension * lanes);
  }

  Arithmetic arithmetic_;
  Normals<typename Arithmetic::Number> normals_;
};

template <class Arithmetic>
auto bind_arrangement(nb::module_& m, const char* name) {
  using Bound = Arrangement<Arithmetic>;
  return nb::class_<Bound>(m, name)
      .def("added", &Bound::added, WithoutGil())
      .def("covers", &Bound::covers, WithoutGil())
      .def("chains", &Bound::chains, WithoutGil());
}

nb::list chamber_signs(const Array<const uint64_t>& forms, size_t dimension, size_t limbs,
                       const Job& job) {
  require(dimension >= 1 && dimension <= 64 && limbs >= 1, "dimension or limbs out of range");
  const size_t width = dimension * limbs, rows = forms.size() / width;
  require(rows >= 1 && forms.size() == rows * width && rows < 1u << 31, "bad length");
  for (const uint64_t* row = forms.data(); row != forms.data() + forms.size(); row += width)
    require(std::count(row, row + width, uint64_t{0}) < ptrdiff_t(width), "a form is zero");
  std::vector<uint64_t> chambers;
  {
    nb::gil_scoped_release released;
    chambers = list_chambers(job, {forms.data(), forms.size()}, dimension, limbs);
  }
  std::array<std::array<char, 8>, 256> signs_of_byte;
  for (size_t i = 0; i < 256 * 8; i++) signs_of_byte[i / 8][i % 8] = i / 8 >> i % 8 & 1 ? '+' : '-';
  const size_t words = (rows + 63) / 64;
  std::string signs(64 * words, '-');
  nb::list texts;
  for (size_t at = 0; at < chambers.size(); at += words) {
    for (size_t i = 0; i < rows; i += 8)
      std::copy_n(signs_of_byte[chambers[at + i / 64] >> i % 64 & 255].data(), 8, &signs[i]);
    texts.append(nb::str(signs.data(), rows));
  }
  return texts;
}

}  // namespace

void bind_geometry(nb::module_& m) {
  nb::exception<Unlucky>(m, "Unlucky");

  nb::class_<PointGroup>(m, "PointGroup")
      .def(nb::new_([](uint32_t degree, const std::vector<Points>& generators) {
        for (const Points& images : generators) require_permutation(images, degree, 1);
        return PointGroup{degree, symmetry::Group::mixed_from(degree, generators)};
      }));
  m.attr("GRAM_PRIME") = kGramPrime;
  m.def(
      "linear_symmetries",
      [](const std::vector<std::vector<uint64_t>>& residues, const Job& job) {
        require(!residues.empty() && residues[0].size() <= 60, "dimension out of range");
        for (const auto& vector : residues)
          require(vector.size() == residues[0].size(), "the vectors differ in length");
        return linear_symmetries(job, residues);
      },
      WithoutGil());

  m.def("chamber_signs", &chamber_signs);
  bind_arrangement<SmallIntegers>(m, "SmallArrangement")
      .def(nb::new_([](const Numbers& numbers, size_t dimension) {
        Arrangement<SmallIntegers> arrangement({}, numbers, dimension, 1);
        for (size_t row = 0; row < arrangement.normals().count; row++)
          require(arrangement.normals().leading(row) < dimension, "a normal is zero");
        return arrangement;
      }));
  bind_arrangement<Residues>(m, "ModularArrangement")
      .def(nb::new_([](const Numbers& numbers, size_t dimension, std::vector<uint64_t> primes) {
        for (const uint64_t prime : primes)
          require(prime % 2 && prime > 2 && prime >> 62 == 0, "prime out of range");
        return Arrangement<Residues>(Residues(primes), numbers, dimension, primes.size());
      }));
}

}  // namespace vcdim
