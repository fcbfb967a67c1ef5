#pragma once

#include <string>
#include <vector>

/// \file
/// Shell completion. The scripts in scripts/completion/ call `cudalab --complete WORD...`, and the answer comes from
/// the command line's own description and the manifests.

namespace cudalab::cli {

struct CommandOutline {
  struct Argument {
    std::string name;   ///< `--device`, or for one without dashes, `LAB[/TASK]`.
    std::string value;  ///< What follows an option, as the help shows it. Empty for a flag.
  };

  std::string name;
  std::vector<Argument> arguments{};
  std::vector<CommandOutline> commands{};
};

/// Takes a CLI::App. It is a template so that only command_line.cpp includes that library.
template <class App>
CommandOutline outline_of(const App& app) {
  CommandOutline outline{app.get_name()};
  for (const auto* option : app.get_options()) {
    if (option->get_group().empty()) continue;  // hidden
    outline.arguments.push_back({option->get_name(), option->get_expected_min() > 0 ? option->get_type_name() : ""});
  }
  for (const App* command : app.get_subcommands({})) {
    if (!command->get_group().empty()) outline.commands.push_back(outline_of(*command));
  }
  return outline;
}

/// Prints what the last of `words` may become, one a line. Where it prints nothing, the shell offers files.
int complete_command(const CommandOutline& tool, const std::vector<std::string>& words);

}  // namespace cudalab::cli
