#include "instructor/classroom/download.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "instructor/classroom/layout.hpp"
#include "instructor/classroom/words.hpp"
#include "support/error.hpp"

namespace cudalab::classroom {
namespace {

constexpr std::size_t most_strays = 100;

using ById = std::map<std::string, Submission>;

/// The roster knows a student's real name, and the download whether they were late.
Student as_enrolled(Student student, const Roster* roster, Origin platform) {
  const Student* enrolled = roster == nullptr ? nullptr : roster->find(student.id, platform == Origin::plain);
  if (enrolled == nullptr) return student;
  Student known = *enrolled;
  if (known.name.empty()) known.name = student.name;
  if (student.late) known.late = student.late;
  return known;
}

void note_stray(const Entry& entry, std::vector<std::string>& strays) {
  const bool says_nothing = entry.kind == Entry::Kind::folder || std::ranges::any_of(entry.steps, is_litter);
  if (strays.size() == most_strays || (says_nothing && !entry.climbs_out())) return;
  strays.push_back(fmt::format("`{}` {}", shown_place({entry.name}),
                               entry.climbs_out() ? "climbs out of the download, and was refused" : "is no student's"));
}

void add_absentees(ById& by_id, const Roster& roster, Origin platform) {
  if (std::ranges::none_of(by_id, [](const auto& item) { return item.second.student.in_roster; })) {
    throw SetupError(fmt::format(
        "no submission belongs to anybody in the roster. The download ({}) has ids like `{}`, and the roster ({}) "
        "like `{}`",
        name_of(platform), by_id.begin()->first, name_of(roster.platform()), roster.students().front().id));
  }
  for (Student student : roster.students()) {
    student.late.reset();
    by_id.try_emplace(student.id, Submission{student, {}});
  }
}

}  // namespace

Download read_download(const fs::path& download, const Assignment& assignment, const Roster* roster,
                       const fs::path& spool) try {
  const Layout layout(download, assignment, roster);
  Download found{layout.platform(), {}, {}};
  // Ids of the two platforms can be equal by chance.
  if (roster != nullptr && found.platform != roster->platform() && found.platform != Origin::plain &&
      roster->platform() != Origin::plain) {
    throw SetupError(fmt::format("the download is from {}, but the roster is from {}", name_of(found.platform),
                                 name_of(roster->platform())));
  }

  ById by_id;
  for_each_entry(download, [&](const Entry& entry) {
    const std::optional<Ownership> owner = layout.owner_of(entry);
    if (!owner) {
      note_stray(entry, found.strays);
      return layout.encloses(entry) || std::ranges::none_of(entry.steps, is_litter);
    }
    const Student student = as_enrolled(owner->student, roster, found.platform);
    Submission& submission = by_id.try_emplace(student.id, Submission{student, {}}).first->second;
    if (!submission.upload) submission.upload.emplace(assignment, spool / std::to_string(by_id.size()));
    return submission.upload->add(entry, owner->place);
  });
  if (by_id.empty()) {
    throw SetupError(
        fmt::format("{} holds no submissions. Expected a download from Canvas or Moodle, or a folder or an archive for "
                    "each student",
                    display_path(download)));
  }
  if (roster != nullptr) add_absentees(by_id, *roster, found.platform);

  for (auto& [id, submission] : by_id) found.submissions.push_back(std::move(submission));
  std::ranges::stable_sort(found.submissions, {}, [](const Submission& one) { return lower_case(one.student.name); });
  return found;
} catch (const Unreadable& error) {
  throw SetupError(fmt::format("{} is not a folder or a whole archive ({}). If it was downloaded, download it again",
                               display_path(download), error.what()));
}

}  // namespace cudalab::classroom
