#include "simulator/runtime/settings.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <stdexcept>

#include "protocol/record.hpp"

namespace cudalab::runtime {
namespace {

Profile profile_of(const DeviceProfile& given) {
  std::optional<Profile> profile = find_profile(given.profile);
  if (!profile) throw std::invalid_argument("there is no device profile `" + given.profile + "`");
  profile->name = given.name.value_or(profile->name);
  profile->major = given.major.value_or(profile->major);
  profile->minor = given.minor.value_or(profile->minor);
  profile->multiprocessors = std::max(1, given.multiprocessors.value_or(profile->multiprocessors));
  profile->memory_bytes = given.memory_bytes.value_or(profile->memory_bytes);
  profile->max_threads_per_multiprocessor =
      given.max_threads_per_multiprocessor.value_or(profile->max_threads_per_multiprocessor);
  return *profile;
}

Settings with_defaults(Settings settings) {
  if (!settings.report.empty() && !settings.report.starts_with(record_prefix))
    settings.report = std::filesystem::absolute(settings.report);  // the program may chdir
  for (const DeviceProfile& device : settings.devices.value_or(std::vector<DeviceProfile>(1)))
    settings.profiles.push_back(profile_of(device));
  settings.budget = settings.budget.value_or(UINT64_MAX);
  settings.block_budget = settings.block_budget.value_or(300'000'000);
  for (std::string& folder : settings.library_dirs) folder = (std::filesystem::path(folder) / "").lexically_normal();
  if (settings.curand.empty()) settings.curand = CUDALAB_CURAND_LIBRARY;
  return settings;
}

bool mentions_any(std::string_view path, std::initializer_list<std::string_view> parts) {
  return std::ranges::any_of(parts, [&](std::string_view part) { return path.find(part) != std::string_view::npos; });
}

/// A toolkit's include folder is known by what it holds, wherever it was installed.
bool is_in_toolkit(const std::filesystem::path& file) {
  std::error_code ignored;
  for (auto folder = file.parent_path(); folder.has_relative_path(); folder = folder.parent_path()) {
    if (folder.filename() == "include" && std::filesystem::exists(folder / "cuda_runtime_api.h", ignored)) return true;
  }
  return false;
}

}  // namespace

Settings Settings::from_environment() {
  const char* text = std::getenv("CUDALAB_SIM");
  try {
    return with_defaults({parse_settings(text == nullptr ? "{}" : text)});
  } catch (const std::exception& error) {
    std::fprintf(stderr, "cudalab: CUDALAB_SIM is not valid: %s\n", error.what());
    _exit(2);
  }
}

machine::FileRole Settings::role_of(std::string_view path) const {
  if (mentions_any(path, {"/include/cub/", "/include/thrust/", "/cccl/cub/", "/cccl/thrust/",
                          "/cooperative_groups/details/reduce", "/cooperative_groups/details/scan",
                          "/cooperative_groups/details/async"})) {
    return machine::FileRole::library;
  }
  const bool listed =
      std::ranges::any_of(library_dirs, [&](const std::string& folder) { return path.starts_with(folder); });
  const bool of_system =
      path.starts_with("/usr/include/") || mentions_any(path, {"/include/c++/", "/lib/gcc/", "/sysroot/", "/sysdeps/"});
  const bool of_nvcc = mentions_any(path, {"/tmpxft_", ".cudafe1.", "-linux/include/"}) || is_in_toolkit(path);
  return listed || of_system || of_nvcc ? machine::FileRole::wrapper : machine::FileRole::user;
}

}  // namespace cudalab::runtime
