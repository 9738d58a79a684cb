#pragma once

#include <functional>

namespace foothill {

// Runs `body` on a detached thread that leaves Ctrl-C and its kin to the program's threads. Throws std::system_error
// if the system allows no more threads.
void startThread(std::function<void()> body);

// How many of those exist in this process.
int ownThreadCount();

}  // namespace foothill
