#include "geometry/linear_symmetry.hpp"

#include <algorithm>
#include <set>

#include "portable/wide.hpp"

namespace vcdim::geometry {
namespace {

using Vector = std::vector<uint64_t>;
using Matrix = std::vector<Vector>;

constexpr uint64_t kBudget = uint64_t{1} << 29;

// Modulo the prime 2^61 - 1, in which 2^64 is 8.
uint64_t reduced(Wide value) {
  const uint64_t high = high_word(value) % kGramPrime * 8 % kGramPrime;
  return (high + uint64_t(value) % kGramPrime) % kGramPrime;
}

uint64_t times(uint64_t a, uint64_t b) { return reduced(Wide(a) * b); }

uint64_t inverse(uint64_t a) {
  uint64_t power = 1;
  for (uint64_t exponent = kGramPrime - 2; exponent; exponent >>= 1, a = times(a, a))
    if (exponent & 1) power = times(power, a);
  return power;
}

// Over the length of `a`.
uint64_t dot(const Vector& a, const uint64_t* b) {
  Wide sum = 0;
  for (const uint64_t value : a) sum += Wide(value) * *b++;
  return reduced(sum);
}

// Q^-1 v for each vector, by Gauss-Jordan elimination. Nothing if the prime divides a pivot.
Matrix duals(const Job& job, const Matrix& vectors) {
  const size_t rank = vectors[0].size();
  Matrix rows(rank, Vector(2 * rank));
  for (size_t i = 0; i < rank; i++) {
    job.check();
    rows[i][rank + i] = 1;
    for (const Vector& vector : vectors)
      for (size_t j = 0; j < rank; j++)
        rows[i][j] = reduced(Wide(vector[i]) * vector[j] + rows[i][j]);
  }
  for (size_t i = 0; i < rank; i++) {
    if (rows[i][i] == 0) return {};
    const uint64_t scale = inverse(rows[i][i]);
    for (uint64_t& value : rows[i]) value = times(value, scale);
    for (size_t other = 0; other < rank; other++)
      if (const uint64_t factor = kGramPrime - rows[other][i]; other != i)
        for (size_t j = 0; j < 2 * rank; j++)
          rows[other][j] = reduced(Wide(factor) * rows[i][j] + rows[other][j]);
  }
  Matrix found;
  for (const Vector& vector : vectors) {
    Vector& dual = found.emplace_back();
    for (const Vector& row : rows) dual.push_back(dot(vector, &row[rank]));
  }
  return found;
}

}  // namespace

symmetry::Automorphisms linear_symmetries(const Job& job, const Matrix& vectors) {
  const Matrix dual = duals(job, vectors);
  const uint32_t count = dual.size();
  std::set<uint64_t> leverages;
  for (uint32_t i = 0; i < count; i++) leverages.insert(dot(vectors[i], dual[i].data()));
  if (leverages.size() == count) return {};
  if (32.0 * count * count > job.bytes_per_thread) throw TooLarge();

  symmetry::Graph graph;
  graph.leading = 2 * count;
  Vector products(count);
  for (uint32_t from = 0; from < 2 * count; from++) {
    job.check();
    if (from % 2 == 0)
      for (uint32_t i = 0; i < count; i++) products[i] = dot(vectors[from / 2], dual[i].data());
    for (uint32_t to = 0; to < 2 * count; to++) {
      const uint64_t product = products[to / 2];
      if (to == from || product == 0) continue;
      const uint64_t color = symmetry::scrambled((to ^ from) % 2 ? kGramPrime - product : product);
      graph.neighbors.items.push_back(to);
      graph.colors.push_back(2 * color + (to / 2 == from / 2));
    }
    graph.neighbors.end_list();
  }
  return symmetry::find_automorphisms(job, graph, kBudget);
}

}  // namespace vcdim::geometry
