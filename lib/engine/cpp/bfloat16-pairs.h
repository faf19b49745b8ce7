// AVX-512 BF16 multiplies two bfloat16 that share 32 bits as fast as one float. A matrix of such pairs
// along its depth is, to float-product.h, a matrix of floats of half the depth.
#pragma once
#include <immintrin.h>

#include "float-product.h"

#define BFLOAT16 __attribute__((target("avx512f,avx512bw,avx512bf16,fma")))

namespace product {

struct Pairs {
  static constexpr int LANES = 16, PER_FLOAT = 2;
  using Lanes = Vector<LANES>::Type;

  BFLOAT16 static void addProduct(Lanes& sum, const float* left, const Lanes& right) {
    sum = _mm512_dpbf16_ps(sum, (__m512bh)_mm512_set1_ps(*left), (__m512bh)right);
  }

  // Rounds `matrix` [lines, depth] into `room`. An odd depth is made up with zeros.
  BFLOAT16 static Matrix from(Matrix matrix, int lines, int depth, float* room) {
    const int pairs = (depth + 1) / 2;
    if (matrix.across == 1) {
      for (int line = 0; line < lines; line++) {
        const float* in = matrix.data + line * matrix.down;
        for (int at = 0; at < depth; at += 32)
          _mm512_storeu_ps(room + line * pairs + at / 2, rounded(in + at, depth - at, in + at + 16, depth - at - 16));
      }
      return {room, pairs, 1};
    }
    const __m512i inTurn = _mm512_add_epi32(_mm512_set1_epi32(16 << 16), _mm512_set_epi32(
        0xf000f, 0xe000e, 0xd000d, 0xc000c, 0xb000b, 0xa000a, 0x90009, 0x80008, 0x70007, 0x60006, 0x50005, 0x40004, 0x30003, 0x20002, 0x10001, 0));
    for (int pair = 0; pair < pairs; pair++) {
      const float *even = matrix.data + 2 * pair * matrix.across, *odd = even + matrix.across;
      for (int at = 0; at < lines; at += 16) {
        const __m512 both = rounded(even + at, lines - at, odd + at, 2 * pair + 1 < depth ? lines - at : 0);
        _mm512_storeu_si512(room + pair * lines + at, _mm512_permutexvar_epi16(inTurn, (__m512i)both));
      }
    }
    return {room, 1, lines};
  }

 private:
  // Up to 16 numbers from each place.
  BFLOAT16 static __m512 rounded(const float* low, int lows, const float* high, int highs) {
    const auto first = [](int count) { return __mmask16((1 << std::clamp(count, 0, 16)) - 1); };
    return (__m512)_mm512_cvtne2ps_pbh(_mm512_maskz_loadu_ps(first(highs), high), _mm512_maskz_loadu_ps(first(lows), low));
  }
};

}  // namespace product
