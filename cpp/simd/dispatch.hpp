// The one place that asks which instructions this processor has. Every table of kernels is built
// once for each instruction set, so one binary runs anywhere at the speed of the machine.
#pragma once

#include <string>
#include <utility>
#include <vector>

#ifdef VCDIM_X86
#include "portable/processor.hpp"
#endif

namespace vcdim {

enum class InstructionSet { kPortable, kNeon, kAvx2, kAvx512, kAvx512Popcount };

// By name, fastest first.
inline std::vector<std::pair<std::string, InstructionSet>> available_instruction_sets() {
  using enum InstructionSet;
  std::vector<std::pair<std::string, InstructionSet>> found;
#ifdef VCDIM_X86
  const X86Features has = x86_features();
  const bool avx2 = has.avx2;
#ifdef VCDIM_EMULATE_AVX512
  const bool avx512 = avx2, popcount = avx2;
#else
  const bool avx512 = avx2 && has.avx512, popcount = avx512 && has.vector_popcount;
#endif
  if (popcount) found.emplace_back("avx512", kAvx512Popcount);
  if (avx512) found.emplace_back(popcount ? "avx512bw" : "avx512", kAvx512);
  if (avx2) found.emplace_back("avx2", kAvx2);
#elif defined(VCDIM_ARM64)
  found.emplace_back("neon", kNeon);
#endif
  found.emplace_back("portable", kPortable);
  return found;
}

template <class Kernels>
const Kernels& kernels_for([[maybe_unused]] InstructionSet set) {
#ifdef VCDIM_X86
  if (set == InstructionSet::kAvx512Popcount) return Kernels::kAvx512Popcount;
  if (set == InstructionSet::kAvx512) return Kernels::kAvx512;
  if (set == InstructionSet::kAvx2) return Kernels::kAvx2;
#elif defined(VCDIM_ARM64)
  if (set == InstructionSet::kNeon) return Kernels::kNeon;
#endif
  return Kernels::kPortable;
}

}  // namespace vcdim
