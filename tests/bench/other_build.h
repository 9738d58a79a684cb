// This build's times against those of another build's libraries.
#pragma once

#include "tests/bench/cases.h"

namespace foothill::bench {

// A process loads one set of libraries, so each sample is this program again, with these as its arguments:
// --alone GROUP CASE THREADS. It prints the seconds, and returns its exit status.
int printTimeAlone(const std::vector<Group>& groups, char** arguments);

std::string comparisonHead(const Group& group);
// The two builds take turns, and each keeps its best. Empty if one lacks the operator. Throws if one fails.
std::string comparisonLine(const std::string& otherLibraries, const Group& group, const Case& timed, int threads,
                           bool quick);

}  // namespace foothill::bench
