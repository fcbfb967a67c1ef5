#include "instructor/classroom/copies.hpp"

#include <algorithm>
#include <map>

#include "instructor/classroom/similarity.hpp"
#include "support/text.hpp"

namespace cudalab::classroom {
namespace {

/// The different texts of one of the course's files.
struct Texts {
  TemporaryFolder folder;
  std::vector<fs::path> files;
  std::vector<Match> authors;  ///< Of each file.
  std::map<std::string, std::size_t> by_fingerprint;

  Match& authors_of(const std::string& text, const std::string& label) {
    const auto [slot, is_new] = by_fingerprint.emplace(fingerprint(trim(text)), files.size());
    if (is_new) {
      write_file(files.emplace_back(folder.path() / slot->first), text);
      authors.push_back({label});
    }
    return authors[slot->second];
  }
};

/// Joins the texts that differ only in names, and gives each that is left its closest other one.
std::vector<Match> matches_among(std::vector<Match> authors, const Comparison& comparison) {
  std::set<std::pair<std::size_t, std::size_t>> whole;
  for (const Overlap& overlap : comparison.overlaps) {
    if (overlap.percent == 100) whole.emplace(overlap.text, overlap.other);
  }
  std::vector<std::size_t> leader(authors.size());
  for (std::size_t text = 0; text < authors.size(); ++text) {
    leader[text] = text;
    authors[text].own_tokens = comparison.own_tokens[text];
    for (std::size_t first = 0; first < text && leader[text] == text; ++first) {
      if (leader[first] != first || !whole.contains({text, first}) || !whole.contains({first, text})) continue;
      leader[text] = first;
      authors[first].kind = Match::Kind::renamed;
      authors[first].students.merge(authors[text].students);
      authors[first].with_solution = authors[first].with_solution || authors[text].with_solution;
      authors[text] = {};
    }
  }

  std::vector<Overlap> overlaps = comparison.overlaps;
  std::ranges::stable_sort(overlaps, std::greater{}, &Overlap::percent);
  std::vector<Match> matches = authors;
  std::set<std::size_t> paired;
  for (const Overlap& overlap : overlaps) {
    const std::size_t text = leader[overlap.text], other = leader[overlap.other];
    const Match &one = authors[text], &two = authors[other];
    // A student's own earlier version is no match, and must not take the place of one.
    if (one.students == two.students || (paired.contains(text) && paired.contains(other))) continue;
    paired.insert({text, other});
    matches.push_back({one.file, Match::Kind::similar, one.students, two.students,
                       one.with_solution || two.with_solution, overlap.percent, one.own_tokens});
  }
  return matches;
}

/// The members of a group are one author.
std::size_t count_authors(const Match& match, const std::vector<Submission>& submissions) {
  std::set<std::pair<std::string, std::size_t>> authors;
  for (const std::set<std::size_t>* side : {&match.students, &match.others}) {
    for (const std::size_t index : *side) {
      const std::string& group = submissions[index].student.group;
      authors.emplace(group, group.empty() ? index : 0);
    }
  }
  return authors.size() + (match.with_solution ? 1 : 0);
}

void compare_file(Copies& copies, const std::vector<Submission>& submissions, const course::Task& task,
                  const std::string& file, const std::string& starter, const fs::path& root) {
  const std::string label = task.lab.substr(0, 2) + "/" + file;
  Texts texts;
  for (std::size_t index = 0; index < submissions.size(); ++index) {
    for (const toolchain::Source& source : submissions[index].versions_of(task, file)) {
      if (trim(source.text) != trim(starter)) texts.authors_of(source.text, label).students.insert(index);
    }
  }
  if (texts.files.empty()) return;
  const std::optional<std::string> solution = try_read_file(root / "solutions" / task.lab / file);
  if (solution && *solution != starter) texts.authors_of(*solution, label).with_solution = true;

  std::vector<Match> matches = texts.authors;
  try {
    matches = matches_among(texts.authors, compare_texts(texts.files, starter));
  } catch (const NotCompared& error) {
    copies.not_run = error.what();
  }
  std::ranges::copy_if(matches, std::back_inserter(copies.matches),
                       [&](const Match& match) { return count_authors(match, submissions) > 1; });
}

}  // namespace

Copies find_copies(const std::vector<Submission>& submissions, const Assignment& assignment, const fs::path& root) {
  Copies copies;
  std::set<std::string> done;  // tasks may share a file
  for (const course::Task& task : assignment.tasks()) {
    for (const std::string& file : task.files) {
      if (!done.insert(task.lab + "/" + file).second) continue;
      compare_file(copies, submissions, task, file, assignment.starter(task, file).value_or(""), root);
    }
  }
  // Much code that few people share is the least likely to be chance.
  std::ranges::stable_sort(copies.matches, std::greater{}, [&](const Match& match) {
    return match.own_tokens * match.percent / (count_authors(match, submissions) - 1);
  });
  return copies;
}

}  // namespace cudalab::classroom
