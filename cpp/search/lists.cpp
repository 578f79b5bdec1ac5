#include "search/lists.hpp"

#include <numeric>

namespace vcdim {
namespace {

// place_all(place) calls place(key, value) once for each of the keys.
template <class PlaceAll>
Lists counting_sort(uint32_t count, List keys, PlaceAll place_all) {
  Lists result;
  result.starts.assign(size_t{count} + 2, 0);
  for (const size_t key : keys) result.starts[key + 2]++;
  std::partial_sum(result.starts.begin(), result.starts.end(), result.starts.begin());
  result.items.resize(keys.size());
  place_all([&](size_t key, uint32_t value) { result.items[result.starts[key + 1]++] = value; });
  result.starts.pop_back();
  return result;
}

}  // namespace

Lists Lists::grouped(uint32_t count, List keys, List values) {
  return counting_sort(count, keys, [&](auto place) {
    for (size_t i = 0; i < keys.size(); i++) place(keys[i], values[i]);
  });
}

Lists Lists::transposed(uint32_t count) const {
  return counting_sort(count, items, [&](auto place) {
    for (uint32_t i = 0; i < size(); i++)
      for (const uint32_t item : (*this)[i]) place(item, i);
  });
}

}  // namespace vcdim
