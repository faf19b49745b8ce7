// Linked into the binding. TensorFlow logs some notices through Abseil, which ignores
// TF_CPP_MIN_LOG_LEVEL and would print them on every first run of a graph.
#include "absl/log/globals.h"

static const bool quiet = (absl::SetMinLogLevel(absl::LogSeverityAtLeast::kError), true);
