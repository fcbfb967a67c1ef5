#include "instructor/editions/manifests.hpp"

#include <fmt/format.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>

#include "course/yaml.hpp"
#include "support/text.hpp"

namespace cudalab::editions {
namespace {

/// A copy with one value changed. Assigning to the node itself would change every alias of the old value too.
YAML::Node with_value(const YAML::Node& mapping, const std::string& key, const YAML::Node& value) {
  YAML::Node copy;
  for (const auto& entry : mapping) {
    if (entry.first.Scalar() != key) copy[entry.first.Scalar()] = YAML::Clone(entry.second);
  }
  copy[key] = value;
  return copy;
}

}  // namespace

std::string lab_manifest(const fs::path& file, const course::Lab& lab) {
  const course::YamlValue manifest = course::YamlValue::read(file, 1);
  YAML::Node tasks;
  for (const course::YamlValue& item : manifest["tasks"].items()) {
    const auto task = std::ranges::find(lab.tasks, item["name"].text(), &course::Task::name);
    if (task != lab.tasks.end()) tasks.push_back(with_value(item.node(), "hints", YAML::Node(task->hints)));
  }
  return YAML::Dump(with_value(manifest.node(), "tasks", tasks)) + "\n";
}

std::string course_manifest(const Syllabus& syllabus) {
  const course::Course unweighted = syllabus.course.without_choices();
  std::vector<std::string> weights;
  for (const course::Lab& lab : syllabus.labs) {
    for (const course::Task& task : lab.tasks) {
      const int weight = task.max_score() / unweighted.task(task.id()).max_score();
      if (weight != 1) weights.push_back(fmt::format("{}: {}", task.id(), weight));
    }
  }
  return fmt::format(
      "# Your instructor's choices. Changing them here changes nothing in your marks.\n"
      "format: 1\nseed: {}\nweights: {{{}}}\n",
      syllabus.seed, join(weights, ", "));
}

}  // namespace cudalab::editions
