// Hyperplanes are added one at a time, and each chamber so far is kept as the signs that all the
// forms have at one point in it. The chambers that a new hyperplane cuts are those of the earlier
// hyperplanes within it, which is the same question in one dimension less. Each of those gives a
// point on either side, and the side that the chamber's point is not on is the new chamber.
#include "geometry/chamber_list.hpp"

#include <algorithm>
#include <bit>
#include <cassert>
#include <cmath>
#include <limits>

#include "portable/wide.hpp"
#include "search/bit_matrix.hpp"

namespace vcdim::geometry {
namespace {

using Words = std::vector<uint64_t>;

// Signed integers of a fixed number of words. Sums and products wrap around.
struct LongIntegers {
  size_t limbs;

  int sign(const uint64_t* x) const {
    if (x[limbs - 1] >> 63) return -1;
    return std::any_of(x, x + limbs, [](uint64_t limb) { return limb != 0; });
  }

  void negate(uint64_t* x) const {
    bool carry = true;
    for (size_t i = 0; i < limbs; i++) {
      x[i] = ~x[i] + carry;
      carry = carry && x[i] == 0;
    }
  }

  void add_product(uint64_t* sum, const uint64_t* x, const uint64_t* y) const {
    for (size_t i = 0; i < limbs; i++) {
      uint64_t carry = 0;
      for (size_t j = 0; i + j < limbs; j++) {
        const Wide total = Wide(x[i]) * y[j] + Wide(sum[i + j]) + Wide(carry);
        sum[i + j] = uint64_t(total);
        carry = high_word(total);
      }
    }
  }

  Words product(const uint64_t* x, const uint64_t* y) const {
    Words result(limbs);
    add_product(result.data(), x, y);
    return result;
  }

  void shift_right(uint64_t* x, size_t bits) const {
    const uint64_t fill = 0 - (x[limbs - 1] >> 63);
    const auto limb = [&](size_t i) { return i < limbs ? x[i] : fill; };
    for (size_t i = 0, from = bits / 64; i < limbs; i++, from++)
      x[i] = limb(from) >> bits % 64 | limb(from + 1) << 1 << (63 - bits % 64);
  }

  // For an x that is not negative. Past the range of doubles it gives NaN.
  double rounded(const uint64_t* x) const {
    double value = 0;
    for (size_t i = limbs; i-- > 0;) value = value * 0x1p64 + double(x[i]);
    return std::isinf(value) ? std::numeric_limits<double>::quiet_NaN() : value;
  }
};

// A multiple of a positive divisor is divided by multiplying with `inverse` and shifting by `twos`.
struct Divisor {
  Words inverse;
  size_t twos = 0;

  Divisor(const LongIntegers& integers, Words odd) : inverse(integers.limbs) {
    while (odd[twos / 64] == 0) twos += 64;
    twos += std::countr_zero(odd[twos / 64]);
    integers.shift_right(odd.data(), twos);
    integers.negate(odd.data());
    // Newton's step, x += x (1 - odd x), doubles the number of low bits that are right.
    inverse[0] = 1;
    for (size_t right = 1; right < 64 * integers.limbs; right *= 2) {
      Words error(integers.limbs);
      error[0] = 1;
      integers.add_product(error.data(), odd.data(), inverse.data());
      integers.add_product(inverse.data(), Words(inverse).data(), error.data());
    }
  }
};

class Lister {
 public:
  Lister(const Job& job, size_t rows, size_t limbs)
      : job_(job), integers_{limbs}, limbs_(limbs), words_((rows + 63) / 64) {}

  // The forms that do not vanish on some subspace, in its coordinates.
  struct Forms {
    size_t dimension;
    std::vector<uint32_t> names;
    Words entries;
  };

  // Lists one point's signs for each chamber of the forms whose names are below `end`. Every
  // determinant of two rows and two columns is a multiple of `divisor` (Bareiss).
  Words chambers(Forms& forms, uint32_t end, const Words& divisor) {
    job_.check();
    if (forms.dimension == 2) return in_the_plane(forms, end);
    // The first point is (1, e, e^2, ...) for a tiny e.
    Words found(words_);
    for (size_t row = 0; row < forms.names.size(); row++)
      if (integers_.sign(entry(forms, row, leading(forms, row))) > 0)
        flip_bit(found.data(), forms.names[row]);
    if (forms.names.empty() || forms.names[0] >= end) return found;

    // The cuts so far form a tree, whose leaves are the chambers.
    struct Node {
      uint32_t cut, first_child, chamber;
    };
    std::vector<Node> tree{{0, 0, 0}};
    const Divisor by(integers_, divisor);
    Forms within{forms.dimension - 1, {}, {}};
    Words sides[2], pivot;
    for (size_t row = 0; row < forms.names.size() && forms.names[row] < end; row++) {
      if (!restrict_to(forms, row, by, within, sides, pivot)) continue;
      const uint32_t name = forms.names[row];
      const Words cut = chambers(within, name, pivot);
      for (size_t at = 0; at < cut.size(); at += words_) {
        uint32_t leaf = 0;
        while (tree[leaf].first_child) {
          const Node& node = tree[leaf];
          leaf = node.first_child + has_bit(&cut[at], node.cut);
        }
        const uint32_t old = tree[leaf].chamber, added = found.size() / words_;
        const bool old_side = has_bit(&found[old * words_], name);
        for (size_t i = 0; i < words_; i++) found.push_back(cut[at + i] | sides[!old_side][i]);
        tree[leaf] = {name, uint32_t(tree.size()), 0};
        tree.push_back({0, 0, old_side ? added : old});
        tree.push_back({0, 0, old_side ? old : added});
      }
    }
    return found;
  }

 private:
  uint64_t* entry(Forms& forms, size_t row, size_t column) const {
    return &forms.entries[(row * forms.dimension + column) * limbs_];
  }

  size_t leading(Forms& forms, size_t row) const {
    size_t column = 0;
    while (!integers_.sign(entry(forms, row, column))) column++;
    assert(column < forms.dimension);
    return column;
  }

  // Restricts the forms to the hyperplane of one, unless that repeats an earlier hyperplane.
  // `sides` gets the vanishing forms that are positive on its negative side, and on its positive.
  bool restrict_to(Forms& forms, size_t wall, const Divisor& by, Forms& within, Words (&sides)[2],
                   Words& pivot) const {
    job_.check();
    const size_t lead = leading(forms, wall), width = within.dimension * limbs_;
    const int way = integers_.sign(entry(forms, wall, lead));
    pivot.assign(entry(forms, wall, lead), entry(forms, wall, lead) + limbs_);
    if (way < 0) integers_.negate(pivot.data());
    // The wall's row with the division already in it, and all but its pivot negated.
    Words scaled(forms.dimension * limbs_);
    for (size_t column = 0; column < forms.dimension; column++) {
      uint64_t* one = &scaled[column * limbs_];
      integers_.add_product(one, entry(forms, wall, column), by.inverse.data());
      if ((way < 0) == (column == lead)) integers_.negate(one);
    }
    for (Words& side : sides) side.assign(words_, 0);
    within.names.clear();
    within.entries.assign(forms.names.size() * width, 0);
    for (size_t row = 0; row < forms.names.size(); row++) {
      uint64_t* out = within.entries.data() + within.names.size() * width;
      bool vanishes = true;
      for (size_t column = 0; column < forms.dimension; column++) {
        if (column == lead) continue;
        integers_.add_product(out, entry(forms, row, column), &scaled[lead * limbs_]);
        integers_.add_product(out, entry(forms, row, lead), &scaled[column * limbs_]);
        integers_.shift_right(out, by.twos);
        vanishes = vanishes && !integers_.sign(out);
        out += limbs_;
      }
      if (!vanishes) {
        within.names.push_back(forms.names[row]);
      } else if (row < wall) {
        return false;
      } else {
        flip_bit(sides[integers_.sign(entry(forms, row, lead)) == way].data(), forms.names[row]);
      }
    }
    return true;
  }

  // Turns a point half round, from (1, e). It meets the lines in the order of their slopes.
  Words in_the_plane(Forms& forms, uint32_t end) {
    Words signs(words_), all(words_), found;
    lines_.clear();
    for (size_t row = 0; row < forms.names.size(); row++) {
      uint64_t *x = entry(forms, row, 0), *y = entry(forms, row, 1);
      flip_bit(all.data(), forms.names[row]);
      if (integers_.sign(entry(forms, row, leading(forms, row))) > 0) {
        flip_bit(signs.data(), forms.names[row]);
      } else {
        integers_.negate(x);
        integers_.negate(y);
      }
      const bool falls = integers_.sign(y) < 0;
      if (falls) integers_.negate(y);
      const double steepness = integers_.rounded(y) / integers_.rounded(x);
      if (falls) integers_.negate(y);
      lines_.push_back({falls ? -steepness : steepness, x, forms.names[row]});
    }
    const auto before = [&](const Line& a, const Line& b) {
      // An infinity or a NaN fails this test, so such slopes are compared exactly too.
      if (std::abs(a.slope - b.slope) > 1e-12 * (std::abs(a.slope) + std::abs(b.slope)))
        return a.slope < b.slope;
      cross_.assign(limbs_, 0);
      integers_.add_product(cross_.data(), a.normal + limbs_, b.normal);
      integers_.negate(cross_.data());
      integers_.add_product(cross_.data(), a.normal, b.normal + limbs_);
      return integers_.sign(cross_.data()) > 0;
    };
    std::sort(lines_.begin(), lines_.end(), before);
    for (size_t first = 0, last = 0; first < lines_.size(); first = last) {
      bool is_wall = false;
      do {
        is_wall = is_wall || lines_[last].name < end;
      } while (++last < lines_.size() && !before(lines_[first], lines_[last]));
      if (is_wall) {
        found.insert(found.end(), signs.begin(), signs.end());
        for (size_t i = 0; i < words_; i++) found.push_back(signs[i] ^ all[i]);
      }
      for (size_t i = first; i < last; i++) flip_bit(signs.data(), lines_[i].name);
    }
    return found.empty() ? signs : found;
  }

  struct Line {
    double slope;
    const uint64_t* normal;
    uint32_t name;
  };

  const Job& job_;
  LongIntegers integers_;
  size_t limbs_, words_;
  std::vector<Line> lines_;
  Words cross_;
};

}  // namespace

std::vector<uint64_t> list_chambers(const Job& job, std::span<const uint64_t> forms,
                                    size_t dimension, size_t limbs) {
  const uint32_t rows = forms.size() / (dimension * limbs);
  Lister::Forms all{dimension, {}, {forms.begin(), forms.end()}};
  for (uint32_t row = 0; row < rows; row++) all.names.push_back(row);
  Words one(limbs);
  one[0] = 1;
  return Lister(job, rows, limbs).chambers(all, rows, one);
}

}  // namespace vcdim::geometry
