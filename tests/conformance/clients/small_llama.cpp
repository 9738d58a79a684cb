#include "tests/conformance/clients/small_llama.h"

#include <cmath>
#include <numeric>
#include <random>

namespace foothill::test::llama {
namespace {

Vector times(const Matrix& matrix, const Vector& x) {
  Vector product(matrix.rows);
  for (int64_t i = 0; i < matrix.rows * matrix.columns; ++i)
    product[i / matrix.columns] += matrix.at(i) * x[i % matrix.columns];
  return product;
}

Vector normalised(Vector x, const Vector& gain) {
  const double size = std::sqrt(std::inner_product(x.begin(), x.end(), x.begin(), 0.0) / kWidth + kEpsilon);
  for (int64_t i = 0; i < kWidth; ++i) x[i] *= gain[i] / size;
  return x;
}

Vector rotated(Vector x, size_t position) {
  for (int64_t i = 0; i < std::ssize(x); i += 2) {
    const double angle = static_cast<double>(position) * turnOf(i % kHeadSize / 2);
    const double first = x[i];
    x[i] = first * std::cos(angle) - x[i + 1] * std::sin(angle);
    x[i + 1] = first * std::sin(angle) + x[i + 1] * std::cos(angle);
  }
  return x;
}

Vector attended(const Vector& query, const std::vector<Vector>& keys, const std::vector<Vector>& values) {
  Vector result(kWidth);
  for (int64_t own = 0; own < kWidth; own += kHeadSize) {
    const int64_t shared = own / kHeadSize / (kHeads / kKeyHeads) * kHeadSize;
    double total = 0;
    for (size_t past = 0; past < keys.size(); ++past) {
      const double score = std::inner_product(&query[own], &query[own] + kHeadSize, &keys[past][shared], 0.0);
      const double weight = std::exp(score / std::sqrt(kHeadSize));
      total += weight;
      for (int64_t i = 0; i < kHeadSize; ++i) result[own + i] += weight * values[past][shared + i];
    }
    for (int64_t i = 0; i < kHeadSize; ++i) result[own + i] /= total;
  }
  return result;
}

void addTo(Vector& x, const Vector& change) {
  for (size_t i = 0; i < x.size(); ++i) x[i] += change[i];
}

}  // namespace

double turnOf(int64_t pair) { return std::pow(10000, -2.0 * static_cast<double>(pair) / kHeadSize); }

Model::Model() {
  std::mt19937 random(5);
  const auto matrix = [&](int64_t rows, int64_t columns) {
    Matrix made{rows, columns, std::vector<int>(rows * columns), Vector(rows * columns / kGroup)};
    for (int& code : made.codes) code = static_cast<int>(random() % 16) - 8;
    for (double& scale : made.scales) scale = random() % 2 == 0 ? 0x1p-5 : 0x1p-6;
    return made;
  };
  const auto gain = [&] {
    Vector made(kWidth);
    for (double& factor : made) factor = 0.5 + static_cast<double>(random() % 16) / 16;
    return made;
  };
  embedding = matrix(kVocabulary, kWidth);
  while (layers.size() < 2) {
    layers.push_back({gain(), gain(), matrix(kWidth, kWidth), matrix(kKeyWidth, kWidth), matrix(kKeyWidth, kWidth),
                      matrix(kWidth, kWidth), matrix(kHidden, kWidth), matrix(kHidden, kWidth),
                      matrix(kWidth, kHidden)});
  }
  finalGain = gain();
}

Vector Model::logits(const std::vector<int>& tokens) const {
  Vector all;
  std::vector<std::vector<Vector>> keys(layers.size());
  std::vector<std::vector<Vector>> values(layers.size());
  for (size_t position = 0; position < tokens.size(); ++position) {
    Vector x(kWidth);
    for (int64_t i = 0; i < kWidth; ++i) x[i] = embedding.at(tokens[position] * kWidth + i);
    for (size_t depth = 0; depth < layers.size(); ++depth) {
      const Layer& layer = layers[depth];
      Vector input = normalised(x, layer.attentionGain);
      keys[depth].push_back(rotated(times(layer.key, input), position));
      values[depth].push_back(times(layer.value, input));
      addTo(x, times(layer.merge, attended(rotated(times(layer.query, input), position), keys[depth], values[depth])));

      input = normalised(x, layer.feedGain);
      const Vector gate = times(layer.gate, input);
      Vector hidden = times(layer.up, input);
      for (int64_t i = 0; i < kHidden; ++i) hidden[i] *= gate[i] / (1 + std::exp(-gate[i]));
      addTo(x, times(layer.down, hidden));
    }
    const Vector next = times(embedding, normalised(x, finalGain));
    all.insert(all.end(), next.begin(), next.end());
  }
  return all;
}

}  // namespace foothill::test::llama
