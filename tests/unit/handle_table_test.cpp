#include "base/handle_table.h"

#include <gtest/gtest.h>

#include <memory>
#include <vector>

namespace foothill {
namespace {

constinit HandleTable<std::shared_ptr<int>, 200> numbers;
constinit HandleTable<int, 201> otherNumbers;

TEST(HandleTable, KeepsAnObjectWhileItIsOpenOrHeld) {
  const auto witness = std::make_shared<int>(7);
  const void* handle = numbers.create(witness).open();
  {
    const auto held = numbers.find(handle);
    ASSERT_TRUE(held);
    EXPECT_TRUE(held.close());
    EXPECT_FALSE(held.close());
    EXPECT_FALSE(numbers.find(handle));
    EXPECT_EQ(witness.use_count(), 2);
  }
  EXPECT_EQ(witness.use_count(), 1);
}

TEST(HandleTable, TellsAStaleOrForeignHandleFromTheOneThatReusesItsSlot) {
  const void* stale = numbers.create().open();
  numbers.find(stale).close();
  const void* fresh = numbers.create().open();
  EXPECT_FALSE(numbers.find(stale));
  EXPECT_FALSE(otherNumbers.find(fresh));
  EXPECT_FALSE(numbers.find(&stale));
  EXPECT_TRUE(numbers.find(fresh).close());
}

TEST(HandleTable, FindsEachOfManyObjects) {
  std::vector<const void*> handles(5000);
  for (size_t number = 0; number < handles.size(); ++number)
    handles[number] = otherNumbers.create(static_cast<int>(number)).open();
  for (size_t number = 0; number < handles.size(); ++number) {
    const auto found = otherNumbers.find(handles[number]);
    ASSERT_EQ(*found, static_cast<int>(number));
    found.close();
  }
}

}  // namespace
}  // namespace foothill
