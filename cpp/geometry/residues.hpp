// Exact arithmetic on integers of any size, as residues modulo several primes, one to a lane.
//
// Only one thing is ever asked of a number: is it zero? Each is a minor times a product of pivots,
// and pivots are checked to be non-zero in every lane. So a number that is not zero in the first
// lane is not zero, and one that is zero in all lanes is zero, since the caller makes the product
// of the primes exceed every minor. Anything else is bad luck, and the caller takes other primes.
#pragma once

#include "geometry/chambers.hpp"
#include "portable/wide.hpp"

namespace vcdim::geometry {

struct Unlucky : std::exception {
  const char* what() const noexcept override { return "a prime divides a minor"; }
};

// Montgomery's multiplication, for an odd prime below 2^62. Each product gains a factor 2^-64.
// Nothing is converted to make up for it, as a factor common to a normal changes no direction.
class Field {
 public:
  explicit Field(uint64_t prime) : prime_(prime), inverse_(prime), one_((0 - prime) % prime) {
    for (int step = 0; step < 5; step++) inverse_ *= 2 - prime * inverse_;
  }

  uint64_t one() const { return one_; }
  uint64_t times(uint64_t a, uint64_t b) const { return reduced(Wide(a) * b); }
  // a·b - c·d
  uint64_t cross(uint64_t a, uint64_t b, uint64_t c, uint64_t d) const {
    return reduced(Wide(a) * b + Wide(c) * (prime_ - d));
  }
  uint64_t inverse(uint64_t a) const {
    uint64_t power = one_;
    for (uint64_t exponent = prime_ - 2; exponent; exponent >>= 1, a = times(a, a))
      if (exponent & 1) power = times(power, a);
    return power;
  }

 private:
  uint64_t reduced(Wide value) const {
    const uint64_t high = high_word(value);
    const uint64_t excess = high_word(Wide(uint64_t(value) * inverse_) * prime_);
    return high - excess + (high < excess ? prime_ : 0);
  }

  uint64_t prime_, inverse_, one_;
};

class Residues {
 public:
  using Number = uint64_t;
  using Level = Normals<uint64_t>;

  explicit Residues(const std::vector<uint64_t>& primes) : fields_(primes.begin(), primes.end()) {}

  void restrict_to(const Level& from, size_t row, Level& to) const {
    const size_t lead = pivot_of(from, row);
    for (size_t lane = 0; lane < fields_.size(); lane++) {
      const Field field = fields_[lane];
      const uint64_t* const leads = from.column(lead, lane);
      for (size_t k = 0; k < to.dimension; k++) {
        const uint64_t* const source = from.column(k + (k >= lead), lane);
        uint64_t* const target = to.column(k, lane);
        for (size_t j = 0; j < row; j++)
          target[j] = field.cross(source[j], leads[row], leads[j], source[row]);
      }
    }
  }

  void keys(const Level& level, uint64_t* out) {
    const Field field = fields_[0];
    divisors_.resize(level.count);
    for (size_t j = 0; j < level.count; j++) divisors_[j] = level.column(pivot_of(level, j))[j];
    invert_divisors();
    for (size_t j = 0; j < level.count; j++) {
      uint64_t key = 0;
      for (size_t k = 0; k < level.dimension; k++)
        key = mixed(key + 1, field.times(level.column(k)[j], divisors_[j]));
      out[j] = key;
    }
  }

  bool parallel(const Level& level, size_t a, size_t b) const {
    const size_t lead = level.leading(a);
    for (size_t lane = 0; lane < fields_.size(); lane++)
      for (size_t k = 0; k < level.dimension; k++)
        if (restricted(level, lane, lead, a, k, b)) return false;
    return true;
  }

  // The other lanes are looked at only where the first shows two lines to be the same.
  template <class Repeated>
  size_t lines(const Level& from, size_t row, uint64_t* keys, KeySet& set, Repeated repeated) {
    const Field field = fields_[0];
    const size_t lead = pivot_of(from, row), x = (lead + 1) % 3, y = (lead + 2) % 3;
    divisors_.resize(row);
    for (size_t j = 0; j < row; j++) {
      keys[j] = restricted(from, 0, lead, row, x, j);
      divisors_[j] = restricted(from, 0, lead, row, y, j);
      if (divisors_[j]) continue;
      if (!keys[j]) throw Unlucky();
      keys[j] = kVertical;
      divisors_[j] = 1;
    }
    invert_divisors();
    for (size_t j = 0; j < row; j++)
      if (keys[j] != kVertical) keys[j] = field.times(keys[j], divisors_[j]);
    const auto same = [&](size_t a, size_t b) {
      for (size_t lane = 1; lane < fields_.size(); lane++) {
        const auto at = [&](size_t k, size_t j) { return restricted(from, lane, lead, row, k, j); };
        if (fields_[lane].cross(at(x, a), at(y, b), at(x, b), at(y, a))) return false;
      }
      return true;
    };
    return set.distinct(keys, row, same, repeated);
  }

 private:
  static constexpr uint64_t kVertical = UINT64_MAX;

  // Coordinate k of normal j, within the hyperplane of `row`.
  uint64_t restricted(const Level& level, size_t lane, size_t lead, size_t row, size_t k,
                      size_t j) const {
    const uint64_t *const leads = level.column(lead, lane), *const source = level.column(k, lane);
    return fields_[lane].cross(source[j], leads[row], leads[j], source[row]);
  }

  size_t pivot_of(const Level& level, size_t row) const {
    const size_t lead = level.leading(row);
    if (lead == level.dimension) throw Unlucky();
    for (size_t lane = 1; lane < fields_.size(); lane++)
      if (!level.column(lead, lane)[row]) throw Unlucky();
    return lead;
  }

  // One inversion serves them all: each is the inverse of their product, times the others.
  void invert_divisors() {
    const Field field = fields_[0];
    products_.resize(divisors_.size());
    uint64_t product = field.one();
    for (size_t j = 0; j < divisors_.size(); j++) {
      products_[j] = product;
      product = field.times(product, divisors_[j]);
    }
    uint64_t inverse = field.inverse(product);
    for (size_t j = divisors_.size(); j--;) {
      const uint64_t divisor = divisors_[j];
      divisors_[j] = field.times(inverse, products_[j]);
      inverse = field.times(inverse, divisor);
    }
  }

  std::vector<Field> fields_;
  std::vector<uint64_t> divisors_, products_;
};

}  // namespace vcdim::geometry
