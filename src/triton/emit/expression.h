#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace foothill::triton {

// A scalar expression in C, with enough of its structure to tell how it changes along a row of a block.
struct Expression {
  enum Axes : uint8_t { kNone = 0, kRows = 1, kColumns = 2 };

  // Of two signed integers.
  enum class Order { kUnknown, kLess, kAtMost, kGreater, kAtLeast };

  // What is known of a pattern.
  struct Form {
    std::vector<int64_t> scales = {};  // if there are any, it is a constant plus the operands times these
    bool isConjunction = false;
    Order order = Order::kUnknown;
  };

  // A name or a number.
  explicit Expression(std::string text, Axes axes = kNone) : pattern(std::move(text)), axes(axes) {}
  explicit Expression(int64_t number) : Expression(std::to_string(number)) {}
  // $0 to $9 stand for the operands.
  Expression(std::string pattern, std::vector<Expression> operands, Form form);
  Expression(std::string pattern, std::vector<Expression> operands)
      : Expression(std::move(pattern), std::move(operands), Form{}) {}

  bool variesWith(Axes wanted) const { return (axes & wanted) != 0; }
  // How much it grows from one column to the next, if that is a known number.
  std::optional<int64_t> columnStride() const;
  // Of a sum, the terms that vary with the column.
  Expression columnTerms() const;
  // Of a conjunction, the terms that vary with the column, or the others.
  Expression conjuncts(bool withColumn) const;

  // `counter` goes up by 1 from column to column, and `limit` stays.
  struct Bound {
    const Expression* counter;
    const Expression* limit;
    Order order;
  };
  // False unless this is a conjunction of bounds alone.
  bool gatherBounds(std::vector<Bound>& bounds) const;

  std::string pattern;
  std::vector<Expression> operands;
  Form form;
  uint8_t axes = kNone;
};

std::string describe(const Expression& expression);

}  // namespace foothill::triton
