#include "hccl/joining/vacancy.h"

#include <algorithm>
#include <list>

#include "base/fork.h"
#include "base/immortal.h"

namespace foothill::hccl {
namespace {

constexpr size_t kMostVacancies = 256;

struct Listing {
  const Vacancy* vacancy;
  const Socket* listener;
  std::future<void> gone;
};
using Listings = std::list<Listing>;

// The hubs' threads stay behind in the parent.
constexpr ForkHandlers kForgetVacancies{.inChild = [] { new (&immortal<Listings>()) Listings; }};

}  // namespace

Vacancy::Vacancy(const Socket& listener) {
  atFork(Part::kVacancies, kForgetVacancies);
  const PartLock lock(Part::kVacancies);
  auto& listings = immortal<Listings>();
  listings.push_back({this, &listener, life_.get_future()});
  if (listings.size() <= kMostVacancies) return;
  listings.front().listener->shutDown();
  listings.pop_front();
}

bool Vacancy::isWithdrawn() const {
  const PartLock lock(Part::kVacancies);
  const auto& listings = immortal<Listings>();
  return std::none_of(listings.begin(), listings.end(), [&](const Listing& entry) { return entry.vacancy == this; });
}

bool Vacancy::end() {
  const PartLock lock(Part::kVacancies);
  return immortal<Listings>().remove_if([&](const Listing& entry) { return entry.vacancy == this; }) > 0;
}

void withdrawUnusedHubs() {
  Listings withdrawn;
  {
    const PartLock lock(Part::kVacancies);
    withdrawn.swap(immortal<Listings>());
    for (const Listing& entry : withdrawn) entry.listener->shutDown();
  }
  for (const Listing& entry : withdrawn) entry.gone.wait();
}

}  // namespace foothill::hccl
