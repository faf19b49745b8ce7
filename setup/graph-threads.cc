// Linked into the binding, which loads every graph with TensorFlow's default options. Its call for them
// is renamed to this, so that lib/engine/graph.ts can say how many threads one operation may take.
#undef TF_NewSessionOptions
#include <algorithm>
#include <cstdlib>

#include "tensorflow/c/c_api.h"

extern "C" TF_SessionOptions* optionsWithThreads() {
  TF_SessionOptions* options = TF_NewSessionOptions();
  const char* threads = std::getenv("ORTHOLAB_GRAPH_THREADS");
  // A ConfigProto with field 2, intra_op_parallelism_threads. 0 is the default.
  const char config[] = {2 << 3, char(std::clamp(threads ? std::atoi(threads) : 0, 0, 127))};
  TF_Status* status = TF_NewStatus();
  TF_SetConfig(options, config, sizeof config, status);
  TF_DeleteStatus(status);
  return options;
}
