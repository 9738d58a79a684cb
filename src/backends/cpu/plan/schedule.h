#pragma once

#include "backends/cpu/nodes/traits.h"
#include "ir/meetings.h"

namespace foothill::backends::cpu {

// Which nodes run together, and what needs memory. A step is a routine, a store or a fusable node whose result must be
// kept, with all that fuses into it. It has the number of that node, and steps run in the order of their numbers.
class Schedule {
 public:
  static constexpr int32_t kNone = -1;

  struct ValueNotes {
    int32_t producer = kNone;  // of an output, the step that writes it
    int32_t lastRead = kNone;
    int32_t lastReadAnywhere = kNone;  // at other positions than the one that is being written
    int32_t latestReader = kNone;      // the step that was last seen to read it
    int32_t home = kNone;              // the output in which it lies, if not in the workspace
    bool hasSeveralReaders = false;
    bool needsMemory = false;
    bool needsDenseMemory = false;
    bool stored = false;   // a temporary that lies in memory
    bool staged = false;   // an argument that is first copied aside, since an output would overwrite it too early
    bool crowded = false;  // an output that may share memory with another, or with an input too large to stage
  };

  struct NodeNotes {
    int32_t step = kNone;
    // The rest describe the step that this node ends.
    int32_t loopsOver = kNone;  // a value with the shape of its program's target
    int16_t operands = 1;
    int16_t instructions = 0;
    bool runs = false;
    bool isRoutine = false;
  };

  Schedule(Arena& arena, const FoothillGraph& graph, std::span<const Meeting> meetings);

  const ValueNotes& value(int32_t id) const { return values_[id]; }
  const NodeNotes& node(int index) const { return nodes_[index]; }
  int stepCount() const { return stepCount_; }
  bool needsWorkspace() const { return needsWorkspace_; }

 private:
  void scheduleStore(int index);
  void scheduleFusable(int index);
  void scheduleRoutine(int index, const NodeTraits& traits);
  void passReadsOn(int index);
  void beginStep(int index, int32_t loopsOver);
  void keep(int32_t value, bool inAnyView);
  void read(int32_t value, int step, bool anywhere);
  void readInProgram(int32_t value, int step, bool anywhere);
  bool isCastOfMemory(int32_t value) const;
  int instructionsOf(const FoothillNode& node) const;
  bool fits(const FoothillNode& node, int step) const;
  bool mustStage(const Meeting& meeting) const;

  const FoothillGraph& graph_;
  std::span<ValueNotes> values_;
  std::span<NodeNotes> nodes_;
  int stepCount_ = 0;
  bool needsWorkspace_ = false;
};

}  // namespace foothill::backends::cpu
