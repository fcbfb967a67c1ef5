// Gives up rights for good, and then becomes the program that follows `--`. Only sandbox/sandbox.cpp starts it.

#include <grp.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdio>

#include "sandbox/helper/rules.hpp"

namespace cudalab::sandbox_helper {
namespace {

void lower_limit(decltype(RLIMIT_CPU) resource, rlim_t most) {
  rlimit limit{};
  getrlimit(resource, &limit);
  limit = {std::min(limit.rlim_cur, most), std::min(limit.rlim_max, most)};
  require(setrlimit(resource, &limit) == 0, "set a limit");
}

/// The grader watches tighter limits from outside, and explains them. These hold between two of its looks.
void limit_resources(const Rules& rules) {
  constexpr rlim_t gibibyte = 1 << 30;
  lower_limit(RLIMIT_NPROC, 1024);  // threads count too
  lower_limit(RLIMIT_NOFILE, 512);
  lower_limit(RLIMIT_FSIZE, (rules.gpu ? 4 : 1) * gibibyte);
  lower_limit(RLIMIT_CPU, 3600);
}

void become(int user) {
  require(setgroups(0, nullptr) == 0 && setgid(user) == 0 && setuid(user) == 0, "change user");
  prctl(PR_SET_PDEATHSIG, SIGKILL);  // a change of user clears it
}

/// Returns the program's own words.
char** read_rules(char** words, Rules& rules) {
  for (; *words != nullptr && words[1] != nullptr && std::string_view(*words) != "--"; words += 2) {
    const std::string name = words[0];
    const std::string value = words[1];
    if (name == "--user") rules.user = std::stoi(value);
    if (name == "--directory") rules.directory = value;
    if (name == "--namespaces") rules.own_namespaces = value == "own";
    if (name == "--device") rules.gpu = value == "gpu";
    if (name == "--read") rules.readable.push_back(value);
    if (name == "--write") rules.writable.push_back(value);
  }
  require(*words != nullptr && words[1] != nullptr, "find a program after --");
  return words + 1;
}

}  // namespace

void require(bool worked, const std::string& what) {
  if (worked) return;
  std::perror(("the sandbox cannot " + what).c_str());
  _exit(126);
}

}  // namespace cudalab::sandbox_helper

int main(int /*argc*/, char** argv) {  // NOLINT(bugprone-exception-escape): ending is the right answer to any
  using namespace cudalab::sandbox_helper;
  Rules rules;
  char** program = read_rules(argv + 1, rules);
  require(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0, "refuse new privileges");
  require(prctl(PR_SET_CHILD_SUBREAPER, 1) == 0, "adopt orphans");  // so that they count against its limits
  if (!rules.own_namespaces) restrict_paths(rules);
  if (rules.user != 0) become(rules.user);
  limit_resources(rules);
  require(chdir(rules.directory.c_str()) == 0, "enter " + rules.directory);
  restrict_system_calls(rules);
  execvp(program[0], program);
  require(false, std::string("start ") + program[0]);
}
