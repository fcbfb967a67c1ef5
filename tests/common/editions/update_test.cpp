#include "instructor/editions/update.hpp"

#include <gtest/gtest.h>

#include <random>

#include "support/error.hpp"
#include "support/text.hpp"

namespace cudalab {
namespace {

class Updating : public testing::Test {
 protected:
  editions::Update write(const editions::Edition& edition) const { return editions::write_edition(edition, root); }

  TemporaryFolder folder;
  fs::path root = folder.path() / "workspace";
};

TEST_F(Updating, ChangesOnlyWhatNobodyHasTouched) {
  write({{"a.cu", {"1", false, "01/a"}},
         {"b.cu", {"1", false, "01/b"}},
         {"page", {"1"}},
         {"old/x", {"1"}},
         {"y", {"1"}}});
  for (const char* path : {"a.cu", "page", "page.new", "y"}) write_file(root / path, "mine");

  const editions::Edition next = {{"a.cu", {"2", false, "01/a"}}, {"b.cu", {"2", false, "01/b"}}, {"page", {"2"}}};
  const editions::Update update = write(next);
  for (const char* path : {"a.cu", "page", "page.new", "y"}) EXPECT_EQ(read_file(root / path), "mine") << path;
  EXPECT_EQ(read_file(root / "b.cu"), "2");
  EXPECT_EQ(read_file(root / "page.2.new"), "2");
  EXPECT_FALSE(fs::exists(root / "old"));
  EXPECT_EQ(update.notes.size(), 3U);
  EXPECT_PRED2(contains, join(update.notes, "\n"), "./cudalab reset 01/a");
  EXPECT_TRUE(write(next).notes.empty());
}

TEST_F(Updating, ARecordCannotReachOutsideOrBeOfAnotherFormat) {
  write({});
  write_file(folder.path() / "outside", "1");
  write_file(root / course::edition_record, "format 1\r\n\r\n" + fingerprint("1") + " x/../../outside\r\n" +
                                                fingerprint("1") + " " + (folder.path() / "outside").string() + "\r\n");
  write({});
  EXPECT_TRUE(fs::exists(folder.path() / "outside"));
  write_file(root / course::edition_record, "format 2\n");
  EXPECT_THROW(write({}), SetupError);
}

TEST_F(Updating, NoSequenceOfEditsAndUpdatesLosesWork) {
  std::mt19937 random(5);  // NOLINT(bugprone-random-generator-seed): the same sequence in every run
  const std::vector<std::string> paths = {"a", "a.new", "b/c", "b/d", "e/f/g"};
  std::map<std::string, std::string> work;
  write({});
  for (int step = 0; step < 300; ++step) {
    const std::string& path = paths[random() % paths.size()];
    if (random() % 2 == 0) {
      write_file(root / path, work[path] = "work " + std::to_string(step));
    } else {
      work.erase(path);
      fs::remove(root / path);
    }
    editions::Edition edition;
    for (const std::string& name : paths) {
      if (random() % 3 > 0 && !name.ends_with(".new")) edition[name] = {std::to_string(random() % 3)};
    }
    write(edition);
    for (const auto& [name, text] : work) ASSERT_EQ(try_read_file(root / name), text) << step;
    for (const auto& [name, file] : edition) {
      ASSERT_TRUE(work.contains(name) || try_read_file(root / name) == file.content) << step;
    }
  }
}

}  // namespace
}  // namespace cudalab
