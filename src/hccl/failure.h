#pragma once

#include <hccl/hccl_types.h>

#include <exception>
#include <string>
#include <vector>

namespace foothill::hccl {

// Why a communicator is of no more use.
struct Failure {
  HcclResult status;
  std::string text;
  // Set if the ranks' calls do not fit together: what each called, and where.
  std::string evidence = {};
};

// Thrown when calls do not fit together.
struct Disagreement : std::exception {
  explicit Disagreement(Failure failure) : failure(std::move(failure)) {}

  Failure failure;
};

// As in "rank 2" or "ranks 1, 2, 5". A long list is cut short.
std::string nameRanks(const std::vector<int>& ranks);

// What some ranks called, as a line of a Failure's evidence with its stack below.
std::string evidenceOf(const std::vector<int>& ranks, const std::string& call, const std::string& stack);

}  // namespace foothill::hccl
