// The toy backend's memory, with a plan that writes each graph to the file RECORDED_GRAPH as JSON. It runs nothing.
#include <dlfcn.h>
#include <foothill/backend.h>

#include <cstdio>
#include <cstdlib>

namespace {

template <class T>
void printList(FILE* file, const char* name, const T* values, int count) {
  std::fprintf(file, ", \"%s\": [", name);
  for (int i = 0; i < count; ++i) std::fprintf(file, "%s%lld", i > 0 ? ", " : "", static_cast<long long>(values[i]));
  std::fputc(']', file);
}

int constantBytes(int32_t dtype) {
  if (dtype == FOOTHILL_C128) return 16;
  if (dtype == FOOTHILL_I64 || dtype == FOOTHILL_U64 || dtype == FOOTHILL_F64 || dtype == FOOTHILL_C64) return 8;
  if (dtype == FOOTHILL_I32 || dtype == FOOTHILL_U32 || dtype == FOOTHILL_F32 || dtype == FOOTHILL_C32) return 4;
  return dtype == FOOTHILL_I16 || dtype == FOOTHILL_U16 || dtype == FOOTHILL_F16 || dtype == FOOTHILL_BF16 ? 2 : 1;
}

void printValue(FILE* file, const FoothillGraph& graph, const FoothillValue& value) {
  std::fprintf(file, "{\"dtype\": %d", value.dtype);
  printList(file, "shape", value.shape, value.rank);
  if (value.kind == FOOTHILL_VALUE_ARGUMENT) {
    const FoothillArgument& argument = graph.arguments[value.argument];
    std::fprintf(file, R"(, "name": "%s", "access": %d)", argument.name, argument.access);
    printList(file, "strides", value.strides, value.rank);
  }
  if (value.kind == FOOTHILL_VALUE_CONSTANT) {
    printList(file, "bytes", static_cast<const uint8_t*>(value.constant), constantBytes(value.dtype));
  }
  std::fputc('}', file);
}

FoothillStatus record(void* /*self*/, const FoothillGraph* graph, const FoothillAddress* /*addresses*/,
                      FoothillPlan* /*plan*/, uint64_t* workspaceBytes, FoothillReport* /*report*/) {
#define NAME_OF_NODE(upper, camel) #camel,
  static const char* const kNames[] = {FOOTHILL_OPS(NAME_OF_NODE)};
#undef NAME_OF_NODE
  const char* path = std::getenv("RECORDED_GRAPH");
  FILE* file = path != nullptr ? std::fopen(path, "w") : nullptr;
  if (file == nullptr) return FOOTHILL_FAILED;
  std::fputs("{\"values\": [", file);
  for (int i = 0; i < graph->valueCount; ++i) {
    if (i > 0) std::fputs(", ", file);
    printValue(file, *graph, graph->values[i]);
  }
  std::fputs("], \"nodes\": [", file);
  for (int i = 0; i < graph->nodeCount; ++i) {
    const FoothillNode& node = graph->nodes[i];
    std::fprintf(file, R"(%s{"op": "%s", "number": %d)", i > 0 ? ", " : "", kNames[node.op], node.op);
    printList(file, "inputs", node.inputs, node.inputCount);
    printList(file, "outputs", node.outputs, node.outputCount);
    printList(file, "attributes", node.attributes, node.attributeCount);
    std::fputc('}', file);
  }
  std::fputs("]}\n", file);
  *workspaceBytes = 0;
  return std::fclose(file) == 0 ? FOOTHILL_OK : FOOTHILL_FAILED;
}

}  // namespace

const FoothillBackend* foothillGetBackend(FoothillReport* report) {
  const auto getToy = reinterpret_cast<decltype(&foothillGetBackend)>(
      dlsym(dlopen(TOY_BACKEND, RTLD_NOW | RTLD_LOCAL), "foothillGetBackend"));
  static FoothillBackend table = *getToy(report);
  table.plan = record;
  table.run = [](void*, FoothillQueue, const FoothillLaunch*, FoothillReport*) { return FOOTHILL_OK; };
  table.describePlan = nullptr;
  return &table;
}
