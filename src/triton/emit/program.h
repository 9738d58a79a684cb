#pragma once

#include <set>
#include <variant>

#include "triton/ir/ir.h"

// A translated kernel: C for one of its programs, and all that running it takes.
namespace foothill::triton {

// The work that a kernel leaves to the library. Its operands are dense.
namespace service {

// out = name(a) or name(a, b), for F32 or F64.
struct Function {
  std::string name;
  Element element;
  int64_t count;
};

struct Cast {
  Element from;
  Element to;
  int64_t count;
};

struct Product {
  Element left;
  Element right;
  Element result;
  int64_t batch;
  int64_t rows;
  int64_t columns;
  int64_t depth;
  bool leftIsTransposed;
  bool rightIsTransposed;
  bool adds;
};

struct Sort {
  Element element;
  int64_t lines;
  int64_t length;
  bool descending;
};

// Of `a`, whose elements are F64 or I64, after the site's text.
struct Print {
  Element element;
  Extents shape;
  bool isSigned;
  int hexDigits;  // 0 for decimal
};

// Loads, stores and atomics. They are sites only in order to be reported.
enum class Access { kLoad, kStore, kAtomic };

}  // namespace service

using Service = std::variant<std::monostate, service::Function, service::Cast, service::Product, service::Sort,
                             service::Print, service::Access>;

// A place where a kernel turns to its host. The user's own text stays here, and never enters the C.
struct Site {
  Location location;
  Service service;
  std::string text;
};

struct Program {
  static constexpr const char* kEntry = "foothill_program";

  std::string name;
  std::vector<Value> parameters;
  std::string source;
  std::vector<Site> sites;
  int64_t scratchBytes = 0;
  int64_t work = 0;                  // a guess at one program's time, as the bytes that could be moved in it
  bool mayWait = false;              // for another program
  std::set<size_t> loadedArguments;  // those that a load is known to go through
};

}  // namespace foothill::triton
