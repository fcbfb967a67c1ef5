#pragma once

#include <functional>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "simulator/machine/memory.hpp"
#include "simulator/machine/sites.hpp"
#include "simulator/ptx/module.hpp"

namespace cudalab::machine {

class Program;

struct Kernel {
  Program& program;
  const Function& entry;
  Sites sites;
  std::string name;  ///< as the user wrote it, without parameters
  std::uint32_t static_shared_bytes = 0;
  bool in_library = false;
  bool has_async_reads = false;
  bool has_grid_dependency = false;
  std::set<std::uint32_t> shared_variables{};  ///< by region number
};

struct SharedVariable {
  std::string name;
  std::uint32_t bytes = 0;
  std::uint32_t address = 0;
};

using FileClassifier = std::function<FileRole(std::string_view path)>;

/// A module loaded on a device. Functions are decoded, and variables allocated, when first needed.
class Program {
 public:
  /// The region number of every `extern __shared__` array.
  static constexpr std::uint32_t kDynamicShared = 1;
  /// That of the shared memory which the toolkit's headers keep for themselves.
  static constexpr std::uint32_t kReservedShared = 2;

  /// Says which of another program's variables this one shares; null for a variable of its own.
  using Borrow = std::function<Region*(const ptx::Variable&)>;

  Program(const ptx::Module& module, Memory& memory, const FileClassifier& classify, Borrow borrow = {});
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;

  const ptx::Module& module() const { return module_; }

  /// Null if the module has no such kernel, function or variable.
  Kernel* kernel(std::string_view name);
  const Function* function(std::string_view name);
  Region* variable(std::string_view name);
  /// Those that have been needed so far.
  const std::unordered_map<std::string_view, Region*>& variables() const { return variables_; }

  /// The address of a global or constant variable, or of a function. Throws ptx::Error.
  Address address_of(std::string_view name);
  const Function* function_at(Address address);

  /// The region number of a shared variable.
  std::uint32_t shared_number(const ptx::Variable& variable);
  const std::vector<SharedVariable>& shared_variables() const { return shared_; }

 private:
  void survey(Kernel& kernel);

  const ptx::Module& module_;
  Memory& memory_;
  Borrow borrow_;
  std::map<std::uint32_t, SourceFile> files_;
  std::unordered_map<std::string_view, Function> functions_;
  std::unordered_map<std::string_view, Kernel> kernels_;
  std::unordered_map<std::string_view, Region*> variables_;
  std::unordered_map<std::string_view, std::uint32_t> shared_numbers_;
  std::vector<SharedVariable> shared_{
      {}, {"", 0, window::base_of(kDynamicShared)}, {"reserved", 1024, window::base_of(kReservedShared)}};
  std::uint32_t lowest_place_ = window::kPlaceBytes;  ///< of the variables that the latest kernel uses
};

}  // namespace cudalab::machine
