#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "grader/result.hpp"
#include "toolchain/source.hpp"

namespace cudalab::classroom {

/// One text of one task, however many students handed it in.
struct AnswerId {
  std::string task;  ///< Its id.
  std::string name;  ///< In the store.

  auto operator<=>(const AnswerId&) const = default;
};

/// All that a run is to do, so that a process on another machine can do part of it.
struct ClassPlan {
  int seed = 0;
  bool on_gpu = false;
  bool trust = false;
  bool extra_tests = false;
  std::vector<std::string> secrets{};
  /// By task: a fingerprint of everything but the student's files that could change a result.
  std::map<std::string, std::string> setups{};
  std::vector<AnswerId> pending{};
  bool seed_was_shown = false;  ///< On students' pages, by this run or an earlier one.
};

struct StoredResult {
  grader::TaskResult result{};
  std::string sandbox{};
  std::string gpu{};
  bool ran_alone = false;

  /// Why an answer that has its marks was not run or not timed on the GPU, or "".
  std::string gpu_trouble() const;
  /// A fault of the machine's or the course's, which the next run tries again.
  bool is_fault() const;
  /// Whether other work on the machine may have caused it.
  bool needs_retry_alone() const;
};

/// One that nobody can guess.
int secret_seed();

/// What runs leave for each other. Every file appears whole or not at all, so any process may be killed at any time.
class Store {
 public:
  explicit Store(fs::path folder) : folder_(std::move(folder)) {}

  const fs::path& folder() const { return folder_; }

  /// The same files always get the same id, and different files never do.
  AnswerId add_answer(const course::Task& task, const std::vector<toolchain::Source>& sources) const;
  std::vector<toolchain::Source> answer(const AnswerId& id) const;

  /// Nothing if it is missing, damaged or of another format.
  std::optional<StoredResult> record(const ClassPlan& plan, const course::Task& task, const AnswerId& id) const;
  void save(const ClassPlan& plan, const AnswerId& id, const StoredResult& record) const;
  fs::path record_file(const ClassPlan& plan, const AnswerId& id) const;
  /// For the files that an answer's messages tell the student to open.
  fs::path pictures(const ClassPlan& plan, const AnswerId& id) const;

  std::optional<ClassPlan> plan() const;
  void save(const ClassPlan& plan) const;

 private:
  fs::path answer_file(const AnswerId& id) const { return folder_ / "answers" / (id.name + ".json"); }

  fs::path folder_;
};

}  // namespace cudalab::classroom
