#pragma once

// What host code does that is suspicious, but may be meant.

#include "simulator/runtime/transfer.hpp"

namespace cudalab::runtime {

/// For a copy from this offset in device memory to the host.
void note_unwritten_download(Call& call, machine::Region& source, std::uint64_t offset, std::size_t pitch, Shape shape);

/// For a cudaMemset whose value looks meant for whole elements.
void note_element_value(Call& call, const void* destination, int value, std::size_t bytes);

/// Has this thread's next look at a clock noted, unless the host has waited for this work by then.
void watch_clock_after(const Work& work);

}  // namespace cudalab::runtime
