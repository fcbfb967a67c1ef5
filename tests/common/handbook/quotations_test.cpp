#include "instructor/selftest/quotations.hpp"

#include <gtest/gtest.h>

#include <random>
#include <utility>

#include "instructor/markdown/markdown.hpp"
#include "support/text.hpp"

namespace cudalab {
namespace {

TEST(Quotations, LinesMustBeThereWholeAndInOrder) {
  const std::string actual = "  sum = 136\n  mean = 8.5 of\n    16 values\n";
  for (const char* right : {"sum = 136\n", "sum = 136\n...\nmean = 8.5 of 16 values\n", "mean = 8... values"}) {
    EXPECT_EQ(selftest::misquotation(right, actual), "") << right;
  }
  for (const char* wrong : {"sum = 13\n", "mean = 8.5\nsum = 136\n", "sum = 136\nsum = 136\n", "mean ... 17"}) {
    EXPECT_NE(selftest::misquotation(wrong, actual), "") << wrong;
  }
}

TEST(Quotations, EachKindOfFalseQuotationFails) {
  const TemporaryFolder root;
  write_file(root.path() / "course.yaml", "format: 1\n");
  for (const char* folder : {"labs", "solutions"}) fs::create_directory(root.path() / folder);
  for (const char* folder : {"common", "scripts"})
    fs::create_symlink(fs::path(SOURCE_DIR) / folder, root.path() / folder);
  write_file(root.path() / "handouts/examples/a.cu", "#include <cstdio>\nint main() { printf(\"%d\\n\", 6 * 7); }\n");
  write_file(root.path() / "page.md", R"(Run `./cudalab check 99/nothing` and `./cudalab bench 98/nothing`.
<!-- from: handouts/examples/a.cu -->
```cuda
int main() { return 0; }
```
```console
$ ./cudalab run handouts/examples/a.cu
43
```
<!-- run handouts/examples/a.cu with 6 * 7 => 6 * 8 -->
```text
42
```
```text
race on `tile`
```
<!-- recorded on a GPU -->
```text
not checked
```
)");
  std::string faults;
  for (const selftest::Trial& trial : selftest::make_page_trials(course::Course(root.path()), "page.md",
                                                                 BUILD_DIR "/bin/cudalab", {"race on `other`"})) {
    const std::string fault = trial.run().fault;
    EXPECT_NE(fault, "") << trial.kind << ' ' << trial.name;
    faults += fault + "\n";
  }
  for (const char* words :
       {"no lab `99`", "no lab `98`", "return 0", "prints:\n42", "prints:\n48", "no wrong answer"}) {
    EXPECT_PRED2(contains, faults, words);
  }
}

TEST(Markdown, CodeKeepsItsRemarkAndLineAlsoInsideAList) {
  const std::vector<markdown::Block> blocks = markdown::parse(
      "# A `b`, c\n\n1. Step\n\n   <!-- from: a.cu -->\n   ```cuda\n   # no heading\n   ```\n\n## A b c\n");
  ASSERT_EQ(blocks.size(), 4U);
  EXPECT_EQ(blocks[0].anchor, "a-b-c");
  EXPECT_EQ(std::tie(blocks[2].remark, blocks[2].language, blocks[2].text, blocks[2].line),
            std::make_tuple("from: a.cu", "cuda", "# no heading\n", 6));
  EXPECT_EQ(blocks[3].anchor, "a-b-c-1");
}

TEST(Markdown, EveryBlockOfAnyPageLiesOnOneOfItsLinesInOrder) {
  const std::vector<std::string> lines = {"```", "```text", "  ```", "- a", "", "<!-- a -->", "<!-- -->", "# Title"};
  std::mt19937 random(7);  // NOLINT(bugprone-random-generator-seed): so that a failure repeats
  for (int round = 0; round < 500; ++round) {
    std::string page;
    const int count = random() % 12;
    for (int i = 0; i < count; ++i) page += lines[random() % lines.size()] + "\n";
    int previous = 1;
    for (const markdown::Block& block : markdown::parse(page)) {
      ASSERT_TRUE(std::exchange(previous, block.line) <= block.line && block.line <= count) << page;
    }
  }
}

}  // namespace
}  // namespace cudalab
