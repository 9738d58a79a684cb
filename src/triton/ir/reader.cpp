#include "triton/ir/reader.h"

#include <algorithm>
#include <optional>

#include "triton/ir/blocks.h"
#include "triton/ir/scanner.h"

namespace foothill::triton {
namespace {

constexpr int kDeepestNesting = 100;
constexpr size_t kMostAxes = 24;

Element elementNamed(std::string_view name) {
  using enum Element;
  if (name.starts_with("!tt.ptr<")) return kPointer;
  if (name.starts_with("ui") || name.starts_with("si")) name.remove_prefix(1);
  constexpr std::pair<std::string_view, Element> kNames[] = {
      {"i1", kI1},         {"i8", kI8},       {"i16", kI16}, {"i32", kI32},   {"i64", kI64}, {"index", kI64},
      {"f8E4M3FN", kE4M3}, {"f8E5M2", kE5M2}, {"f16", kF16}, {"bf16", kBF16}, {"f32", kF32}, {"f64", kF64}};
  for (const auto& [known, element] : kNames) {
    if (name == known) return element;
  }
  return kOther;
}

// Takes `tensor<2x3x` off the front, if it is there.
Extents takeShape(Scanner& scanner) {
  Extents shape;
  if (!scanner.take("tensor<")) return shape;
  for (; scanner.rest().find_first_of("0123456789") == 0; scanner.expect("x")) shape.push_back(scanner.integer());
  if (shape.size() > kMostAxes) reject("a block has {} axes, but may have {}", shape.size(), kMostAxes);
  countOf(shape);
  return shape;
}

Type typeNamed(std::string_view text) {
  Scanner scanner(text);
  Type type{.shape = takeShape(scanner), .text = std::string(text)};
  if (!scanner.take("!tt.ptr<")) {
    type.element = elementNamed(scanner.upTo(","));
    return type;
  }
  type.element = Element::kPointer;
  type.isBlockPointer = scanner.sees("tensor<");
  if (type.isBlockPointer) type.shape = takeShape(scanner);
  type.pointee = elementNamed(scanner.upTo(","));
  return type;
}

// Finds the user's line in locations, which nest and refer to each other.
class Locator {
 public:
  void define(std::string_view alias, std::string_view text) { texts_[alias] = text; }

  // A location lists a callee before its caller.
  Location locate(std::string_view text, int depth = 0) {
    Location inLibrary;
    for (size_t at = 0; (at = text.find_first_of("#\"")) != std::string_view::npos && depth < kDeepestNesting;) {
      Scanner scanner(text.substr(at));
      Location found;
      if (scanner.take("#")) {
        found = aliased(scanner.word(), depth);
      } else if (std::string file = scanner.string(); scanner.take(":") && file != "<stdin>") {
        found = {std::move(file), scanner.integer()};
      }
      if (!found.file.empty() && found.file.find("/triton/language/") == std::string::npos) return found;
      if (!found.file.empty()) inLibrary = found;
      text = scanner.rest();
    }
    return inLibrary;
  }

 private:
  Location aliased(std::string_view alias, int depth) {
    const auto [known, isNew] = located_.try_emplace(alias);
    if (isNew) known->second = locate(texts_[alias], depth + 1);
    return known->second;
  }

  std::map<std::string_view, std::string_view> texts_;
  std::map<std::string_view, Location> located_;
};

class Reader {
 public:
  explicit Reader(std::string_view text) : in_(text) {}

  Module read() {
    readAliases();
    module_.root = readOperation();
    readAliases();
    if (!in_.atEnd()) in_.expected("the end");
    if (!scopes_[0].early.empty()) reject("the IR is malformed: %{} is not defined", scopes_[0].early[0].name);
    for (const std::string_view text : locationTexts_) module_.locations.push_back(locator_.locate(text));
    return std::move(module_);
  }

 private:
  struct EarlyUse {
    std::string_view name;
    size_t number;
    ValueId placeholder;
  };
  // What the names in one region stand for.
  struct Scope {
    std::map<std::string_view, std::vector<ValueId>> values;
    std::map<std::string_view, size_t> blocks;
    std::vector<std::string_view> targets;  // a successor is an index into this until the region ends
    std::vector<EarlyUse> early;
  };

  template <class ReadItem>
  void readList(std::string_view close, const ReadItem& readItem) {
    if (in_.take(close)) return;
    do {
      readItem();
    } while (in_.take(","));
    in_.expect(close);
  }

  void readAliases() {
    while (in_.take("#")) {
      const std::string_view alias = in_.word();
      in_.expect("=");
      locator_.define(alias, in_.upTo("\n"));
    }
  }

  std::string_view readLocation() {
    if (!in_.take("loc(")) return {};
    const std::string_view text = in_.upTo("");
    in_.expect(")");
    return text;
  }

  ValueId readValue() {
    module_.values.push_back({typeNamed(in_.upTo(", \n")), {}});
    return module_.values.size() - 1;
  }

  ValueId readOperand() {
    in_.expect("%");
    const std::string_view name = in_.word();
    const auto number = static_cast<size_t>(in_.take("#") ? in_.integer() : 0);
    for (auto scope = scopes_.rbegin(); scope != scopes_.rend(); ++scope) {
      const auto found = scope->values.find(name);
      if (found != scope->values.end() && number < found->second.size()) return found->second[number];
    }
    // Its block may come later in the text.
    module_.values.emplace_back();
    scopes_.back().early.push_back({name, number, module_.values.size() - 1});
    return module_.values.size() - 1;
  }

  void readAttributes(Operation& operation) {
    readList("}", [&] {
      const std::string name = in_.sees("\"") ? in_.string() : std::string(in_.word());
      operation.attributes[name] = in_.take("=") ? in_.upTo(",") : "true";
    });
  }

  void readBlockHead(Block& block) {
    if (in_.take("(")) {
      readList(")", [&] {
        in_.expect("%");
        const std::string_view name = in_.word();
        in_.expect(":");
        scopes_.back().values[name] = {block.arguments.emplace_back(readValue())};
        if (Scanner location(readLocation()); location.sees("\"")) {
          std::string inPython = location.string();
          if (!location.sees(":")) module_.values.back().name = std::move(inPython);
        }
      });
    }
    in_.expect(":");
  }

  Region readRegion() {
    if (scopes_.size() > kDeepestNesting) reject("the IR nests more than {} regions", kDeepestNesting);
    scopes_.emplace_back();
    Region region;
    for (in_.expect("{"); !in_.take("}");) {
      if (in_.take("^")) {
        scopes_.back().blocks[in_.word()] = region.size();
        readBlockHead(region.emplace_back());
      } else {
        if (region.empty()) region.emplace_back();
        region.back().operations.push_back(readOperation());
      }
    }
    const Scope& scope = scopes_.back();
    for (Block& block : region) {
      for (Operation& operation : block.operations) {
        for (size_t& successor : operation.successors) {
          const auto found = scope.blocks.find(scope.targets[successor]);
          if (found == scope.blocks.end()) reject("the IR is malformed: there is no ^{}", scope.targets[successor]);
          successor = found->second;
        }
      }
    }
    closeScope(region);
    return inOrderOfExecution(std::move(region));
  }

  void closeScope(Region& region) {
    const Scope scope = std::move(scopes_.back());
    scopes_.pop_back();
    std::map<ValueId, ValueId> meant;
    for (const EarlyUse& use : scope.early) {
      const auto found = scope.values.find(use.name);
      if (found != scope.values.end() && use.number < found->second.size() && region.size() > 1) {
        meant[use.placeholder] = found->second[use.number];
      } else {
        scopes_.back().early.push_back(use);
      }
    }
    if (!meant.empty()) replaceValues(region, meant);
  }

  Operation readOperation() {
    std::optional<std::string_view> resultName;
    if (in_.take("%")) {
      resultName = in_.word();
      if (in_.take(":")) in_.integer();
      in_.expect("=");
    }
    Operation operation;
    operation.name = in_.string();
    in_.expect("(");
    readList(")", [&] { operation.operands.push_back(readOperand()); });
    if (scopes_.size() > 1 && in_.take("[")) {
      readList("]", [&] {
        in_.expect("^");
        operation.successors.push_back(scopes_.back().targets.size());
        scopes_.back().targets.push_back(in_.word());
      });
    }
    if (in_.take("<{")) {
      readAttributes(operation);
      in_.expect(">");
    }
    if (in_.take("(")) readList(")", [&] { operation.regions.push_back(readRegion()); });
    if (in_.take("{")) readAttributes(operation);
    for (const char* token : {":", "("}) in_.expect(token);
    in_.upTo("");
    for (const char* token : {")", "->"}) in_.expect(token);
    const auto readResult = [&] { operation.results.push_back(readValue()); };
    in_.take("(") ? readList(")", readResult) : readResult();
    if (resultName) scopes_.back().values[*resultName] = operation.results;
    operation.location = locationTexts_.size();
    locationTexts_.push_back(readLocation());
    return operation;
  }

  Scanner in_;
  Module module_;
  std::vector<Scope> scopes_{1};
  Locator locator_;
  std::vector<std::string_view> locationTexts_;
};

}  // namespace

Module readModule(std::string_view text) { return Reader(text).read(); }

}  // namespace foothill::triton
