#pragma once

// Mistakes with ordinary host memory, which NVIDIA's runtime cannot see.

#include <optional>
#include <string>

#include "simulator/runtime/call.hpp"

namespace cudalab::runtime {

/// The name that a worker has given to the memory at this address, and where that memory starts.
const std::pair<const machine::Address, Label>* label_at(const Simulator& simulator, machine::Address address);

/// Ends the program if a copy leaves the array or variable in which it begins. `role` is "source" or "destination".
void check_host_range(Call& call, machine::Address address, std::uint64_t bytes, const char* role);

/// What to tell someone who has passed `&pointer` for `pointer`, if this is the address of a pointer.
std::optional<std::string> explain_address_of_pointer(Simulator& simulator, machine::Address address);

/// For a fault's handler: a finding if the interrupted thread had run out of stack.
std::optional<checks::Finding> explain_stack_overflow(Simulator& simulator);

}  // namespace cudalab::runtime
