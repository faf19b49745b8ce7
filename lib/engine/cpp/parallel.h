#pragma once
#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <cstring>
#include <deque>
#include <functional>
#include <mutex>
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

// A thread that waits for work, and so keeps its memory from one task to the next.
class Helper {
 public:
  ~Helper() { enter(ENDING), thread.join(); }

  void offer(const std::function<void()>& given) { task = &given, enter(OFFERED); }

  // Waits for the task only if it has begun.
  void withdraw() {
    if (!change(OFFERED, IDLE)) awaitEndOf(BUSY);
  }

 private:
  enum State { IDLE, OFFERED, BUSY, ENDING };

  void enter(State next) {
    { std::lock_guard<std::mutex> lock(mutex); state = next; }
    changed.notify_all();
  }

  bool change(State from, State to) { return state.compare_exchange_strong(from, to); }

  // To wake a thread takes as long as a small task, so it stays up for the gap between two training steps.
  void awaitEndOf(State now) {
    const auto bedtime = std::chrono::steady_clock::now() + std::chrono::milliseconds(2);
    while (state == now && std::chrono::steady_clock::now() < bedtime) std::this_thread::yield();
    if (state != now) return;
    std::unique_lock<std::mutex> lock(mutex);
    changed.wait(lock, [&] { return state != now; });
  }

  void serve() {
    for (; state != ENDING; awaitEndOf(IDLE))
      if (change(OFFERED, BUSY)) (*task)(), enter(IDLE);
  }

  std::atomic<State> state{IDLE};
  const std::function<void()>* task;
  std::mutex mutex;
  std::condition_variable changed;
  std::thread thread{[this] { serve(); }};
};

// Calls work(part) for each part, on this thread and up to `threads - 1` others. Calls must not nest.
inline void inParallel(int parts, int threads, const std::function<void(int)>& work) {
  thread_local std::deque<Helper> helpers;
  std::atomic<int> next{0};
  const std::function<void()> take = [&] {
    for (int part; (part = next++) < parts;) work(part);
  };
  const int others = std::min(threads, parts) - 1;
  while (int(helpers.size()) < others) helpers.emplace_back();
  for (int at = 0; at < others; at++) helpers[at].offer(take);
  take();
  for (int at = 0; at < others; at++) helpers[at].withdraw();
}
