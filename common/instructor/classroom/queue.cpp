#include "instructor/classroom/queue.hpp"

#include <algorithm>
#include <mutex>
#include <set>

#include "instructor/classroom/intake.hpp"
#include "support/parallel.hpp"

namespace cudalab::classroom {

std::size_t find_pending(ClassPlan& plan, const Store& store, const Download& download,
                         const std::vector<course::Task>& tasks, const Overrides& overrides) {
  std::set<AnswerId> seen;
  for (const Submission& submission : download.submissions) {
    for (const course::Task& task : tasks) {
      const HandedIn handed_in = submission.files_for(task, override_of(overrides, submission.student).use);
      if (!handed_in.needs_running()) continue;
      const AnswerId id = store.add_answer(task, handed_in.sources);
      if (!seen.insert(id).second) continue;
      const std::optional<StoredResult> record = store.record(plan, task, id);
      if (!record || record->is_fault()) fs::remove(store.record_file(plan, id));
      if (!record || record->is_fault() || record->needs_retry_alone()) plan.pending.push_back(id);
    }
  }
  return seen.size() - plan.pending.size();
}

void grade_pending(const ClassPlan& plan, const Store& store, const grader::Grading& grading,
                   const std::vector<course::Task>& tasks, int jobs, const ShowProgress& show) {
  const auto task_of = [&](const AnswerId& id) -> const course::Task& {
    return *std::ranges::find(tasks, id.task, &course::Task::id);
  };
  const auto grade = [&](const AnswerId& id, bool alone) {
    grader::Grading own = grading;
    own.feedback = store.pictures(plan, id);
    fs::remove_all(own.feedback);
    const toolchain::Toolchain& toolchain = grading.toolchain;
    store.save(plan, id,
               {grader::grade_sources(own, task_of(id), store.answer(id)), toolchain.sandbox.name(),
                toolchain.gpu.value_or(toolchain::Gpu{}).name, alone});
  };

  std::mutex showing;
  std::size_t done = 0;
  show("Grading", done, plan.pending.size());
  run_in_parallel(plan.pending.size(), jobs, [&](std::size_t index) {
    if (!fs::exists(store.record_file(plan, plan.pending[index]))) grade(plan.pending[index], false);
    const std::lock_guard lock(showing);
    show("Grading", ++done, plan.pending.size());
  });

  std::vector<AnswerId> again = plan.pending;
  std::erase_if(again, [&](const AnswerId& id) {
    const std::optional<StoredResult> record = store.record(plan, task_of(id), id);
    return record && !record->needs_retry_alone();
  });
  for (std::size_t index = 0; index < again.size(); ++index) {
    show("Trying again alone", index, again.size());
    grade(again[index], true);
  }
}

}  // namespace cudalab::classroom
