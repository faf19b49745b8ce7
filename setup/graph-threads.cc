// Linked into the binding, which loads every graph with TensorFlow's default options. Its call for them
// is renamed to this, so that lib/engine/graph.ts can say how many threads one operation may take.
#undef TF_NewSessionOptions
#include <algorithm>
#include <cstdlib>
#include <string>

#include "tensorflow/c/c_api.h"

extern "C" TF_SessionOptions* optionsWithThreads() {
  TF_SessionOptions* options = TF_NewSessionOptions();
  const char* threads = std::getenv("ORTHOLAB_GRAPH_THREADS");
  const int count = threads ? std::atoi(threads) : 0;
  // A ConfigProto with field 2, intra_op_parallelism_threads. 0 is the default.
  std::string config = {2 << 3, char(std::clamp(std::abs(count), 0, 127))};
  // Field 5, inter_op_parallelism_threads. At -1, every operation runs in the caller's thread.
  if (count < 0) config += char(5 << 3) + std::string(9, '\xff') + '\x01';
  // Such a graph, if it is the first, leaves the default pool with one thread for good. So the others
  // share a pool by name: field 12, session_inter_op_thread_pool, and in it field 2, global_name.
  else config += {12 << 3 | 2, 3, 2 << 3 | 2, 1, 'g'};
  TF_Status* status = TF_NewStatus();
  TF_SetConfig(options, config.data(), config.size(), status);
  TF_DeleteStatus(status);
  return options;
}
