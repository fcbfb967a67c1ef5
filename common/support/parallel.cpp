#include "support/parallel.hpp"

#include <sched.h>

#include <atomic>
#include <mutex>
#include <thread>
#include <vector>

namespace cudalab::inline support {

int usable_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof(cores), &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

void run_in_parallel(std::size_t count, int threads, const std::function<void(std::size_t)>& work,
                     const std::function<void(std::size_t)>& finished) {
  std::atomic<std::size_t> next_to_start = 0;
  std::mutex mutex;
  std::vector<bool> done(count);
  std::size_t next_to_finish = 0;
  std::exception_ptr failure;

  const auto take_work = [&] {
    try {
      for (std::size_t index = next_to_start++; index < count; index = next_to_start++) {
        work(index);
        const std::lock_guard lock(mutex);
        done[index] = true;
        while (finished && next_to_finish < count && done[next_to_finish]) finished(next_to_finish++);
      }
    } catch (...) {
      const std::lock_guard lock(mutex);
      if (!failure) failure = std::current_exception();
      next_to_start = count;
    }
  };

  std::vector<std::thread> helpers;
  while (helpers.size() + 1 < std::min<std::size_t>(threads, count)) helpers.emplace_back(take_work);
  take_work();
  for (std::thread& helper : helpers) helper.join();
  if (failure) std::rethrow_exception(failure);
}

}  // namespace cudalab::inline support
