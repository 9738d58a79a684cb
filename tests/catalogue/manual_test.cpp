// The manual names every operator.
#include <gtest/gtest.h>

#include <fstream>
#include <map>
#include <sstream>

#include "tests/support/op.h"

namespace foothill::test {
namespace {

std::string pagePath(const std::string& name) { return MANUAL_FOLDER "/operators/" + name + ".md"; }

std::string readPage(const std::string& name) {
  std::ostringstream text;
  text << std::ifstream(pagePath(name)).rdbuf();
  return text.str();
}

std::string listOfOperators() {
  // By family, and then by the start of the row.
  std::map<std::string, std::map<std::string, std::string>> families;
  for (const Op& op : everyOp()) {
    const std::string header = std::string(op.header).substr(sizeof "aclnnop/" - 1);
    std::string& names = families[op.family]["| `" + header + "` | " + op.library + " | "];
    names += (names.empty() ? "`" : ", `") + std::string(op.name) + "`";
  }
  std::ostringstream page;
  page << "# All operators\n\n<!-- Generated from the headers: cmake --build build --target operator_list -->\n\n"
       << "There are " << everyOp().size()
       << " operators, counting in-place forms. `libopapi.so` exports them all, and "
       << "each is also in the library\nnamed here: math stands for `libopapi_math.so`. "
       << "[Operators](../operators.md) has the rules that they share.\n";
  for (const auto& [family, rows] : families) {
    page << "\n## [" << family << "](" << family
         << ".md)\n\n| Header in `aclnnop/` | Library | Operators |\n|---|---|---|\n";
    for (const auto& [start, names] : rows) page << start << names << " |\n";
  }
  return page.str();
}

TEST(Manual, ListsWhatTheHeadersDeclare) {
  if (std::getenv("REWRITE_LIST") != nullptr) std::ofstream(pagePath("list")) << listOfOperators();
  EXPECT_TRUE(readPage("list") == listOfOperators())
      << "Build the target operator_list, which rewrites " << pagePath("list");
}

// The words in the first cells of the page's tables, with a space on each side.
std::string namesOnPage(const std::string& family) {
  std::istringstream page(readPage(family));
  std::string names;
  for (std::string line; std::getline(page, line);) {
    if (line.starts_with('|')) names += line.substr(0, line.find('|', 1) + 1);
  }
  for (char& letter : names) letter = std::isalnum(static_cast<unsigned char>(letter)) != 0 ? letter : ' ';
  return names;
}

TEST(Manual, HasARowForEachOperatorOnItsFamilysPage) {
  // The largest family has two pages.
  std::map<std::string, std::string> pages{{"pointwise", namesOnPage("pointwise") + namesOnPage("functions")}};
  for (const Op& op : everyOp()) {
    if (!pages.contains(op.family)) pages[op.family] = namesOnPage(op.family);
    const auto isNamed = [&](const std::string& name) {
      return pages[op.family].find(' ' + name + ' ') != std::string::npos;
    };
    const std::string name = std::string(op.name).substr(sizeof "aclnn" - 1);
    EXPECT_TRUE(isNamed(name) || isNamed(op.name) || (op.isInPlace() && isNamed(name.substr(sizeof "Inplace" - 1))))
        << name << " has no row in " << pagePath(op.family);
  }
}

}  // namespace
}  // namespace foothill::test
