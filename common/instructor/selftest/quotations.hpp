#pragma once

#include <string>
#include <vector>

#include "course/course.hpp"
#include "instructor/selftest/trials.hpp"

/// \file
/// Keeps what a handout quotes true: its code, its commands, what they print, and the grader's messages.

namespace cudalab::selftest {

/// What is wrong with `quoted` as an excerpt of `actual`, or nothing. Its lines must all be there, in order, whatever
/// their indentation. `...` stands for any text.
std::string misquotation(const std::string& quoted, const std::string& actual);

/// The trials of one page. `tool` is this program, and `messages` are those that the lab's wrong answers got.
std::vector<Trial> make_page_trials(const course::Course& course, const fs::path& page, const fs::path& tool,
                                    const std::vector<std::string>& messages);

}  // namespace cudalab::selftest
