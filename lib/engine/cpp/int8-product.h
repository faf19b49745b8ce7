// The products of BLOCK targets with BLOCK queries, in whole numbers, for each x86 instruction set.
#pragma once
#include <cstdint>
#include <cstring>
#include <vector>

constexpr int BLOCK = 32;
// Rows of bytes are padded to this, the width of an AMX tile.
constexpr int LINE = 64;
// A line has two parts, which take two columns each in turn. By Cauchy–Schwarz, the product of two
// parts fits 16 bits if neither is longer than this.
constexpr float LONGEST_PART = 181;

struct Int8Product {
  const char* name;
  // Targets are unsigned: -levels to levels, plus levels + 1.
  int levels;
  // targets: [BLOCK, depth rounded up to LINE]. queries: [depth / 4, BLOCK, 4]. sums: [target, query].
  void (*multiply)(const uint8_t* targets, const int8_t* queries, int depth, int32_t* sums);
  // Called by each thread before it multiplies.
  void (*prepare)() = [] {};
  // It adds up each part of a vector in 16 bits, and takes the targets' offset off by itself.
  bool addsInParts = false;
};

#ifdef __x86_64__
#include <immintrin.h>

#include "parallel.h"

INLINE int32_t fourBytes(const uint8_t* bytes) {
  int32_t word;
  std::memcpy(&word, bytes, 4);
  return word;
}

// maddubs adds two products in 16 bits, which leaves the targets only 7. Staying in 16 bits for a
// whole line halves the multiplications. Such a sum may wrap on the way, but it ends in range.
__attribute__((target("avx2"))) inline void byAvx2(const uint8_t* targets, const int8_t* queries,
                                                   int depth, int32_t* sums) {
  const int stride = roundUp(depth, LINE);
  const __m256i ones = _mm256_set1_epi16(1), offset = _mm256_set1_epi8(64);
  std::memset(sums, 0, BLOCK * BLOCK * sizeof *sums);
  for (int first = 0; first < depth; first += LINE) {
    const int end = std::min(depth, first + LINE);
    const auto* const line = reinterpret_cast<const __m256i*>(queries + first * BLOCK);
    __m256i starts[4] = {};
    for (int at = 0; at < end - first; at += 4) {
#pragma GCC unroll 4
      for (int i = 0; i < 4; i++)
        starts[i] = _mm256_sub_epi16(starts[i], _mm256_maddubs_epi16(offset, line[at + i]));
    }
    for (int row = 0; row < BLOCK; row += 4) {
      for (int lane = 0; lane < 4; lane += 2) {
        __m256i parts[8];
#pragma GCC unroll 8
        for (int i = 0; i < 8; i++) parts[i] = starts[lane + i % 2];
#pragma GCC unroll 2
        for (int at = 0; at < end - first; at += 4) {
#pragma GCC unroll 8
          for (int i = 0; i < 8; i++) {
            const int32_t target = fourBytes(targets + (row + i / 2) * stride + first + at);
            const __m256i pairs = _mm256_maddubs_epi16(_mm256_set1_epi32(target), line[at + lane + i % 2]);
            parts[i] = _mm256_add_epi16(parts[i], pairs);
          }
        }
#pragma GCC unroll 8
        for (int i = 0; i < 8; i++) {
          __m256i& total = reinterpret_cast<__m256i*>(sums + (row + i / 2) * BLOCK)[lane + i % 2];
          total = _mm256_add_epi32(total, _mm256_madd_epi16(parts[i], ones));
        }
      }
    }
  }
}

__attribute__((target("avx512f,avx512vnni"))) inline void byVnni(const uint8_t* targets,
                                                                 const int8_t* queries, int depth,
                                                                 int32_t* sums) {
  const int stride = roundUp(depth, LINE);
  for (int row = 0; row < BLOCK; row += 8) {
    __m512i totals[16] = {};
    for (int at = 0; at < depth; at += 4) {
      const auto* pair = reinterpret_cast<const __m512i*>(queries + at * BLOCK);
#pragma GCC unroll 16
      for (int i = 0; i < 16; i++) {
        const __m512i target = _mm512_set1_epi32(fourBytes(targets + (row + i / 2) * stride + at));
        totals[i] = _mm512_dpbusd_epi32(totals[i], target, pair[i % 2]);
      }
    }
#pragma GCC unroll 16
    for (int i = 0; i < 16; i++) reinterpret_cast<__m512i*>(sums + row * BLOCK)[i] = totals[i];
  }
}

#if defined(__linux__) && (__has_include(<amxint8intrin.h>) || __has_include(<amxintrin.h>))
#define HAS_AMX
#include <sys/syscall.h>
#include <unistd.h>

// Linux lends the tile registers only to a process that asks (ARCH_REQ_XCOMP_PERM, XTILEDATA).
inline bool mayUseAmx() { return syscall(SYS_arch_prctl, 0x1023, 18) == 0; }

__attribute__((target("amx-tile"))) inline void shapeTiles() {
  alignas(64) static const struct {
    uint8_t palette[16] = {1};
    uint16_t bytes[16] = {LINE, LINE, LINE, LINE, LINE, LINE, LINE, LINE};
    uint8_t rows[16] = {16, 16, 16, 16, 16, 16, 16, 16};
  } shapes;
  _tile_loadconfig(&shapes);
}

__attribute__((target("amx-tile,amx-int8"))) inline void byAmx(const uint8_t* targets,
                                                               const int8_t* queries, int depth,
                                                               int32_t* sums) {
  const int stride = roundUp(depth, LINE);
  _tile_zero(0);
  _tile_zero(1);
  _tile_zero(2);
  _tile_zero(3);
  for (int at = 0; at < depth; at += LINE) {
    _tile_loadd(4, targets + at, stride);
    _tile_loadd(6, queries + at * BLOCK, 4 * BLOCK);
    _tile_dpbusd(0, 4, 6);
    _tile_loadd(7, queries + at * BLOCK + LINE, 4 * BLOCK);
    _tile_dpbusd(1, 4, 7);
    _tile_loadd(5, targets + 16 * stride + at, stride);
    _tile_dpbusd(2, 5, 6);
    _tile_dpbusd(3, 5, 7);
  }
  _tile_stored(0, sums, 4 * BLOCK);
  _tile_stored(1, sums + 16, 4 * BLOCK);
  _tile_stored(2, sums + 16 * BLOCK, 4 * BLOCK);
  _tile_stored(3, sums + 16 * BLOCK + 16, 4 * BLOCK);
}
#endif
#endif

// Those that this processor runs, fastest first.
inline std::vector<Int8Product> int8Products() {
  std::vector<Int8Product> found;
#ifdef HAS_AMX
  if (mayUseAmx()) found.push_back({"amx", 127, byAmx, shapeTiles});
#endif
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx512vnni")) found.push_back({"avx512", 127, byVnni});
  if (__builtin_cpu_supports("avx2")) found.push_back({"avx2", 63, byAvx2, [] {}, true});
#endif
  return found;
}
