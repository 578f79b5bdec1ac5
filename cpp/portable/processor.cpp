#include "portable/processor.hpp"

#include <cstdint>

#ifdef _WIN32
#include <intrin.h>
#endif

namespace vcdim {

#if defined(VCDIM_X86) && defined(_WIN32)

// Intel's manual, volume 1, sections 14.3 and 15.2. The compilers for Windows have no call for it.
#if defined(__GNUC__) || defined(__clang__)
__attribute__((target("xsave")))
#endif
X86Features x86_features() {
  const auto has = [](uint64_t bits, auto... places) { return (bool(bits >> places & 1) && ...); };
  int highest[4], basic[4], extended[4];
  __cpuidex(highest, 0, 0), __cpuidex(basic, 1, 0), __cpuidex(extended, 7, 0);
  if (highest[0] < 7 || !has(basic[2], /* OSXSAVE */ 27, /* AVX */ 28)) return {};
  const uint64_t saved_registers = _xgetbv(0);
  return {has(saved_registers, 1, 2) && has(extended[1], /* BMI */ 3, /* AVX2 */ 5, /* BMI2 */ 8),
          has(saved_registers, 5, 6, 7) && has(extended[1], /* F */ 16, /* BW */ 30, /* VL */ 31),
          has(extended[2], /* VPOPCNTDQ */ 14)};
}

#elif defined(VCDIM_X86)

X86Features x86_features() {
  return {__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
              __builtin_cpu_supports("bmi2"),
          __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
              __builtin_cpu_supports("avx512vl"),
          __builtin_cpu_supports("avx512vpopcntdq") != 0};
}

#endif

}  // namespace vcdim
