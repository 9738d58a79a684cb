// Each family's page ends in the table that the rules give.
#include <gtest/gtest.h>

#include <fstream>
#include <set>
#include <sstream>

#include "tests/rules/tables.h"

namespace foothill::test {
namespace {

TEST(Manual, HasTheTablesOfTheRules) {
  const std::string marker = "<!-- The rest is generated: cmake --build build --target operator_pages -->\n\n";
  std::set<std::string> families;
  for (const Op& op : everyOp()) {
    if (isInChosenFamily(op)) families.insert(op.family);
  }
  for (const std::string& family : families) {
    const std::string path = SOURCE_FOLDER "/docs/operators/" + family + ".md";
    std::ostringstream text;
    text << std::ifstream(path).rdbuf();
    const std::string page = text.str();
    const std::string wanted = page.substr(0, page.find(marker)) + marker + tableOf(family);
    if (std::getenv("REWRITE_PAGES") != nullptr) {
      std::ofstream(path) << wanted;
    } else {
      EXPECT_TRUE(page == wanted) << "Build the target operator_pages, which rewrites " << path;
    }
  }
}

TEST(Manual, DescribesEachOperatorInWordsThatStandAlone) {
  for (const Op& op : everyOp()) {
    if (!isInChosenFamily(op) || op.isInPlace()) continue;
    const std::string description = descriptionOf(op);
    EXPECT_FALSE(description.empty() || description.starts_with("The same") || description.starts_with("Likewise"))
        << op.name << " in " << op.header << ": \"" << description << '"';
  }
}

}  // namespace
}  // namespace foothill::test
