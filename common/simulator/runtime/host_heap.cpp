#include "simulator/runtime/host_heap.hpp"

#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <map>
#include <mutex>

#include "simulator/runtime/host_sites.hpp"

// NOLINTBEGIN(bugprone-reserved-identifier): the C library's names for its own allocator
extern "C" {
void* __libc_malloc(std::size_t size);
void* __libc_calloc(std::size_t count, std::size_t size);
void* __libc_realloc(void* pointer, std::size_t size);
void __libc_free(void* pointer);
}
// NOLINTEND(bugprone-reserved-identifier)

namespace cudalab::runtime {
namespace {

// Beyond these a program that allocates a great deal is no longer slowed down, which can only hide a mistake.
constexpr std::size_t kMostHeapBlocks = 100'000;
constexpr std::uint64_t kMostHeapStacks = 10'000;

struct Heap {
  std::mutex mutex;
  std::map<std::uintptr_t, HeapBlock> blocks;
  std::atomic<std::uint64_t> allocations = 0;
};

Heap* watched_heap = nullptr;

// Any other model of thread-local storage may itself call malloc.
[[gnu::tls_model("initial-exec")]] thread_local unsigned simulator_depth = 0;
[[gnu::tls_model("initial-exec")]] thread_local bool keeping_books = false;

/// Keeping the books allocates too, and that must pass straight through.
template <class Body>
void keep_books(const void* pointer, Body body) {
  if (pointer == nullptr || watched_heap == nullptr || keeping_books) return;
  keeping_books = true;
  try {
    body(*watched_heap, reinterpret_cast<std::uintptr_t>(pointer));
  } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): the block stays unwatched
  }
  keeping_books = false;
}

void* remember_block(void* pointer, std::size_t size) {
  if (simulator_depth > 0) return pointer;
  keep_books(pointer, [&](Heap& heap, std::uintptr_t start) {
    HeapBlock block{start, size};
    if (heap.allocations++ < kMostHeapStacks)
      std::ranges::transform(stack_frames(block.stack.size()), block.stack.begin(), &StackFrame::pc);
    const std::lock_guard lock(heap.mutex);
    if (heap.blocks.size() < kMostHeapBlocks) heap.blocks[start] = block;
  });
  return pointer;
}

void forget_block(const void* pointer) {
  keep_books(pointer, [](Heap& heap, std::uintptr_t start) {
    const std::lock_guard lock(heap.mutex);
    heap.blocks.erase(start);
  });
}

}  // namespace

void start_watching_heap() {
  watched_heap = new Heap;
  const auto unlock = [] { watched_heap->mutex.unlock(); };
  pthread_atfork([] { watched_heap->mutex.lock(); }, unlock, unlock);
}

std::optional<HeapBlock> heap_block_at(std::uintptr_t address) {
  if (watched_heap == nullptr) return std::nullopt;
  const std::lock_guard lock(watched_heap->mutex);
  const auto after = watched_heap->blocks.upper_bound(address);
  if (after == watched_heap->blocks.begin()) return std::nullopt;
  const HeapBlock& block = std::prev(after)->second;
  return address - block.start <= block.size ? std::optional(block) : std::nullopt;
}

InsideSimulator::InsideSimulator() { ++simulator_depth; }

InsideSimulator::~InsideSimulator() { --simulator_depth; }

bool InsideSimulator::now() { return simulator_depth > 0; }

}  // namespace cudalab::runtime

// `new` and the standard containers come here too.
void* malloc(std::size_t size) noexcept { return cudalab::runtime::remember_block(__libc_malloc(size), size); }

void* calloc(std::size_t count, std::size_t size) noexcept {
  return cudalab::runtime::remember_block(__libc_calloc(count, size), count * size);
}

void* realloc(void* pointer, std::size_t size) noexcept {
  cudalab::runtime::forget_block(pointer);
  return cudalab::runtime::remember_block(__libc_realloc(pointer, size), size);
}

void free(void* pointer) noexcept {
  cudalab::runtime::forget_block(pointer);
  __libc_free(pointer);
}
