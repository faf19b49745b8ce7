// A Node addon that tells whether this processor can run libtensorflow, which would otherwise end the
// process as it loads. NEEDED_LEVEL is a level of x86-64, from 1 to 4.
#include <node_api.h>

#define HAS __builtin_cpu_supports

static int level() {
  if (!(HAS("ssse3") && HAS("sse4.2") && HAS("popcnt"))) return 1;
  if (!(HAS("avx2") && HAS("fma") && HAS("bmi") && HAS("bmi2"))) return 2;
  if (!(HAS("avx512f") && HAS("avx512bw") && HAS("avx512cd") && HAS("avx512dq") && HAS("avx512vl"))) return 3;
  return 4;
}

NAPI_MODULE_INIT() {
  napi_value isEnough;
  napi_get_boolean(env, level() >= NEEDED_LEVEL, &isEnough);
  return isEnough;
}
