#include "speed/plan.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/error.hpp"
#include "support/text.hpp"

namespace cudalab::speed {
namespace {

std::string id_of(const Challenge& challenge) { return challenge.task.id(); }
std::string id_of(const Experiment& experiment) { return experiment.id(); }

template <class Item>
void add_new(std::vector<Item>& items, const std::vector<Item>& more) {
  for (const Item& item : more) {
    const auto same = [&](const Item& earlier) { return id_of(earlier) == id_of(item); };
    if (std::ranges::none_of(items, same)) items.push_back(item);
  }
}

void add(Plan& plan, const Plan& part) {
  add_new(plan.challenges, part.challenges);
  add_new(plan.experiments, part.experiments);
  plan.named_alone.insert(plan.named_alone.end(), part.named_alone.begin(), part.named_alone.end());
}

Plan plan_lab(const course::Course& course, const course::Lab& lab) {
  Plan plan;
  for (const course::Task& task : lab.tasks) {
    if (std::optional<Challenge> challenge = read_challenge(course.root(), task)) plan.challenges.push_back(*challenge);
  }
  if (!lab.tasks.empty()) plan.experiments = read_experiments(course.root(), lab.name);
  return plan;
}

Plan plan_all(const course::Course& course) {
  Plan plan;
  for (const std::string& lab : course.lab_names()) {
    if (fs::exists(course.root() / "tests" / lab / "timing")) add(plan, plan_lab(course, course.lab(lab)));
  }
  return plan;
}

/// `name` has a slash, or is `all` or a lab.
Plan plan_one(const course::Course& course, const std::string& name) {
  if (name == "all") return plan_all(course);
  const fs::path path = name;
  if (!path.has_parent_path() || !path.has_filename()) return plan_lab(course, course.lab(replace_all(name, "/", "")));

  const Plan lab = plan_lab(course, course.lab(path.parent_path().filename()));
  const std::string own_name = path.stem();
  for (const Challenge& challenge : lab.challenges) {
    if (challenge.task.name == own_name) return {.challenges = {challenge}, .named_alone = {id_of(challenge)}};
  }
  Plan plan;
  for (const Experiment& experiment : lab.experiments) {
    if (experiment.name == own_name) return {.experiments = {experiment}, .named_alone = {id_of(experiment)}};
    if (experiment.uses(own_name)) plan.experiments.push_back(experiment);
  }
  return plan;
}

[[noreturn]] void refuse(const course::Course& course, const std::string& name) {
  const Plan all = plan_all(course);
  std::vector<std::string> ids(all.challenges.size());
  std::ranges::transform(all.challenges, ids.begin(), [](const Challenge& challenge) { return id_of(challenge); });
  for (const Experiment& experiment : all.experiments) ids.push_back(id_of(experiment));
  throw SetupError(fmt::format("{} has nothing to time. {}", name,
                               ids.empty() ? "Nothing in this course has" : "These have: " + join(ids, ", ")));
}

}  // namespace

Plan make_plan(const course::Course& course, const std::vector<std::string>& names) {
  Plan plan;
  for (const std::string& name : names.empty() ? std::vector<std::string>{"all"} : names) {
    const Plan part = plan_one(course, name);
    if (part.challenges.empty() && part.experiments.empty()) refuse(course, name);
    add(plan, part);
  }
  return plan;
}

std::vector<course::Task> tasks_of(const course::Course& course, const Experiment& experiment) {
  std::vector<course::Task> tasks = course.lab(experiment.lab).tasks;
  std::erase_if(tasks, [&](const course::Task& task) { return !experiment.uses(task.name); });
  for (const course::Task& task : course.select({"all"}).tasks) {
    if (experiment.uses(task.id())) tasks.push_back(task);
  }
  return tasks;
}

}  // namespace cudalab::speed
