// The linear maps that permute some vectors up to sign.
//
// With Q the sum of v v^T, they are the automorphisms of the complete graph whose edges bear
// u^T Q^-1 v (Bremner, Dutour Sikirić, Pasechnik, Rehn and Schürmann 2014). That is worked out
// modulo one prime, so the caller checks each generator exactly.
#pragma once

#include "symmetry/automorphisms.hpp"

namespace vcdim::geometry {

constexpr uint64_t kGramPrime = (uint64_t{1} << 61) - 1;

// The vectors span their space, of at most 60 dimensions. Points 2i and 2i + 1 are ±vector i.
symmetry::Automorphisms linear_symmetries(const Job& job,
                                          const std::vector<std::vector<uint64_t>>& residues);

}  // namespace vcdim::geometry
