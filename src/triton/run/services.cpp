#include "triton/run/services.h"

#include "backends/cpu/nodes/matmul/product.h"
#include "kernels/cpu/cast_route.h"
#include "kernels/cpu/sort/ranking.h"

namespace foothill::triton {
namespace {

namespace cpu = kernels::cpu;

DType dtypeOf(Element element) {
  using enum DType;
  constexpr DType kTypes[] = {kUndefined, kU8, kI8, kI16, kI32, kI64, kE4M3, kE5M2, kF16, kBF16, kF32, kF64, kU64};
  return kTypes[static_cast<int>(element)];
}

std::byte* bytesAt(const void* pointer) { return static_cast<std::byte*>(const_cast<void*>(pointer)); }

Routine routineOf(const service::Cast& cast) {
  const cpu::CastRoute route(dtypeOf(cast.from), dtypeOf(cast.to));
  if (!route.exists()) reject("Foothill has no conversion between two of the kernel's types");
  return [route, cast](void* out, const void* a, const void* /*b*/) {
    constexpr int64_t kPiece = 256;
    alignas(64) std::byte between[2][kPiece * 8];
    for (int64_t done = 0; done < cast.count; done += kPiece) {
      const std::byte* from = bytesAt(a) + done * bytesOf(cast.from);
      for (const cpu::Kernel& step : route) {
        std::byte* const to =
            &step + 1 == route.end() ? bytesAt(out) + done * bytesOf(cast.to) : between[(&step - route.begin()) % 2];
        runRow(step, {to, {from}, std::min(kPiece, cast.count - done)});
        from = to;
      }
    }
  };
}

Routine routineOf(const service::Product& p) {
  return [p](void* out, const void* a, const void* b) {
    backends::cpu::multiply({p.batch, p.rows, p.columns, p.depth}, [&](int64_t item) {
      const auto matrix = [&](const void* data, Element element, int64_t rows, int64_t columns, bool isTransposed) {
        return cpu::Matrix{bytesAt(data) + item * rows * columns * bytesOf(element), dtypeOf(element),
                           isTransposed ? 1 : columns, isTransposed ? rows : 1};
      };
      const cpu::Matrix c = matrix(out, p.result, p.rows, p.columns, false);
      return backends::cpu::ProductOperands{.a = matrix(a, p.left, p.rows, p.depth, p.leftIsTransposed),
                                            .b = {matrix(b, p.right, p.depth, p.columns, p.rightIsTransposed)},
                                            .bias = p.adds ? c : cpu::Matrix(),
                                            .c = c};
    });
  };
}

Routine routineOf(const service::Sort& sort) {
  const cpu::Ranking ranking(dtypeOf(sort.element), sort.descending, sort.descending, sort.length, sort.length);
  return [ranking, sort](void* out, const void* a, const void* /*b*/) {
    std::vector<cpu::RankEntry> entries(ranking.entryCount());
    std::vector<int64_t> places(sort.length);
    for (int64_t line = 0; line < sort.lines; ++line) {
      const int64_t offset = line * sort.length * bytesOf(sort.element);
      ranking.run(bytesAt(a) + offset, bytesAt(out) + offset, bytesAt(places.data()), entries.data());
    }
  };
}

}  // namespace

Routine routineOf(const Service& service) {
  if (const auto* function = std::get_if<service::Function>(&service)) return routineOf(*function);
  if (const auto* cast = std::get_if<service::Cast>(&service)) return routineOf(*cast);
  if (const auto* product = std::get_if<service::Product>(&service)) return routineOf(*product);
  if (const auto* sort = std::get_if<service::Sort>(&service)) return routineOf(*sort);
  return {};
}

}  // namespace foothill::triton
