#pragma once

#include <vector>

#include "simulator/machine/instruction.hpp"

namespace cudalab::machine {

/// The registers that are live at the function's entry: on some path, an instruction reads them before any sets them.
std::vector<Slot> live_at_entry(const Function& function);

}  // namespace cudalab::machine
