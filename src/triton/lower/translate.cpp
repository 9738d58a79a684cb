#include "triton/lower/translate.h"

#include <stdexcept>

#include "triton/lower/idle.h"
#include "triton/lower/lowering.h"

namespace foothill::triton {
namespace {

Rules allRules() {
  Rules rules;
  for (const auto add : {addArithmeticRules, addConstantRules, addCastRules, addFunctionRules, addShapeRules,
                         addAccessRules, addFoldRules, addElementRules, addProductRules, addControlRules,
                         addDebuggingRules, addAscendRules, addIndexedRules}) {
    add(rules);
  }
  return rules;
}

const Operation& kernelOf(const Module& module) {
  const Operation* kernel = nullptr;
  forEachWithin(module.root, [&](const Operation& operation) {
    if (operation.name != "tt.func" ||
        (operation.has("sym_visibility") && operation.text("sym_visibility") != "public")) {
      return;
    }
    if (kernel != nullptr) reject("the IR has more than one public function");
    kernel = &operation;
  });
  if (kernel == nullptr || kernel->regions.empty() || kernel->regions[0].empty()) reject("the IR has no kernel");
  return *kernel;
}

int countOperations(const Module& module, std::initializer_list<std::string_view> prefixes) {
  int count = 0;
  forEachWithin(module.root, [&](const Operation& operation) {
    for (const std::string_view prefix : prefixes) count += operation.name.starts_with(prefix) ? 1 : 0;
  });
  return count;
}

void chooseAccesses(const Module& module, Memory& memory) {
  // Both ways add code to each access, which is too slow to compile in a kernel that was unrolled far.
  constexpr int kMostTunedAccesses = 48;
  memory.mayBorrow = countOperations(module, {"tt.load", "tt.store"}) <= kMostTunedAccesses;
  // Stores around the cache pay only where memory is all that a kernel waits for. Being unordered, they also must not
  // be what another program waits for.
  memory.mayStream = memory.mayBorrow && countOperations(module, {"tt.reduce", "tt.scan", "tt.dot", "ascend.dot",
                                                                  "tt.atomic", "scf.while"}) == 0;
}

void lowerKernel(Lowering& lowering, const Operation& kernel) {
  Emitter& out = lowering.out;
  Parts arguments;
  for (const ValueId value : kernel.regions[0][0].arguments) {
    const Type& type = lowering.typeOf(value);
    if (!type.shape.empty()) reject("an argument has the type {}, but must be a number or a pointer", type.text);
    const size_t number = arguments.size();
    const std::string read = format("*(const {}*)(host->arguments + {}){}", cTypeOf(type.element), 8 * number,
                                    type.element == Element::kI1 ? " != 0" : "");
    const Tensor argument = out.scalar(type.element, Expression(read));
    arguments.push_back(type.element == Element::kPointer ? withOrigin(argument, format("{}", number)) : argument);
    out.program.parameters.push_back(lowering.module.values[value]);
  }
  lowering.inlineRegion(kernel.regions[0], arguments);
}

}  // namespace

Program translate(const Module& written) {
  const Module module = withoutIdleWork(written);
  const Operation& kernel = kernelOf(module);
  const std::string name = kernel.text("sym_name");
  Lowering lowering(module, allRules());
  chooseAccesses(module, lowering.memory);
  lowering.current = &kernel;
  lowering.out.location = module.locations[kernel.location];
  const auto rejectHere = [&](const char* reason) {
    reject("{}: the kernel {} cannot run, because of {}: {}", lowering.out.location, name, lowering.current->name,
           reason);
  };
  try {
    lowerKernel(lowering, kernel);
  } catch (const Error& error) {
    rejectHere(error.what());
  } catch (const std::out_of_range&) {
    rejectHere("it lacks an operand, a result or an axis");
  }
  lowering.out.program.name = name;
  return lowering.out.finish();
}

}  // namespace foothill::triton
