#include "instructor/classroom/setups.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>

#include "support/text.hpp"

namespace cudalab::classroom {

std::string fingerprint_of_files(const fs::path& file_or_folder) {
  std::string sofar;
  if (fs::is_directory(file_or_folder)) {
    std::vector<fs::path> paths(fs::directory_iterator(file_or_folder), fs::directory_iterator{});
    std::sort(paths.begin(), paths.end());
    for (const fs::path& path : paths) {
      const std::string name = path.filename();
      if (!name.starts_with('.')) sofar = fingerprint(sofar.append(name).append(fingerprint_of_files(path)));
    }
  } else if (fs::is_regular_file(file_or_folder)) {
    std::ifstream stream(file_or_folder, std::ios::binary);
    std::string block(1 << 16, '\0');
    while (stream.read(block.data(), block.size()).gcount() > 0) {
      sofar = fingerprint(sofar.append(block, 0, stream.gcount()));
    }
  }
  return sofar;
}

std::map<std::string, std::string> describe_setups(const grader::Grading& grading,
                                                   const std::vector<course::Task>& tasks, const ClassPlan& plan) {
  const toolchain::Toolchain& toolchain = grading.toolchain;
  std::string common = fmt::format("{} {} {} {}", plan.seed, plan.on_gpu, plan.trust,
                                   run_captured({{toolchain.nvcc, "--version"}}).output);
  for (const fs::path& part :
       {fs::path("/proc/self/exe"), toolchain.simulator, toolchain.worker_library, toolchain.common / "labkit",
        toolchain.common / "grader/worker", toolchain.common / "speed/kit"}) {
    common += fingerprint_of_files(part);
  }

  std::map<std::string, std::string> by_lab, setups;
  for (const course::Task& task : tasks) {
    std::string& lab = by_lab[task.lab];
    if (lab.empty()) {
      lab = fingerprint_of_files(toolchain.autograders / grader::autograder_name(task.lab)) +
            fingerprint_of_files(grading.root / "labs" / task.lab / "lab.yaml") +
            fingerprint_of_files(grading.root / "tests" / task.lab);
    }
    // The points stand for the weight that course.yaml gives.
    setups[task.id()] = fingerprint(fmt::format("{} {} {} {}", common, lab, task.id(), task.max_score()));
  }
  return setups;
}

}  // namespace cudalab::classroom
