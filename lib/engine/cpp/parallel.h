#pragma once
#include <algorithm>
#include <atomic>
#include <cstdint>
#include <cstring>
#include <thread>
#include <vector>

// Takes the instructions of its caller.
#define INLINE inline __attribute__((always_inline))

#ifdef __x86_64__
template <auto body, typename... Arguments>
__attribute__((target("avx512f"))) auto withAvx512(Arguments&&... arguments) { return body(arguments...); }

template <auto body, typename... Arguments>
__attribute__((target("avx2"))) auto withAvx2(Arguments&&... arguments) { return body(arguments...); }
#endif

// Calls an INLINE function as compiled for this processor's width of vector, so that one build serves
// all the machines of a cluster. Not by target_clones, under which clang 19 leaves templates undefined.
template <auto body, typename... Arguments>
auto vectorised(Arguments&&... arguments) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx512f")) return withAvx512<body>(arguments...);
  if (__builtin_cpu_supports("avx2")) return withAvx2<body>(arguments...);
#endif
  return body(arguments...);
}

template <typename To, typename From>
INLINE To bitCast(From from) {
  To to;
  std::memcpy(&to, &from, sizeof to);
  return to;
}

// Added to a small number, it leaves the nearest integer in the low bits.
constexpr float ROUNDER = 1.5f * (1 << 23);

inline int roundUp(int size, int step) { return (size + step - 1) / step * step; }

// Calls work(part) for each part, on this thread and up to `threads - 1` others.
template <typename Work>
void inParallel(int parts, int threads, const Work& work) {
  std::atomic<int> next{0};
  const auto take = [&] {
    for (int part; (part = next++) < parts;) work(part);
  };
  std::vector<std::thread> others;
  for (int count = 1; count < std::min(threads, parts); count++) others.emplace_back(take);
  take();
  for (auto& other : others) other.join();
}
