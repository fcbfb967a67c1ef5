#pragma once

#include <cstddef>
#include <functional>

namespace cudalab::inline support {

/// The cores that this process may use.
int usable_cores();

/// Calls `work` for each index below `count`, on up to `threads` threads. Calls `finished` for each index in order, one
/// at a time, as soon as its work and all earlier work is done. Rethrows the first exception.
void run_in_parallel(std::size_t count, int threads, const std::function<void(std::size_t)>& work,
                     const std::function<void(std::size_t)>& finished = {});

}  // namespace cudalab::inline support
