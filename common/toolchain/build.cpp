#include "toolchain/build.hpp"

#include <fmt/format.h>
#include <sys/stat.h>

#include <algorithm>
#include <set>

#include "support/error.hpp"
#include "support/parallel.hpp"
#include "support/text.hpp"

namespace cudalab::toolchain {
namespace {

/// When a file last changed in any way, in nanoseconds. 0 if there is none.
std::int64_t change_time(const fs::path& file) {
  struct stat status{};
  return stat(file.c_str(), &status) == 0 ? status.st_ctim.tv_sec * 1'000'000'000LL + status.st_ctim.tv_nsec : 0;
}

/// Kept whole beside the build and compared, so that two recipes with one fingerprint are never confused.
std::string cache_key(const Toolchain& toolchain, const Recipe& recipe) {
  const std::vector<std::string>& words = recipe.command.words;
  std::string key = fmt::format("{}\n{} {}\n", toolchain.cache.string(), change_time(words.front()), join(words, " "));
  for (const char* name : {"NVCC_CCBIN", "NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS", "CPATH", "LIBRARY_PATH"}) {
    key += environment_variable(name) + "\n";
  }
  for (const Command& command : recipe.side_commands) key += join(command.words, " ") + "\n";
  for (const auto& [name, target] : recipe.links) key += fmt::format("{} {}\n", name, target.string());
  for (const auto& [name, text] : recipe.files) key += fmt::format("{} {}\n{}", name, text.size(), text);
  return key;
}

/// The paths in rules for make, as GCC writes them. The linker escapes nothing, but gives each path a rule of its own.
std::set<std::string> paths_in_rules(const std::string& compiler_rules, const std::string& linker_rules) {
  std::string lines = replace_all(replace_all(compiler_rules, "\\\n", ""), " ", "\n");
  lines = replace_all(replace_all(replace_all(lines, "\\\n", " "), "\\#", "#"), "$$", "$");
  std::set<std::string> paths;
  for (std::string& path : split_lines(lines)) paths.insert(std::move(path));
  for (const std::string& line : split_lines(linker_rules)) {
    if (line.ends_with(':')) paths.insert(line.substr(0, line.size() - 1));
  }
  return paths;
}

/// A line for each file that the build read, with its time. Nothing if one changed while the compiler ran.
std::optional<std::string> list_inputs(const Recipe& recipe, const fs::path& folder, std::int64_t start) {
  const std::optional<std::string> compiler_rules = try_read_file(folder / "compiler.d");
  if (!compiler_rules) return std::nullopt;
  std::set<fs::path> inputs;
  for (const std::string& path : paths_in_rules(*compiler_rules, try_read_file(folder / "linker.d").value_or(""))) {
    const std::string name = (folder / path).lexically_relative(folder);
    if (recipe.files.contains(name) || !fs::is_regular_file(folder / path)) continue;  // in the key, or temporary
    inputs.insert(folder / path);
    // A new file of the same name in another linked folder could hide this one.
    for (const auto& [link, unused] : recipe.links) {
      if (!name.starts_with(link + "/")) continue;
      for (const auto& [other, target] : recipe.links) inputs.insert(folder / (other + name.substr(link.size())));
    }
  }
  std::string list;
  for (const fs::path& input : inputs) {
    const std::int64_t changed = change_time(input);
    if (changed >= start) return std::nullopt;
    list += fmt::format("{} {}\n", changed, input.string());
  }
  return list;
}

bool inputs_are_unchanged(const fs::path& folder) {
  const std::optional<std::string> list = try_read_file(folder / "inputs");
  return list && std::ranges::all_of(split_lines(*list), [](const std::string& line) {
           return line.starts_with(fmt::format("{} ", change_time(line.substr(line.find(' ') + 1))));
         });
}

void stage(const Recipe& recipe, const fs::path& folder) {
  for (const fs::path& stale : std::vector<fs::path>(fs::directory_iterator(folder), {})) {
    if (stale.filename() != "lock") fs::remove_all(stale);
  }
  for (const auto& [name, text] : recipe.files) write_file(folder / name, text);
  for (const auto& [name, target] : recipe.links) {
    fs::create_directories((folder / name).parent_path());
    fs::create_symlink(target, folder / name);
  }
}

Outcome run_commands(const Toolchain& toolchain, const Recipe& recipe, const fs::path& folder) {
  std::vector<Command> commands = recipe.side_commands;
  Command& main = *commands.insert(commands.begin(), recipe.command);
  append(main, {"-o", "built", "-Xlinker", "--dependency-file=linker.d"});
  main.environment["SUNPRO_DEPENDENCIES"] = "compiler.d";  // unlike -MD, it collects from every pass and every source
  for (Command& command : commands) {
    command.directory = folder;
    for (std::string& word : command.words) word = replace_all(word, folder_mark, folder.native());
    command = sandbox::confined(toolchain.sandbox, command, {.writable = folder});
  }
  std::vector<Outcome> outcomes(commands.size());
  run_in_parallel(commands.size(), usable_cores(),
                  [&](std::size_t index) { outcomes[index] = compile(commands[index]); });
  return outcomes.front();
}

}  // namespace

void Recipe::add_headers(const fs::path& folder, const std::string& staged) {
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    const fs::path& file = entry.path();
    if (file.extension() == ".hpp" || file.extension() == ".cuh") files[staged / file.filename()] = read_file(file);
  }
}

Build build(const Toolchain& toolchain, const Recipe& recipe) {
  const std::string key = cache_key(toolchain, recipe);
  // A borrowed user can pass through its private cache, but through no folder between that and the build.
  Build built{toolchain.cache / ((toolchain.is_confined() ? "" : "workers/") + fingerprint(key))};
  const fs::path& folder = built.folder;
  fs::create_directories(folder);
  const FileLock lock(folder / "lock");
  write_file(folder / "lock", "used\n");  // its time is what prune_cache reads
  if (try_read_file(folder / "key") == key && fs::exists(built.file()) && inputs_are_unchanged(folder)) {
    built.outcome.errors = read_file(folder / "log");
    return built;
  }

  const std::int64_t start = change_time(folder / "lock");
  stage(recipe, folder);
  built.outcome = run_commands(toolchain, recipe, folder);
  const std::string& log = built.outcome.errors;
  // A source can make the compiler say anything, so the disks are asked too.
  if (contains(log, "No space left on device") || contains(log, "Disk quota exceeded")) {
    for (const fs::path& place : {toolchain.cache, fs::temp_directory_path()}) require_room(place, 1024 * mebibyte);
  }
  if (!built.outcome.succeeded() || toolchain.is_confined()) return built;
  if (const std::optional<std::string> inputs = list_inputs(recipe, folder, start)) {
    write_file(folder / "inputs", *inputs);
    write_file(folder / "log", log);
    write_file(folder / "key", key);  // last, since it marks the build as whole
  }
  return built;
}

Outcome compile(Command command) {
  command.environment["LC_ALL"] = "C";  // for messages in the form that compile_errors.cpp reads
  command.own_temporary_folder = true;  // a compiler leaves its files there if it is killed
  command.cpu_seconds_each = 60;
  command.data_bytes_each = 2048 * mebibyte;
  Outcome outcome = run_captured(command, {.seconds = 300, .output_bytes = 64 * mebibyte});
  sandbox::require_sandbox_started(outcome);
  // The CPU limits are the file's to answer for. This one a busy machine can pass too, so it is nobody's zero.
  if (outcome.ending == Ending::timeout) {
    throw SetupError("the compiler did not finish in 300 seconds. Try again when the machine is less busy.");
  }
  return outcome;
}

void prune_cache(const Toolchain& toolchain) {
  const fs::file_time_type week_ago = fs::file_time_type::clock::now() - std::chrono::days(7);
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(toolchain.cache / "workers", error)) {
    const fs::file_time_type used = fs::last_write_time(entry.path() / "lock", error);
    if (!error && used < week_ago) fs::remove_all(entry.path(), error);
  }
}

}  // namespace cudalab::toolchain
