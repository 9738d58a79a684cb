#include "runtime/streams/model_listing.h"

#include <fstream>
#include <nlohmann/json.hpp>

#include "base/log.h"
#include "runtime/state/lookup.h"
#include "runtime/streams/capture.h"

namespace foothill::runtime {
namespace {

std::vector<const char*> callsOfModel(aclmdlRI model) {
  const Lock lock;
  const ModelTable::Ref found = findLive(models, "a model", "modelRI", model);
  std::vector<const char*> calls;
  for (const auto& step : found->steps) {
    const Task* task = std::get_if<Task>(&step);
    const char* other = std::holds_alternative<Branch>(step) ? "a branch" : "an event, a notify or a wait for a value";
    calls.push_back(task != nullptr ? task->call : other);
  }
  return calls;
}

}  // namespace

void logModel(aclmdlRI model) {
  const std::vector<const char*> calls = callsOfModel(model);
  for (size_t index = 0; index < calls.size() && logs(LogLevel::kInfo); ++index) {
    writeLog(LogLevel::kInfo, format("task {} of the model {}: {}", index, modelId(model), calls[index]));
  }
}

void writeModelAsJson(aclmdlRI model, const char* path) {
  const uint32_t id = modelId(model);
  nlohmann::json events = nlohmann::json::array();
  for (const char* call : callsOfModel(model)) {
    const size_t index = events.size();
    events.push_back({{"name", call},
                      {"ph", "X"},
                      {"pid", id},
                      {"tid", "stream0"},
                      {"ts", index},
                      {"dur", 1},
                      {"args", {{"Model Id", id}, {"Task Id", index}}}});
  }
  std::ofstream file(path);
  if (!(file << events.dump(1) << '\n').flush()) {
    fail(ACL_ERROR_RT_PARAM_INVALID, "path is {}, but must name a file that can be written", quoted(path));
  }
}

}  // namespace foothill::runtime
