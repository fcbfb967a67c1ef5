#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

/// \file
/// The commands of a student, each in a file of its name. Each returns the tool's exit status, or throws SetupError.

namespace cudalab::cli {

inline constexpr int all_is_well = 0;
inline constexpr int something_failed = 1;
inline constexpr int wrong_call_or_setup = 2;

struct CheckOptions {
  std::vector<std::string> names;
  bool solutions = false;
  std::string from;
  std::string device = "auto";
  std::optional<int> seed;
  std::string json;
  std::string junit;
  std::string html;
};
int check_command(const CheckOptions& options);

struct RunOptions {
  std::vector<std::string> names;
  bool solutions = false;
  std::string device = "sim";
  std::string json;
  std::string html;
  std::string svg;
  std::vector<std::string> include_folders;
  std::vector<std::string> libraries;
  bool per_line = false;
  std::optional<std::uint64_t> budget;
  std::string platform = "cuda";
  int ranks = 4;
  std::vector<std::string> arguments;
};
int run_command(const RunOptions& options);

struct BenchOptions {
  std::vector<std::string> names;
  bool solutions = false;
  std::string from;
  bool ladder = false;
  bool no_experiments = false;
  std::string device = "auto";
  std::string json;
};
int bench_command(const BenchOptions& options);

struct StartersOptions {
  bool check = false;
  std::vector<std::string> force;
};
int starters_command(const StartersOptions& options);

struct WatchOptions {
  std::string start;
  std::string device = "sim";
};
int watch_command(const WatchOptions& options);

struct ResetOptions {
  std::string task;
  bool yes = false;
};
int reset_command(const ResetOptions& options);

int doctor_command();
int hint_command(const std::string& task_name);
int list_command();

}  // namespace cudalab::cli
