// The search, as JavaScript calls it. lib/engine/addon.ts gives the types, and nothing is checked here.
#include "search.h"

#include <node_api.h>

#include <memory>

namespace {

struct Arguments {
  Arguments(napi_env env, napi_callback_info info) : env(env) {
    size_t count = std::size(values);
    napi_get_cb_info(env, info, &count, values, nullptr, nullptr);
  }

  int number(int place) const {
    int32_t value = 0;
    napi_get_value_int32(env, values[place], &value);
    return value;
  }

  template <typename Value>
  Value* array(int place, size_t* length = nullptr) const {
    void* data = nullptr;
    napi_get_typedarray_info(env, values[place], nullptr, length, &data, nullptr, nullptr);
    return static_cast<Value*>(data);
  }

  Rows rows(int place, int columns) const {
    size_t length = 0;
    const float* data = array<float>(place, &length);
    return {data, int(length / columns), columns};
  }

  std::unique_ptr<Index>& index() const {
    void* held = nullptr;
    napi_get_value_external(env, values[0], &held);
    return *static_cast<std::unique_ptr<Index>*>(held);
  }

  napi_env env;
  napi_value values[8];
};

napi_value createIndex(napi_env env, napi_callback_info info) {
  const Arguments given(env, info);
  auto* held = new std::unique_ptr<Index>(
      new Index(int8Products()[given.number(0)], given.rows(1, given.number(2)),
                given.array<int32_t>(3), given.array<int32_t>(4), given.number(5)));
  const auto finalise = [](napi_env, void* held, void*) {
    delete static_cast<std::unique_ptr<Index>*>(held);
  };
  napi_value index;
  napi_create_external(env, held, finalise, nullptr, &index);
  return index;
}

napi_value search(napi_env env, napi_callback_info info) {
  const Arguments given(env, info);
  const int columns = given.number(3);
  given.index()->search(given.rows(1, columns), given.rows(2, columns), given.number(4),
                        given.number(5), given.array<int32_t>(6), given.array<float>(7));
  return nullptr;
}

napi_value dotPairs(napi_env env, napi_callback_info info) {
  constexpr int PART = 512;
  const Arguments given(env, info);
  const Rows a = given.rows(0, given.number(2)), b = given.rows(1, given.number(2));
  const int32_t *aRows = given.array<int32_t>(3), *bRows = given.array<int32_t>(4);
  const int32_t* widths = given.array<int32_t>(5);
  size_t count = 0;
  float* products = given.array<float>(7, &count);
  inParallel(roundUp(count, PART) / PART, given.number(6), [&](int part) {
    for (size_t at = part * PART; at < std::min<size_t>(count, (part + 1) * PART); at++) {
      if (at + 1 < count) prefetch(b[bRows[at + 1]], widths[bRows[at + 1]]);
      products[at] = vectorised<dot>(a[aRows[at]], b[bRows[at]], widths[bRows[at]]);
    }
  });
  return nullptr;
}

napi_value freeIndex(napi_env env, napi_callback_info info) {
  Arguments(env, info).index().reset();
  return nullptr;
}

}  // namespace

NAPI_MODULE_INIT() {
  napi_value names, name;
  napi_create_array(env, &names);
  uint32_t count = 0;
  for (const Int8Product& product : int8Products()) {
    napi_create_string_utf8(env, product.name, NAPI_AUTO_LENGTH, &name);
    napi_set_element(env, names, count++, name);
  }
  const napi_property_descriptor properties[] = {
      {"instructionSets", nullptr, nullptr, nullptr, nullptr, names},
      {"createIndex", nullptr, createIndex},
      {"search", nullptr, search},
      {"dotPairs", nullptr, dotPairs},
      {"freeIndex", nullptr, freeIndex},
  };
  napi_define_properties(env, exports, std::size(properties), properties);
  return exports;
}
