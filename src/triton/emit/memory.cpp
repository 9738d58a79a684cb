#include "triton/emit/memory.h"

#include <algorithm>
#include <charconv>

#include "triton/emit/numbers.h"

namespace foothill::triton {
namespace {

// Each store tests every loan, and a short row is quicker to copy than to test.
constexpr int64_t kMostLoans = 6;
constexpr int64_t kShortestLoanBytes = 512;
constexpr int64_t kShortestVectorRow = 8;
// Up to here a copy of a known length is a few instructions.
constexpr int64_t kLongestInlineCopy = 512;
constexpr int64_t kShortestStreamedRowBytes = 1024;

// For a copy of a whole row. The C library makes a long one better than the compiler, which so must not see its length.
std::string rowBytes(int64_t bytes) { return format("{}{}", bytes, bytes <= kLongestInlineCopy ? "" : " + zero"); }

}  // namespace

// One access, cut into rows along its last axis that is longer than 1. The column is `j` in C.
class Memory::Rows {
 public:
  Rows(Emitter& out, const Tensor& pointers, const Tensor& mask, Element element, service::Access access)
      : out_(out),
        pointers_(pointers),
        mask_(mask),
        element_(element),
        site_(out.site(access)),
        rows_(pointers->shape) {
    if (pointers->element != Element::kPointer || mask->element != Element::kI1 || mask->shape != rows_) {
      reject("the pointers or the mask have the wrong type");
    }
    for (size_t axis = 0; axis < rows_.size(); ++axis) {
      if (rows_[axis] > 1) axis_ = axis;
    }
    if (axis_) length = std::exchange(rows_[*axis_], 1);
    out.line("host->site = {};", site_);
    out.addWork(pointers->count() * bytesOf(element));
  }

  const std::string& origin() const { return pointers_->origin; }
  bool isOneRow() const { return countOf(rows_) == 1; }

  // Calls `body` for each row. There `lo` and `hi` enclose the lanes that the mask lets through, and `whole` says
  // whether that is every lane.
  void forEachRow(const std::function<void()>& body) {
    row_ = Index(rows_.size(), Expression("row", Expression::kRows));
    for (size_t axis = 0; axis < rows_.size(); ++axis) {
      if (rows_[axis] == 1) row_[axis] = Expression(0);
    }
    const std::optional<int64_t> stride = pointers_->at(lane()).columnStride();
    mayBeDense = length >= kShortestVectorRow && stride.value_or(bytesOf(element_)) == bytesOf(element_);
    // What is the same for all rows is found before the first.
    if (mayBeDense && !columnMask().variesWith(Expression::kRows)) stretch();
    if (mayBeDense && !columnAddress().variesWith(Expression::kRows)) isConsecutive();
    const auto eachRow = [&](const Index& row) {
      row_ = row;
      out_.nest("", [&] {
        const Expression isOn = mask_->at(lane()).conjuncts(false);
        if (mayBeDense) {
          out_.line("const int lo = {0}lo, hi = {1} ? {0}hi : 0, whole = {0}count == {2} && hi > 0;", stretch(), isOn,
                    length);
        } else {
          out_.line("const int lo = 0, hi = {} ? {} : 0, whole = {} && hi > 0;", isOn, length,
                    columnMask().pattern == "1" ? 1 : 0);
        }
        body();
      });
    };
    out_.forEach(rows_, eachRow, true, Expression::kRows);
  }

  // `dense` has the lanes from lo to hi at `p`, and `scattered` has one lane there.
  void move(const std::function<void()>& dense, const std::function<void()>& scattered,
            const std::function<void()>& beforeScattered) {
    const int bytes = bytesOf(element_);
    const auto point = [&](const Expression& address, const std::string& extent) {
      out_.line("{}* const p = REACH({}, {}, {}, {});", cTypeOf(element_), site_, pointers_->origin, address, extent);
    };
    if (mayBeDense) {
      const Expression first = pointers_->at(lane(Expression("lo")));
      // The two ends also tell whether an offset wrapped.
      const std::string isDense =
          format("if (lo < hi && {}count == hi - lo && {} && {} - {} == (hi - 1 - lo) * {}UL)", stretch(),
                 isConsecutive(), pointers_->at(lane(Expression("(hi - 1)"))), first, bytes);
      out_.nest(isDense, [&] {
        point(first, format("(hi - lo) * {}L", bytes));
        dense();
      });
    }
    out_.nest(mayBeDense ? "else" : "", [&] {
      beforeScattered();
      out_.nest(format("for (int j = lo; j < hi; ++j) if ({})", columnMask()), [&] {
        out_.line("LANE_BY_LANE;");
        point(pointers_->at(lane()), format("{}", bytes));
        scattered();
      });
    });
  }

  Index lane(const Expression& column = Expression("j", Expression::kColumns)) const {
    Index index = row_;
    if (axis_) index[*axis_] = column;
    return index;
  }

  // The prefix of three variables: the first lane that is on, the end of the last, and how many are.
  std::string stretch() {
    const Expression isOn = columnMask();
    return out_.once(format("stretch {} {}", length, isOn), [&] {
      std::string name = out_.freshName("s");
      if (std::vector<Expression::Bound> bounds; isOn.gatherBounds(bounds)) return stretchWithin(bounds, name);
      out_.line("int {0}lo = {1}, {0}hi = 0, {0}count = 0;", name, length);
      out_.nest(format("INDEPENDENT for (int j = 0; j < {}; ++j)", length), [&] {
        out_.line("const int on = {};", isOn);
        out_.line("{0}lo = min_i32({0}lo, pick(on, j, {1}));", name, length);
        out_.line("{0}hi = max_i32({0}hi, pick(on, j + 1, 0));", name);
        out_.line("{}count += on;", name);
      });
      return name;
    });
  }

  int64_t length = 1;
  bool mayBeDense = false;

 private:
  Expression columnMask() const { return mask_->at(lane()).conjuncts(true); }
  Expression columnAddress() const { return pointers_->at(lane()).columnTerms(); }

  // The usual mask needs no look at each lane. If a counter wraps, the count is one that sends the row lane by lane.
  std::string stretchWithin(const std::vector<Expression::Bound>& bounds, const std::string& name) {
    using enum Expression::Order;
    out_.line("int {0}lo = 0, {0}hi = {1}, {0}wraps = 0;", name, length);
    for (const auto& [counter, limit, order] : bounds) {
      const bool isUpper = order == kLess || order == kAtMost;
      out_.nest("", [&, counter = counter, limit = limit, order = order] {
        out_.line("int j = {};", length - 1);
        out_.line("const i64 last = {};", *counter);
        out_.line("j = 0;");
        out_.line("const i64 first = {};", *counter);
        out_.line("{}wraps |= last < first || (u64)last - (u64)first != {};", name, length - 1);
        out_.line("{0}{1} = {2}_i32({0}{1}, lanes_below(first, {3}, {4}, {5}));", name, isUpper ? "hi" : "lo",
                  isUpper ? "min" : "max", *limit, order == kAtMost || order == kGreater ? 1 : 0, length);
      });
    }
    out_.line("if ({0}wraps) {0}lo = 0, {0}hi = {1};", name, length);
    out_.line("const int {0}count = {0}wraps ? -1 : {0}hi - {0}lo;", name);
    return name;
  }

  std::string isConsecutive() {
    const Expression address = columnAddress();
    if (address.columnStride()) return "1";
    return out_.once(format("step {} {} {}", length, bytesOf(element_), address), [&] {
      const std::string name = out_.freshName("d");
      out_.line("u64 {0} = 0, {0}first;", name);
      out_.line("{{ const int j = 0; {}first = {}; }}", name, address);
      out_.line("INDEPENDENT for (int j = 0; j < {0}; ++j) {1} |= ({2} - {1}first) ^ j * {3}UL;", length, name, address,
                bytesOf(element_));
      return "!" + name;
    });
  }

  Emitter& out_;
  Tensor pointers_;
  Tensor mask_;
  Element element_;
  int site_;
  Extents rows_;
  std::optional<size_t> axis_;
  Index row_;
};

Tensor Memory::load(const Tensor& pointers, const Tensor& mask, const Tensor& other, bool isVolatile) {
  if (other->shape != pointers->shape) reject("the operands differ in shape");
  const Element element = other->element;
  Tensor copy = out_.allocate(element, pointers->shape);
  if (size_t argument = 0;
      std::from_chars(pointers->origin.data(), std::to_address(pointers->origin.end()), argument).ec == std::errc()) {
    out_.program.loadedArguments.insert(argument);
  }
  if (isVolatile) out_.line("__atomic_thread_fence(__ATOMIC_ACQUIRE);");
  Rows rows(out_, pointers, mask, element, service::Access::kLoad);
  const int64_t bytes = rows.length * bytesOf(element);
  const bool borrows =
      mayBorrow && rows.isOneRow() && bytes >= kShortestLoanBytes && !isVolatile &&
      std::ranges::count_if(loans_, [](const Loan& loan) { return !loan.isLive.expired(); }) < kMostLoans;
  // A row that is cut short is borrowed too, if all of it can be read. Whoever uses it then leaves out the rest.
  const bool borrowsPart = borrows && mask->constant != 1 && other->isUniform;
  const std::string block = out_.freshName("w");
  if (borrows) out_.line("{}* {} = {};", cTypeOf(element), block, copy->data);
  if (borrowsPart) out_.line("int {}end = {};", block, rows.length);

  rows.forEachRow([&] {
    const Expression lane = copy->at(rows.lane());
    const Expression start = copy->at(rows.lane(Expression("lo")));
    // Fills the row with `other`, and then copies the lanes up to `end` from `source`.
    const auto pad = [&](const char* source, const char* end) {
      const Expression filler = bitcast(other, integerOfSize(element))->at(rows.lane());
      if (rows.length >= kShortestVectorRow && !filler.variesWith(Expression::kColumns)) {
        return out_.line("padded_u{}((void*)&{}, {}, {}, (void*){}, lo, {});", 8 * bytesOf(element),
                         copy->at(rows.lane(Expression(0))), rows.length, filler, source, end);
      }
      out_.line("INDEPENDENT for (int j = 0; j < {}; ++j) {} = {};", rows.length, lane, other->at(rows.lane()));
      out_.line("__builtin_memcpy(&{}, {}, ({} - lo) * {}L);", start, source, end, bytesOf(element));
    };
    const auto dense = [&] {
      if (borrowsPart) {
        out_.line("if (lo == 0 && share_page(p + hi, p + {1})) {0} = p, {0}end = hi; else", block, rows.length);
      } else if (borrows) {
        out_.line("if (whole) {} = p; else", block);
      } else {
        out_.line("if (whole) __builtin_memcpy(&{}, p, {}); else", start, rowBytes(bytes));
      }
      out_.nest("", [&] { pad("p", "hi"); });
    };
    rows.move(
        dense, [&] { out_.line("{} = *p;", lane); }, [&] { out_.nest("if (!whole)", [&] { pad("scratch", "lo"); }); });
  });
  if (!borrows) return copy;
  const auto isLive = std::make_shared<Tensor>(copy);
  const std::string end = borrowsPart ? block + "end" : format("{}", rows.length);
  loans_.push_back({isLive, block, copy->data, bytes, rows.length, format("({} + {})", block, end)});
  Node node = inMemory(element, pointers->shape, block, isLive);
  node.isBorrowed = true;
  if (!borrowsPart || !rows.mayBeDense) return share(std::move(node));
  const Tensor isLoaded =
      combine(Element::kI1, format("($0 < {})", end), {reshapeLazily(positions({rows.length}, 0), pointers->shape)});
  loans_.back().stretch = rows.stretch();
  loans_.back().isLoaded = describe(isLoaded->at(rows.lane()));
  return select(isLoaded, share(std::move(node)), other);
}

void Memory::store(const Tensor& pointers, const Tensor& mask, const Tensor& values) {
  if (values->shape != pointers->shape) reject("the operands differ in shape");
  Rows rows(out_, pointers, mask, values->element, service::Access::kStore);
  out_.addWork(values->count() * values->weight);
  rows.forEachRow([&] {
    const Expression value = values->at(rows.lane());
    rows.move([&] { storeDense(rows, values); }, [&] { out_.line("*p = {};", value); },
              [&] { out_.nest("if (lo < hi)", [&] { detach("0", "0"); }); });
  });
}

void Memory::storeDense(Rows& rows, const Tensor& values) {
  detach("p", "(hi - lo) * sizeof *p");
  const int64_t bytes = rows.length * bytesOf(values->element);
  const std::string isStreamed = !mayStream || bytes < kShortestStreamedRowBytes
                                     ? ""
                                     : format("is_streamed(host, {}, (hi - lo) * sizeof *p)", rows.origin());
  if (!values->data.empty()) {
    const std::string operands = format("p, &{}", values->at(rows.lane(Expression("lo"))));
    if (!isStreamed.empty()) out_.line("if ({}) host->stream({}, (hi - lo) * sizeof *p); else", isStreamed, operands);
    if (bytes <= kLongestInlineCopy) out_.line("if (whole) __builtin_memcpy({}, {}); else", operands, bytes);
    return out_.line("__builtin_memcpy({}, (hi - lo) * sizeof *p + zero);", operands);
  }
  // Under a load's own mask its lanes need no test, which would make each read a slower, masked one.
  std::string value = describe(values->at(rows.lane()));
  for (const Loan& loan : loans_) {
    if (loan.stretch != rows.stretch()) continue;
    for (size_t at = 0; (at = value.find(loan.isLoaded, at)) != std::string::npos;)
      value.replace(at, loan.isLoaded.size(), "1");
  }
  if (isStreamed.empty()) return out_.line("INDEPENDENT for (int j = lo; j < hi; ++j) p[j - lo] = {};", value);

  out_.line("const int streams = {};", isStreamed);
  out_.nest("for (int at = lo, end; at < hi; at = end)", [&] {
    out_.line("end = streams ? at + lanes_of_piece(p + (at - lo), hi - at, sizeof *p) : hi;");
    out_.line("__typeof__(p) to = streams ? (void*)piece : p;");
    out_.line("INDEPENDENT for (int j = at; j < end; ++j) to[j - at] = {};", value);
    out_.line("if (!streams) break;");
    for (const Loan& loan : loans_) {
      if (loan.isLive.expired() || loan.end.empty() || value.find(loan.block + "[j]") == std::string::npos) continue;
      out_.line("fetch_ahead(host, {0} + at, (end - at) * sizeof *{0});", loan.block);
    }
    out_.line("host->stream(p + (at - lo), piece, (end - at) * sizeof *p);");
  });
}

Tensor Memory::mayStore(const std::vector<Tensor>& masks) {
  const std::string any = out_.freshName("any");
  out_.line("int {} = IS_CHECKED;", any);
  for (const Tensor& mask : masks) {
    if (mask->shape.empty()) reject("a mask has no rows");
    Extents rows = mask->shape;
    const Expression column = std::exchange(rows.back(), 1) > 1 ? Expression("j", Expression::kColumns) : Expression(0);
    const auto eachRow = [&](Index row) {
      row.back() = column;
      out_.line("{} |= {};", any, mask->at(row).conjuncts(false));
    };
    out_.forEach(rows, eachRow, true);
  }
  return out_.scalar(Element::kI1, Expression(any));
}

Tensor Memory::exchange(const Tensor& pointers, const Tensor& mask, Element element,
                        const std::function<Tensor(const Tensor&, const Index&)>& update) {
  if (pointers->element != Element::kPointer || mask->shape != pointers->shape) reject("the operands do not fit");
  detach("0", "0");
  Tensor before = out_.allocate(element, pointers->shape);
  const int site = out_.site(service::Access::kAtomic);
  out_.line("host->site = {};", site);
  const auto eachLane = [&](const Index& index) {
    out_.addWork(64);
    out_.line("{} = 0;", before->at(index));
    out_.nest(format("if ({})", mask->at(index)), [&] {
      out_.line("{0}* const p = REACH({1}, {2}, {3}, sizeof *p), seen, wanted;", cTypeOf(element), site,
                pointers->origin, pointers->at(index));
      out_.line("__atomic_load(p, &seen, __ATOMIC_RELAXED);");
      out_.nest("do", [&] { out_.line("wanted = {};", update(uniform(element, "seen"), index)->first()); });
      out_.line("while (!__atomic_compare_exchange(p, &seen, &wanted, 1, __ATOMIC_SEQ_CST, __ATOMIC_RELAXED));");
      out_.line("{} = seen;", before->at(index));
    });
  };
  out_.forEach(pointers->shape, eachLane, true);
  return before;
}

void Memory::detach(const std::string& written, const std::string& bytes, size_t since) {
  for (const Loan& loan : std::span(loans_).subspan(since)) {
    if (loan.isLive.expired()) continue;
    out_.line("{0} = detached({0}, {1}, {2}, {3}, {4});", loan.block, loan.copy, loan.bytes, written, bytes);
  }
}

std::string Memory::takeUpcoming(int64_t length) {
  for (Loan& loan : loans_) {
    if (!loan.isLive.expired() && loan.length == length && !loan.end.empty()) return std::exchange(loan.end, {});
  }
  return {};
}

void Memory::endLoansSince(size_t count) {
  detach("0", "0", count);
  loans_.resize(count);
}

}  // namespace foothill::triton
