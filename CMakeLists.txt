cmake_minimum_required(VERSION 3.18...3.30)
project(vcdim LANGUAGES CXX)

set(VCDIM_SANITIZE "" CACHE STRING "Sanitizers to build with: address,undefined or thread")
option(VCDIM_STANDARD_CXX "Use none of the extensions of GCC and clang, for tests" OFF)
option(VCDIM_EMULATE_AVX512 "Run the AVX-512 kernels on AVX2 through SIMDe, for tests" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)

find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(nanobind CONFIG REQUIRED)

include_directories(cpp)
# Without fused multiply-adds a seed gives the same search on every processor. Never allow fast
# math: geometry/small_integers.hpp needs correctly rounded division.
if(CMAKE_CXX_COMPILER_ID STREQUAL "MSVC")
  set(options /fp:precise /utf-8 /Zc:preprocessor)
  set(avx2 /arch:AVX2)
  set(avx512 /arch:AVX512)
else()
  set(options -Wall -Wextra -Wno-psabi -ffp-contract=off)
  set(baseline -mpopcnt)  # NumPy needs it too
  set(avx2 -mpopcnt -mavx2 -mbmi -mbmi2)
  if(MINGW AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    list(APPEND avx2 -Wa,-muse-unaligned-vector-move)  # GCC does not align the stack there
  endif()
  set(avx512 ${avx2} -mavx512f -mavx512bw -mavx512vl)
  set(vector_popcount -mavx512vpopcntdq)
endif()
if(VCDIM_STANDARD_CXX)
  add_compile_definitions(VCDIM_STANDARD_CXX)
endif()

file(GLOB sources CONFIGURE_DEPENDS cpp/*/*.cpp)
list(FILTER sources EXCLUDE REGEX "kernels_(avx2|avx512|x86|neon)\\.cpp$")
# NOMINSIZE: nanobind would otherwise optimise for size, which slows the kernels severalfold.
nanobind_add_module(_core NOMINSIZE ${sources})

if(VCDIM_SANITIZE)
  list(APPEND options -g1 -O1 -fsanitize=${VCDIM_SANITIZE} -fno-sanitize-recover=all
       -D_GLIBCXX_ASSERTIONS)
  target_link_options(_core PRIVATE -fsanitize=${VCDIM_SANITIZE})
endif()
target_compile_options(_core PRIVATE ${options})

# Builds every table of kernels for one instruction set. cpp/simd/dispatch.hpp picks among them.
function(add_kernels build cell_kernels vector_bytes)
  add_library(${build} OBJECT cpp/simd/${cell_kernels} cpp/ising/kernels_x86.cpp)
  set_target_properties(${build} PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)
  target_compile_definitions(${build} PRIVATE VCDIM_BUILD=${build} VCDIM_VECTOR_BYTES=${vector_bytes})
  target_compile_options(${build} PRIVATE ${options} ${ARGN})
  target_link_libraries(_core PRIVATE ${build})
endfunction()

# The compiler is asked, since the build may be for another processor than this one.
include(CheckCXXSourceCompiles)
function(check_processor result first_macro second_macro)
  check_cxx_source_compiles("
    #if !defined(${first_macro}) && !defined(${second_macro})
    #error
    #endif
    int main() {}" ${result})
endfunction()
check_processor(VCDIM_X86 __x86_64__ _M_X64)
check_processor(VCDIM_ARM64 __aarch64__ _M_ARM64)

if(VCDIM_X86)
  target_compile_definitions(_core PRIVATE VCDIM_X86)
  target_compile_options(_core PRIVATE ${baseline})
  if(VCDIM_EMULATE_AVX512)
    target_compile_definitions(_core PRIVATE VCDIM_EMULATE_AVX512)
    # -fwrapv: SIMDe adds bytes as signed, where the real instructions wrap.
    set(avx512 ${avx2} -fwrapv -DSIMDE_ENABLE_NATIVE_ALIASES "SHELL:-include simde/x86/avx512.h")
    set(vector_popcount)
  endif()
  add_kernels(kAvx2 kernels_avx2.cpp 32 ${avx2})
  add_kernels(kAvx512 kernels_avx512.cpp 64 ${avx512})
  add_kernels(kAvx512Popcount kernels_avx512.cpp 64 ${avx512} ${vector_popcount} -DVCDIM_VECTOR_POPCOUNT)
elseif(VCDIM_ARM64)
  target_compile_definitions(_core PRIVATE VCDIM_ARM64)
  target_sources(_core PRIVATE cpp/simd/kernels_neon.cpp cpp/ising/kernels_neon.cpp)
endif()

install(TARGETS _core LIBRARY DESTINATION vcdim)

# The module holds nanobind's code and robin-map's, so a wheel carries their notices.
if(SKBUILD_STATE STREQUAL "wheel")
  file(GLOB notice "${NB_DIR}-*.dist-info/licenses/LICENSE")
  install(FILES ${notice} DESTINATION "${SKBUILD_METADATA_DIR}/licenses/nanobind")
  file(READ "${NB_DIR}/ext/robin_map/include/tsl/robin_map.h" header)
  string(FIND "${header}" "#ifndef" end_of_notice)
  string(SUBSTRING "${header}" 0 ${end_of_notice} notice)
  file(WRITE "${CMAKE_BINARY_DIR}/robin-map/LICENSE" "${notice}")
  install(DIRECTORY "${CMAKE_BINARY_DIR}/robin-map" DESTINATION "${SKBUILD_METADATA_DIR}/licenses")
endif()
