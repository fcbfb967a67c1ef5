#include "simulator/machine/program.hpp"

#include <algorithm>
#include <filesystem>
#include <set>
#include <utility>

#include "simulator/machine/decoder.hpp"
#include "simulator/machine/names.hpp"
#include "simulator/ptx/error.hpp"

namespace cudalab::machine {
namespace {

constexpr Address kFunctionSpacing = 16;

/// A function's address depends on its name alone, so that a pointer to it means the same in a replay's program.
std::vector<std::string>& addressed_functions() {
  static auto& names = *new std::vector<std::string>;  // kernels may run while the process exits
  return names;
}

}  // namespace

Program::Program(const ptx::Module& module, Memory& memory, const FileClassifier& classify, Borrow borrow)
    : module_(module), memory_(memory), borrow_(std::move(borrow)) {
  for (const auto& [number, path] : module.files()) {
    const std::string normal = std::filesystem::path(path).lexically_normal();
    files_[number] = {normal, classify(normal)};
  }
}

Kernel* Program::kernel(std::string_view name) {
  if (const auto known = kernels_.find(name); known != kernels_.end()) return &known->second;
  lowest_place_ = window::kPlaceBytes;
  const Function* entry = function(name);
  if (entry == nullptr || !entry->definition->is_kernel) return nullptr;
  Kernel kernel{*this, *entry, Sites(*entry, files_), kernel_name(name)};
  survey(kernel);
  if (!entry->locations.empty()) {
    const auto file = files_.find(entry->locations.front().file);
    kernel.in_library = file != files_.end() && file->second.role == FileRole::library;
  }
  return &kernels_.emplace(entry->definition->name, std::move(kernel)).first->second;
}

const Function* Program::function(std::string_view name) {
  if (const auto known = functions_.find(name); known != functions_.end()) return &known->second;
  const ptx::Definition* definition = module_.function(name);
  if (definition == nullptr) return nullptr;
  return &functions_.emplace(definition->name, decode(*this, *definition)).first->second;
}

Region* Program::variable(std::string_view name) {
  if (const auto known = variables_.find(name); known != variables_.end()) return known->second;
  const ptx::Variable* declared = module_.variable(name);
  if (declared == nullptr || (declared->space != ptx::Space::global && declared->space != ptx::Space::constant)) {
    return nullptr;
  }
  if (Region* borrowed = borrow_ ? borrow_(*declared) : nullptr) return variables_[declared->name] = borrowed;

  const Region::Kind own_kind = declared->space == ptx::Space::constant ? Region::constant : Region::symbol;
  Region* region = memory_.allocate(declared->managed ? Region::managed : own_kind, declared->bytes, true);
  if (region == nullptr) throw std::bad_alloc();
  region->name = variable_name(name);
  variables_[declared->name] = region;  // first, since the initialiser may name the variable itself
  ptx::initialise(*declared, module_.text(), {region->prepare(), region->size},
                  [this](std::string_view other) { return address_of(other); });
  return region;
}

Address Program::address_of(std::string_view name) {
  if (const Region* region = variable(name)) return region->base;
  if (module_.function(name) == nullptr && name != "__cxa_pure_virtual") {
    throw ptx::Error("`" + std::string(name) + "` is not defined in this file");
  }
  auto& names = addressed_functions();
  const auto number = static_cast<Address>(std::find(names.begin(), names.end(), name) - names.begin());
  if (number == names.size()) names.emplace_back(name);
  return window::kFunctions + number * kFunctionSpacing;
}

const Function* Program::function_at(Address address) {
  const Address number = (address - window::kFunctions) / kFunctionSpacing;
  return number < addressed_functions().size() ? function(addressed_functions()[number]) : nullptr;
}

std::uint32_t Program::shared_number(const ptx::Variable& variable) {
  if (variable.bytes == 0) {
    if (shared_[kDynamicShared].name.empty())
      shared_[kDynamicShared].name = variable_name(variable.name);
    else if (shared_[kDynamicShared].name != variable_name(variable.name))
      shared_[kDynamicShared].name = "extern __shared__";
    return kDynamicShared;
  }
  if (const auto known = shared_numbers_.find(variable.name); known != shared_numbers_.end()) {
    lowest_place_ = std::min(lowest_place_, shared_[known->second].address % window::kPlaceBytes);
    return known->second;
  }
  if (shared_.size() == window::kFirstRemote || variable.bytes > window::kMostRegionBytes) {
    throw ptx::Error("too much shared memory");
  }
  // Static variables go down from the top, and the dynamic array goes up from 0. A swizzled tile needs 1024 bytes.
  const auto bytes = static_cast<std::uint32_t>(variable.bytes);
  const auto alignment = std::max<std::uint32_t>(bytes >= 256 ? 1024 : 128, variable.alignment);
  lowest_place_ = (lowest_place_ - bytes) / alignment * alignment % window::kPlaceBytes;
  const auto number = static_cast<std::uint32_t>(shared_.size());
  shared_.push_back({variable_name(variable.name), bytes, window::base_of(number) + lowest_place_});
  return shared_numbers_[variable.name] = number;
}

/// Fills in what depends on all the functions that the kernel calls.
void Program::survey(Kernel& kernel) {
  const Function& entry = kernel.entry;
  std::set<const Function*> reached{&entry};
  std::set<std::uint32_t>& numbers = kernel.shared_variables;
  for (std::vector<const Function*> pending{&entry}; !pending.empty();) {
    const Function* current = pending.back();
    pending.pop_back();
    numbers.insert(current->shared_variables.begin(), current->shared_variables.end());
    kernel.has_async_reads |= current->has_async_reads;
    kernel.has_grid_dependency |= current->has_grid_dependency;
    for (const Call& call : current->calls) {
      const Function* callee = function(call.callee);
      if (callee != nullptr && reached.insert(callee).second) pending.push_back(callee);
    }
  }
  for (const std::uint32_t number : numbers) kernel.static_shared_bytes += shared_[number].bytes;
}

}  // namespace cudalab::machine
