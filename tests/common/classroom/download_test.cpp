#include "instructor/classroom/download.hpp"

#include <gtest/gtest.h>

#include "instructor/classroom/marks.hpp"
#include "made_up_class.hpp"
#include "refusal.hpp"
#include "support/text.hpp"

namespace cudalab {
namespace {

class Downloads : public testing::Test {
 protected:
  classroom::Download read(const Items& items, const classroom::Roster* roster = nullptr) const {
    write_file(zip, packed(items));
    return classroom::read_download(zip, assignment, roster, folder.path() / "spool");
  }

  /// Each student as "id|name|late|the text that is graded", after the platform.
  std::string seen(const classroom::Download& download) const {
    std::string text(name_of(download.platform));
    for (const auto& [student, upload] : download.submissions) {
      const classroom::HandedIn work = upload ? classroom::pick_files(*upload, task) : classroom::HandedIn{};
      text += "; " + join({student.id, student.name, student.late.value_or(false) ? "late" : "",
                           work.sources.empty() ? "-" : work.sources.front().text},
                          "|");
    }
    return text;
  }

  classroom::Overrides overrides(const std::string& students) const {
    write_file(folder.path() / "overrides.yaml", "format: 1\nstudents:\n" + students);
    return classroom::read_overrides(folder.path() / "overrides.yaml", {task}, read(plain));
  }

  TemporaryFolder folder;
  fs::path zip = folder.path() / "download.zip";
  course::Task task = course_task("04/saxpy");
  classroom::Assignment assignment{SOURCE_DIR, {task}};
  Items plain = {{"a/saxpy.cu", "A"}, {"b.tar.gz", packed({{"b/lab/saxpy.cu", "B"}}, ".tar.gz")}};
};

TEST_F(Downloads, Canvas) {
  const Items items = {{"a_b_LATE_101_9001_saxpy-1.cu", "A"},
                       {"team_2_102_9002_saxpy.cu", "B"},
                       {"x_103_9003_101_9001_saxpy.cu", "C"},
                       {"zoë_104_text.html", ""},
                       {"y_105_9005_saxpy.cu", "D"}};
  const std::string expected = "Canvas; 101|a_b|late|A; 102|team_2||B; 103|x||C; 105|y||D; 104|zoë||-";
  EXPECT_EQ(seen(read(items)), expected);
  EXPECT_EQ(seen(read({{"a_017_101_9001_saxpy.cu", "A"}, {"b_102_9002_04_saxpy.cu", "B"}})),
            "Canvas; 101|a_017||A; 102|b||B");
  EXPECT_EQ(seen(read(under("Downloads/submissions/", items))), expected);
  EXPECT_EQ(seen(read({{"LATE_anon_a1B2c_9001_saxpy.cu", "A"}, {"anon_zZ9yY_9002_saxpy.cu", "B"}})),
            "Canvas; a1B2c|anonymous|late|A; zZ9yY|anonymous||B");
}

TEST_F(Downloads, Moodle) {
  for (const std::string joint : {"/", "_/", "_"}) {
    EXPECT_EQ(seen(read({{"Zoë O'Made_Up_7_assignsubmission_file" + joint + "saxpy.cu", "A"},
                         {"Zoë O'Made_Up_7_assignsubmission_onlinetext" + joint + "onlinetext.html", ""},
                         {"B_8_assignsubmission_file" + joint + "X_7_assignsubmission_file_saxpy.cu", "B"}})),
              "Moodle; 8|B||B; 7|Zoë O'Made_Up||A");
  }
}

TEST_F(Downloads, PlainFoldersArchivesAndFiles) {
  EXPECT_EQ(seen(read(plain)), "plain; a|a||A; b|b||B");
  Items enclosed = under("class/lab 4/", plain);
  enclosed.insert(enclosed.end(), {{"__MACOSX/class/._x", ""}, {"README.txt", ""}});
  EXPECT_EQ(seen(read(enclosed)), "plain; a|a||A; b|b||B");
  EXPECT_EQ(read(enclosed).strays, std::vector<std::string>{"`README.txt` is no student's"});
  EXPECT_EQ(seen(read({{"a/lab/saxpy.cu", "A"}})), "plain; a|a||A");
  EXPECT_EQ(seen(read({{"a.cu", "void saxpy(A)"}, {"b.cu", "void saxpy(B)"}})),
            "plain; a|a||void saxpy(A); b|b||void saxpy(B)");
  const std::string work = packed({{"saxpy.cu", "A"}});
  EXPECT_EQ(read({{"a_2030_04_lab.zip", work}, {"b_2030_04_lab.zip", work}}).submissions.size(), 2U);
}

TEST_F(Downloads, AHostileEntryCostsOnlyItsOwner) {
  plain.insert(plain.end(), {{"c/saxpy.cu", "C"}, {"c/../a/saxpy.cu", "C"}, {"../x", ""}, {"/a/saxpy.cu", "C"}});
  const classroom::Download download = read(plain);
  EXPECT_EQ(seen(download), "plain; a|a||A; b|b||B; c|c||-");
  EXPECT_EQ(download.submissions.back().upload->refusal(), "`c/../a/saxpy.cu` climbs out of its folder");
  EXPECT_EQ(download.strays.size(), 2U);
}

TEST_F(Downloads, WhatIsNoClassIsRefused) {
  EXPECT_PRED2(contains, refusal_of([&] { read({{"saxpy.cu", "A"}}); }), "one student's work");
  EXPECT_PRED2(contains, refusal_of([&] { read({{"notes.txt", ""}}); }), "holds no submissions");
  const std::string whole = packed(plain);
  write_file(zip, whole.substr(0, whole.size() / 2));
  EXPECT_PRED2(contains, refusal_of([&] { classroom::read_download(zip, assignment, nullptr, folder.path()); }),
               "download it again");
}

TEST_F(Downloads, JoinsTheRosterBothWays) {
  if (!HAS_LIBCSV) GTEST_SKIP() << "not run: libcsv is not installed";
  write_file(folder.path() / "list.csv", "Student,ID,SIS Login ID,Section,Lab (1)\nOne,1,A@example.org,,\nTwo,2,c,,\n");
  const classroom::Roster roster(folder.path() / "list.csv", "", {});
  EXPECT_EQ(seen(read(plain, &roster)), "plain; b|b||B; 1|One||A; 2|Two||-");
  EXPECT_PRED2(contains, refusal_of([&] { read({{"x_3_90_saxpy.cu", ""}}, &roster); }),
               "no submission belongs to anybody");
  EXPECT_PRED2(contains, refusal_of([&] { read({{"X_1_assignsubmission_file/saxpy.cu", ""}}, &roster); }),
               "from Moodle");
}

TEST_F(Downloads, OverridesAreReadOrNameTheirFault) {
  plain.push_back({"a/new/saxpy.cu", "newer"});
  const classroom::Override changes = overrides("  a:\n    04/saxpy: 7,5\n    use: [new/saxpy.cu]\n").at("a");
  EXPECT_EQ(changes.tasks.at("04/saxpy"), 7.5);
  EXPECT_EQ(classroom::pick_files(*read(plain).submissions.front().upload, task, changes.use).sources.at(0).text,
            "newer");
  for (const auto& [entry, says] :
       std::map<std::string, std::string>{{"z: {score: 1}", ":3: no student has the id `z`"},
                                          {"a: {score: ten}", ":3: `ten` is not a mark"},
                                          {"a: {04/saxpy: 80}", "has only 10 points"},
                                          {"a: {04/saxpi: 8}", "`04/saxpi` is none of"},
                                          {"a: {use: [x.cu]}", "There are: new/saxpy.cu"}}) {
    EXPECT_PRED2(contains, refusal_of([&, entry = entry] { overrides("  " + entry); }), says);
  }
}

TEST(FileNames, AreSafeAndDistinct) {
  std::set<std::string> names;
  for (const char* id : {"a b", "a_b", "a/b", "..", "-rf", "<b>", "zoë", "zoé"}) {
    const std::string name = classroom::file_name_for({.id = id});
    EXPECT_EQ(name.find_first_of(" /<>"), std::string::npos) << name;
    EXPECT_NE(name.find_first_of(".-"), 0U) << name;
    EXPECT_TRUE(names.insert(name).second) << name;
  }
  EXPECT_EQ(classroom::file_name_for({.id = "12345"}), "12345");
}

}  // namespace
}  // namespace cudalab
