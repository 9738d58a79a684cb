#include "tests/bench/onednn.h"

#ifdef FOOTHILL_HAS_ONEDNN
#include <algorithm>
#include <dnnl.hpp>

// Declared here, since clang's omp.h is a package of its own.
extern "C" void omp_set_num_threads(int count);  // NOLINT(readability-identifier-naming)

namespace foothill::bench::onednn {

std::string version() { return std::to_string(dnnl_version()->major) + "." + std::to_string(dnnl_version()->minor); }

std::vector<std::function<void()>> products(const test::View& left, const test::View& right, aclDataType dtype,
                                            int threads) {
  omp_set_num_threads(threads);
  const dnnl::engine engine(dnnl::engine::kind::cpu, 0);
  const auto type = dtype == test::kBF16 ? dnnl::memory::data_type::bf16 : dnnl::memory::data_type::f32;
  const auto matrix = [&](const test::View& view) {
    dnnl::memory memory({view.shape, type, view.strides}, engine);
    // In either dtype these bytes are about 0.01.
    std::fill_n(static_cast<uint8_t*>(memory.get_data_handle()), memory.get_desc().get_size(), 0x3C);
    return memory;
  };
  const bool batched = left.shape.size() == 3;
  const int64_t m = left.shape[batched];
  const int64_t k = left.shape.back();
  const int64_t n = right.shape.back();
  const dnnl::memory a = matrix(left);
  const dnnl::memory b = matrix(right);
  const dnnl::memory c = batched ? matrix({{left.shape[0], m, n}, {m * n, n, 1}}) : matrix({{m, n}, {n, 1}});

  std::vector<std::function<void()>> ways;
  // Empty where the processor lacks the dtype.
  if (const dnnl::matmul::primitive_desc plan({a.get_desc(), b.get_desc(), c.get_desc()}, engine, true); plan) {
    const std::unordered_map<int, dnnl::memory> operands{{DNNL_ARG_SRC, a}, {DNNL_ARG_WEIGHTS, b}, {DNNL_ARG_DST, c}};
    ways.emplace_back([engine, operands, product = dnnl::matmul(plan), stream = dnnl::stream(engine)]() mutable {
      product.execute(stream, operands);
      stream.wait();
    });
  }
  if (dtype != test::kF32 || batched) return ways;
  ways.emplace_back([=] {
    const auto floats = [](const dnnl::memory& memory) { return static_cast<float*>(memory.get_data_handle()); };
    const auto order = [](const test::View& view) { return view.strides[1] == 1 ? 'N' : 'T'; };
    dnnl::error::wrap_c_api(dnnl_sgemm(order(left), order(right), m, n, k, 1, floats(a), std::ranges::max(left.strides),
                                       floats(b), std::ranges::max(right.strides), 0, floats(c), n),
                            "dnnl_sgemm failed");
  });
  return ways;
}

}  // namespace foothill::bench::onednn
#else
namespace foothill::bench::onednn {

std::string version() { return {}; }

std::vector<std::function<void()>> products(const test::View& /*left*/, const test::View& /*right*/,
                                            aclDataType /*dtype*/, int /*threads*/) {
  return {};
}

}  // namespace foothill::bench::onednn
#endif
