// This folder holds all that differs between compilers. Each extension of GCC and clang that we use
// for speed has a twin in standard C++, which VCDIM_STANDARD_CXX chooses so that tests reach it.
#pragma once

#if defined(__GNUC__) && !defined(VCDIM_STANDARD_CXX)
#define VCDIM_GNU_EXTENSIONS
#define VCDIM_PRAGMA(text) _Pragma(#text)
#define VCDIM_UNROLL(times) VCDIM_PRAGMA(GCC unroll times)
#else
#define VCDIM_UNROLL(times)
#endif

#if defined(__GNUC__) || defined(__clang__)
#define VCDIM_INLINE __attribute__((always_inline)) inline
#define VCDIM_INLINE_LAMBDA __attribute__((always_inline))
#define VCDIM_NO_INLINE __attribute__((noinline))
#else
#define VCDIM_INLINE __forceinline
#define VCDIM_INLINE_LAMBDA
#define VCDIM_NO_INLINE __declspec(noinline)
#endif
