#pragma once

#include <Eigen/Core>
#include <cmath>
#include <limits>
#include <utility>

namespace foothill::kernels::cpu {

// 1 + the sum of z^2 / (d^2 - s^2) = 0, for two or more poles d that rise from 0. One root s follows each pole.
class SecularEquation {
 public:
  SecularEquation(Eigen::ArrayXd d, const Eigen::ArrayXd& z) : poles_(std::move(d)), weights_(z.square()) {}

  // The nearer pole, and the root's distance from it, which keeps its digits however small it is.
  std::pair<double, double> rootAfter(Eigen::Index pole) {
    constexpr int kMostSteps = 100;
    const bool isLast = pole + 1 == poles_.size();
    // The unknown is t = s^2 - origin^2, between `low` and `high`.
    double origin = measureFrom(pole), low = 0, high = isLast ? weights_.sum() : gaps_[pole + 1] / 2, t = high;
    if (!isLast && 1 + (weights_ / (gaps_ - t)).sum() < 0) {
      origin = measureFrom(pole + 1);
      t = low = -std::exchange(high, 0);
    }
    for (int step = 0; step < kMostSteps; ++step) {
      const auto [value, change] = stepFrom(t, isLast ? pole - 1 : pole, isLast);
      if (value == 0) break;
      (value > 0 ? high : low) = t;
      // A root may lie very close to its pole.
      const double between = (low + high) / (low == 0 || high == 0 ? 64 : 2);
      const double next = t + change > low && t + change < high ? t + change : between;
      if (t + change == t || std::exchange(t, next) == next) break;
    }
    return {origin, t / (origin + std::sqrt(origin * origin + t))};
  }

 private:
  double measureFrom(Eigen::Index pole) {
    gaps_ = (poles_ - poles_[pole]) * (poles_ + poles_[pole]);
    return poles_[pole];
  }

  // The value at t, or 0 if it is lost in rounding, and the way to the root of a model with two poles: one stands for
  // the terms up to `left`, and the next for the rest.
  std::pair<double, double> stepFrom(double t, Eigen::Index left, bool pastBoth) {
    inverses_ = (gaps_ - t).inverse();
    const auto terms = weights_ * inverses_;
    const auto slopes = weights_ * inverses_.square();
    const Eigen::Index rest = poles_.size() - left - 1;
    const double lower = terms.head(left + 1).sum(), upper = terms.tail(rest).sum(), value = 1 + lower + upper;
    if (std::abs(value) <= 4 * std::numeric_limits<double>::epsilon() * (1 + std::abs(lower) + std::abs(upper)))
      return {0, 0};
    const double lowerSlope = slopes.head(left + 1).sum(), upperSlope = slopes.tail(rest).sum();
    const double toLower = gaps_[left] - t, toUpper = gaps_[left + 1] - t;
    // a x^2 - b x + c = 0
    const double a = value - toLower * lowerSlope - toUpper * upperSlope, c = toLower * toUpper * value;
    const double b = (toLower + toUpper) * value - toLower * toUpper * (lowerSlope + upperSlope);
    const double root = std::sqrt(std::abs(b * b - 4 * a * c)) * (pastBoth ? 1 : -1);
    return {value, b * root >= 0 ? (b + root) / (2 * a) : 2 * c / (b - root)};
  }

  Eigen::ArrayXd poles_;
  Eigen::ArrayXd weights_;
  Eigen::ArrayXd gaps_;  // d^2 - origin^2
  Eigen::ArrayXd inverses_;
};

}  // namespace foothill::kernels::cpu
