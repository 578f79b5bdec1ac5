#include "symmetry/group.hpp"

#include <algorithm>
#include <numeric>

namespace vcdim::symmetry {
namespace {

constexpr uint32_t kElements = 12;
constexpr uint32_t kFactors = 3;  // of the parent's elements, in each of a stabilizer's

Permutation identity(uint32_t degree) {
  Permutation points(degree);
  std::iota(points.begin(), points.end(), 0);
  return points;
}

void follow_with(Permutation& first, const Permutation& second) {
  for (uint32_t& point : first) point = second[point];
}

Permutation inverse(const Permutation& element) {
  Permutation back(element.size());
  for (uint32_t point = 0; point < element.size(); point++) back[element[point]] = point;
  return back;
}

// Product replacement (Celler, Leedham-Green, Murray, Niemeyer and O'Brien 1995).
class RandomElements {
 public:
  RandomElements(uint32_t degree, const std::vector<Permutation>& generators, size_t slots)
      : slots_(slots, identity(degree)), draws_(degree) {
    for (size_t i = 0; i < generators.size(); i++)
      for (size_t slot = 0; slot < slots; slot++)
        if (generators.size() <= slots ? slot == i : draws_.below(2))
          follow_with(slots_[slot], generators[i]);
    for (size_t step = 0; step < 10 * slots; step++) next();
  }

  const Permutation& next() {
    const uint32_t slot = draws_.below(slots_.size());
    const uint32_t other = (slot + 1 + draws_.below(slots_.size() - 1)) % slots_.size();
    follow_with(slots_[slot], slots_[other]);
    return slots_[slot];
  }

  std::vector<Permutation> take() { return std::move(slots_); }

 private:
  std::vector<Permutation> slots_;
  Draws draws_;
};

// One link of a chain of stabilizers: the orbit of a base point, and the way back to that.
struct Link {
  Link(uint32_t degree, uint32_t base) : base(base), back(degree, Group::kOutside), orbit{base} {}

  void add(const Permutation& element) {
    forward.push_back(element);
    backward.push_back(inverse(element));
    for (const uint32_t point : orbit) back[point] = Group::kOutside;
    orbit.resize(1);
    for (size_t at = 0; at < orbit.size(); at++)
      for (uint32_t i = 0; i < forward.size(); i++)
        if (const uint32_t next = forward[i][orbit[at]]; !holds(next)) {
          back[next] = i;
          orbit.push_back(next);
        }
  }

  bool holds(uint32_t point) const { return point == base || back[point] != Group::kOutside; }

  uint32_t base;
  Points back, orbit;
  std::vector<Permutation> forward, backward;
};

}  // namespace

Group::Group(uint32_t degree, std::vector<Permutation> elements) : orbits_(degree) {
  for (Permutation& element : elements)
    if (!std::is_sorted(element.begin(), element.end()) &&
        std::find(elements_.begin(), elements_.end(), element) == elements_.end())
      elements_.push_back(std::move(element));
  if (is_trivial()) return;
  std::vector<Permutation> inverses;
  for (const Permutation& element : elements_) inverses.push_back(inverse(element));
  leader_.assign(degree, kOutside);
  toward_leader_.resize(degree);
  orbits_ = 0;
  Points orbit;
  for (uint32_t least = 0; least < degree; least++) {
    if (leader_[least] != kOutside) continue;
    orbits_++;
    orbit.assign(1, leader_[least] = least);
    for (size_t at = 0; at < orbit.size(); at++)
      for (size_t i = 0; i < inverses.size(); i++)
        if (const uint32_t next = inverses[i][orbit[at]]; leader_[next] == kOutside) {
          leader_[next] = least;
          toward_leader_[next] = i;
          orbit.push_back(next);
        }
  }
}

Group Group::mixed_from(uint32_t degree, const std::vector<Permutation>& generators) {
  if (generators.empty()) return {degree, {}};
  return {degree, RandomElements(degree, generators, kElements).take()};
}

Group Group::stabilizer(uint32_t fixed, List domain, Points& place) const {
  if (is_trivial() || leader(fixed) != fixed) return {uint32_t(domain.size()), {}};
  for (uint32_t i = 0; i < domain.size(); i++) place[domain[i]] = i;
  Draws draws(uint64_t{fixed} << 32 | domain.size());
  std::vector<Permutation> found;
  // Schreier's lemma: a product of elements, followed by the way back. The products differ in
  // length, since in a small group those of one length may all be alike.
  for (uint32_t count = 0; count < kElements; count++) {
    Permutation images(domain.begin(), domain.end());
    uint32_t image = fixed;
    for (uint32_t factor = 0; factor < kFactors - count % 2; factor++) {
      const Permutation& element =
          elements_[factor ? draws.below(elements_.size()) : count % elements_.size()];
      follow_with(images, element);
      image = element[image];
    }
    move_to_leader(image, images);
    follow_with(images, place);
    if (std::find(images.begin(), images.end(), kOutside) == images.end())
      found.push_back(std::move(images));
  }
  for (const uint32_t point : domain) place[point] = kOutside;
  return {uint32_t(domain.size()), std::move(found)};
}

Points orbit_sizes(const Job& job, uint32_t degree, const std::vector<Permutation>& generators) {
  constexpr uint32_t kQuietDraws = 40, kLongestWay = 32;
  size_t room = job.bytes_per_thread / (12 * size_t{degree} + 1);
  RandomElements random(degree, generators, generators.size() + kElements);
  Permutation product = identity(degree);
  std::vector<Link> chain;
  for (uint32_t quiet = 0; quiet < kQuietDraws; quiet++) {
    follow_with(product, random.next());
    Permutation rest = product;
    for (size_t level = 0; !std::is_sorted(rest.begin(), rest.end()); level++) {
      job.check();
      if (level == chain.size()) {
        uint32_t moved = 0;
        while (rest[moved] == moved) moved++;
        chain.emplace_back(degree, moved);
      }
      Link& link = chain[level];
      uint32_t way = 0;
      if (link.holds(rest[link.base]))
        for (uint32_t at = rest[link.base]; at != link.base && way < kLongestWay; way++)
          at = link.backward[link.back[at]][at];
      if (!link.holds(rest[link.base]) || way == kLongestWay) {
        if (room-- == 0) throw TooLarge();
        link.add(rest);
        quiet = 0;
      }
      while (rest[link.base] != link.base)
        follow_with(rest, link.backward[link.back[rest[link.base]]]);
    }
  }
  Points sizes;
  for (const Link& link : chain) sizes.push_back(link.orbit.size());
  return sizes;
}

}  // namespace vcdim::symmetry
