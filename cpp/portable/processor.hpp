// Which vector instructions an x86 processor has, and its operating system lets us use.
#pragma once

namespace vcdim {

struct X86Features {
  bool avx2, avx512, vector_popcount;
};

X86Features x86_features();

}  // namespace vcdim
