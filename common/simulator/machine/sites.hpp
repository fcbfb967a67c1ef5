#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "simulator/machine/instruction.hpp"

namespace cudalab::machine {

/// An instruction together with the chain of calls that led to it, numbered densely within a kernel.
using Site = std::uint32_t;
inline constexpr Site kNoSite = UINT32_MAX;

enum class FileRole : std::uint8_t {
  user,
  wrapper,  ///< a header that does just what its caller asked, as atomicAdd's does
  library,  ///< a header with algorithms of its own, as CUB's
};

struct SourceFile {
  std::string path;
  FileRole role = FileRole::user;
};

/// The user's innermost line at a site. The file is empty if there is none.
struct SourceLine {
  std::string_view file;
  std::uint32_t line = 0;
  bool in_library = false;
  bool direct = true;  ///< the instruction is the line's own, and no part of a function from a header
};

class Sites {
 public:
  Sites(const Function& kernel, const std::map<std::uint32_t, SourceFile>& files);

  /// The site of `callee`'s first instruction when called from `call`. Recursion reuses the outer call's sites.
  Site enter(Site call, const Function& callee);

  Site count() const { return count_; }
  const Function& function(Site site) const { return *context(site).function; }
  const Instruction& instruction(Site site) const;
  /// The site of the call that led to this site's function; kNoSite in the kernel itself.
  Site caller(Site site) const { return context(site).call; }
  SourceLine line(Site site) const;

 private:
  struct Context {
    Site first;
    Site call;
    const Function* function;
  };

  const Context& context(Site site) const;
  Site add(Site call, const Function& function);

  const std::map<std::uint32_t, SourceFile>& files_;
  std::vector<Context> contexts_;
  std::map<std::pair<Site, const Function*>, Site> entered_;
  Site count_ = 0;
};

}  // namespace cudalab::machine
