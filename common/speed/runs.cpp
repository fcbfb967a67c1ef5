#include "speed/runs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "support/error.hpp"
#include "support/text.hpp"
#include "toolchain/gpu_lock.hpp"

namespace cudalab::speed {
namespace {

constexpr std::uint64_t most_simulated_steps = 300'000'000;

/// A folder with copies of all that one run loads, so that the run needs to see nothing else.
class Stage {
 public:
  Stage(const toolchain::Toolchain& toolchain, const Built& program) : space_(toolchain.sandbox) {
    fs::create_directory(folder());
    // If we wrote the copy, a fork in another thread would keep it open, and it could not start: "Text file busy".
    const Outcome copied = run_captured({{"cp", program.file(), folder() / "program"}});
    if (!copied.succeeded()) throw SetupError(std::string(trim(copied.errors)));
    command = {{folder() / "program", "log=log"}, folder(), {{"LD_LIBRARY_PATH", toolchain.library_path(true)}}};
  }

  fs::path folder() const { return space_.folder() / "run"; }

  void add(const std::string& name, const std::string& value) { append(command, {name + "=" + value}); }

  void add_copy(const std::string& name, const fs::path& original) {
    const std::string copy = fmt::format("./part{}", command.words.size());
    fs::copy(original, folder() / copy, fs::copy_options::recursive | fs::copy_options::copy_symlinks);
    add(name, copy);
  }

  /// A link could lead out of the sandbox.
  std::string read(const std::string& name) const {
    return fs::is_symlink(folder() / name) ? "" : try_read_file(folder() / name, 16 * mebibyte).value_or("");
  }

  Log run(bool on_gpu, double seconds) const {
    const Limits limits{.seconds = seconds,
                        .memory_bytes = 8192 * mebibyte,
                        .output_bytes = 64 * mebibyte,
                        .processes = most_processes,
                        .folder = folder(),
                        .folder_bytes = 512 * mebibyte};
    const Outcome outcome =
        run_captured(sandbox::confined(space_.sandbox(), command, {.writable = folder(), .gpu = on_gpu}), limits);
    sandbox::require_sandbox_started(outcome);
    Log log = parse_log(read("log"));
    log.ending = ending_of(outcome, seconds);
    return log;
  }

  Command command;

 private:
  static std::string ending_of(const Outcome& outcome, double seconds) {
    if (outcome.succeeded()) return "";
    if (outcome.ending == Ending::timeout) return fmt::format("the program did not end in {} seconds", seconds);
    if (outcome.ending == Ending::signalled) return fmt::format("the program crashed: {}", strsignal(outcome.code));
    if (outcome.ending != Ending::exited) return "the program passed a limit on memory, output, files or processes";
    const std::string last_words = printable(shortened(trim(last_lines(outcome.errors, 1)), 300));
    return fmt::format("the program ended with status {}{}", outcome.code, last_words.empty() ? "" : ": " + last_words);
  }

  sandbox::PrivateSpace space_;
};

Judgement failed_build(const Built& answer) {
  std::string why = "it does not build for timing: " + answer.error->message;
  for (const Location& error : answer.error->locations)
    why += fmt::format("; {}:{}: {}", error.file, error.line, error.note);
  return {grader::BonusStatus::refused, printable(shortened(why, 600))};
}

}  // namespace

Judgement time_answer(const toolchain::Toolchain& toolchain, const Challenge& challenge, const Rig& rig,
                      const Built& answer, bool also_awkward) {
  if (answer.error) return failed_build(answer);
  Stage stage(toolchain, rig.program);
  stage.add_copy("answer", answer.file());
  if (rig.peer.lacks.empty()) stage.add_copy("peer", rig.peer.file());
  stage.add("size", std::to_string(challenge.size));
  stage.add("runs", std::to_string(challenge.runs));
  if (also_awkward) stage.add("awkward", std::to_string(challenge.awkward));
  const toolchain::GpuLock lock;
  return judge(challenge, stage.run(true, 120));
}

SweepJudgement time_sweep(const toolchain::Toolchain& toolchain, const Challenge& challenge, const Rig& rig,
                          const Built& answer) {
  if (answer.error) return {.fault = failed_build(answer)};
  Stage stage(toolchain, rig.program);
  stage.add_copy("answer", answer.file());
  if (rig.peer.lacks.empty()) stage.add_copy("peer", rig.peer.file());
  stage.add("runs", std::to_string(challenge.runs));
  stage.add("points", std::to_string(challenge.sweep.size()));
  for (std::size_t index = 0; index < challenge.sweep.size(); ++index) {
    stage.add(fmt::format("size{}", index), std::to_string(challenge.sweep[index].size));
    stage.add(fmt::format("case{}", index), challenge.sweep[index].kind);
  }
  const toolchain::GpuLock lock;
  return judge_sweep(challenge, stage.run(true, 120));
}

SimulatedCall simulate_call(const toolchain::Toolchain& toolchain, const Challenge& challenge, const Built& program,
                            const Built& answer, int size, const DeviceProfile& device) {
  if (answer.error) return {failed_build(answer)};
  Stage stage(toolchain, program);
  stage.add_copy("answer", answer.file());
  stage.add("size", std::to_string(size));
  stage.add("real", std::to_string(challenge.size));
  stage.command.environment = {{"LD_LIBRARY_PATH", toolchain.library_path(false)},
                               {"CUDALAB_SIM", to_json_text({.report = stage.folder() / "report.json",
                                                             .devices = std::vector{device},
                                                             .budget = most_simulated_steps,
                                                             .curand = toolchain.curand()})}};
  const Log log = stage.run(false, 120);
  std::optional<Simulation> report = parse_simulation(stage.read("report.json"));
  if (report && std::ranges::count(report->findings, kind::endless_loop, &Finding::kind) > 0)
    return {Judgement{grader::BonusStatus::refused,
                      "it runs too many instructions to be simulated at " + challenge.describe(size)}};
  if (const std::optional<Judgement> fault = find_fault(log)) return {fault};
  const Record* work = log.first("work");
  if (!report || work == nullptr) return {Judgement{grader::BonusStatus::not_run, "the simulator wrote no report"}};
  if (std::ranges::count(report->operations, "library", &Operation::type) > 0)
    return {Judgement{grader::BonusStatus::refused, "it called cuBLAS. The kernels must be your own"}};

  std::erase_if(report->kernels, [](const Kernel& kernel) { return kernel.name.starts_with("timing::"); });
  std::vector<Operation>& operations = report->operations;
  const auto is_event = [](const Operation& operation) { return operation.type == "record"; };
  operations.erase(std::find_if(operations.rbegin(), operations.rend(), is_event).base(), operations.end());
  operations.erase(operations.begin(), std::ranges::find_if(operations, is_event));
  double elapsed_us = 0;
  for (const Operation& operation : operations)
    if (!is_event(operation)) elapsed_us = std::max(elapsed_us, operation.end_us - operations.front().end_us);
  std::erase_if(operations, is_event);
  return {std::nullopt, std::move(*report), work->number(1), work->number(2), elapsed_us};
}

Log run_experiment(const toolchain::Toolchain& toolchain, const Built& program,
                   const std::map<std::string, Built>& answers) {
  Stage stage(toolchain, program);
  for (const auto& [name, answer] : answers) {
    stage.add_copy("library:" + name, answer.file());
    stage.add_copy("folder:" + name, answer.folder / "src");
  }
  const toolchain::GpuLock lock;
  return stage.run(true, 300);
}

}  // namespace cudalab::speed
