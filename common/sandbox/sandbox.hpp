#pragma once

#include <string>
#include <vector>

#include "support/process.hpp"

namespace cudalab::sandbox {

enum class SandboxKind { none, bubblewrap, other_user };

/// What keeps somebody else's file, and the compiler that reads it, away from this machine.
struct Sandbox {
  SandboxKind kind = SandboxKind::none;
  fs::path helper{};                 ///< The program that gives up rights, and then becomes the student's.
  std::vector<fs::path> readable{};  ///< The system, the toolkit and the simulator.
  std::vector<fs::path> secrets{};   ///< Hidden even where they lie inside something readable.
  int user = 0;                      ///< The id that one answer runs under when we are root; otherwise 0.

  /// For the results: "bubblewrap", "another user" or "none".
  std::string name() const;
};

struct SandboxSearch {
  Sandbox sandbox;      ///< Of kind none if no kind works here.
  std::string why_not;  ///< What is wrong with each kind then, and the cure.
};

/// What must work inside a sandbox.
struct Tools {
  fs::path helper;
  fs::path compiler;
  std::vector<fs::path> libraries;  ///< Folders.
};

/// The strongest kind that proves to work here. `secrets` must exist: the course, the submissions, the results.
SandboxSearch find_sandbox(const Tools& tools, const std::vector<fs::path>& secrets);

/// What one command may reach beyond the sandbox's `readable`.
struct Access {
  fs::path writable{};  ///< Also its folder for temporary files.
  std::vector<fs::path> readable{};
  bool gpu = false;
};

/// The same command inside the sandbox, or unchanged if there is none. Call it once the command is complete.
Command confined(const Sandbox& sandbox, Command command, const Access& access);

/// Throws SetupError if it was the sandbox that failed, which must be nobody's zero.
void require_sandbox_started(const Outcome& outcome);

}  // namespace cudalab::sandbox
