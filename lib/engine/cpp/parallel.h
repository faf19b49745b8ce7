#pragma once
#include <algorithm>
#include <atomic>
#include <cstdint>
#include <cstring>
#include <thread>
#include <vector>

// Compiled for each width of vector, so that one build serves all the machines of a cluster.
#if defined(__x86_64__) && defined(__GLIBC__) && __has_attribute(target_clones)
#define VECTORISED __attribute__((target_clones("avx512f", "avx2", "default")))
#else
#define VECTORISED
#endif
// Takes the instructions of its caller.
#define INLINE inline __attribute__((always_inline))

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
