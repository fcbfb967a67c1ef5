// The functions that the device's runtime supplies to kernels.
#include <fmt/format.h>

#include <cstring>

#include "simulator/machine/access.hpp"
#include "simulator/machine/instructions/lanewise.hpp"
#include "simulator/machine/instructions/printf.hpp"

namespace cudalab::machine {
namespace {

constexpr std::size_t kLongestString = 1 << 16;
constexpr std::size_t kMostOutputBytes = 8 << 20;  // the device's own buffer is bounded too
constexpr u64 kStepsPerPrint = 40;  // about what it costs us, so that an endless loop that prints ends as soon as any
constexpr u64 kHeapBlockBytes = 16;

/// One lane's call of a builtin.
struct Invocation {
  Warp& warp;
  const Instruction& instruction;
  unsigned lane;

  const Call& call() const { return warp.frame().function->calls[instruction.immediate]; }

  u64 argument(std::size_t position) const {
    const Extent extent = call().arguments[position];
    u64 value = 0;
    std::memcpy(&value, warp.frame().parameter(lane, extent), std::min<std::size_t>(extent.size, sizeof value));
    return value;
  }

  void give(u64 value) const {
    for (const Extent extent : call().results) {
      std::memcpy(warp.frame().parameter(lane, extent), &value, std::min<std::size_t>(extent.size, sizeof value));
    }
  }

  /// From a generic address to the end of its region; empty if there is none.
  std::span<const std::byte> bytes_at(Address address) const {
    Region* region = find_region(warp, warp.site(instruction), ptx::Space::generic, address);
    if (region == nullptr || region->freed || !region->holds(address, 1)) return {};
    return std::span(region->prepare() + std::size_t{lane} * region->lane_stride, region->size)
        .subspan(address - region->base);
  }

  std::string string_at(Address address) const {
    const auto bytes = bytes_at(address);
    if (bytes.empty()) {
      warp.launch().tell(&Observer::on_fault, Fault{Fault::unmapped, AccessKind::load, &warp, warp.site(instruction),
                                                    lane, 1, address, nullptr, ptx::Space::generic});
      return {};
    }
    const char* text = reinterpret_cast<const char*>(bytes.data());
    return {text, strnlen(text, std::min(bytes.size(), kLongestString))};
  }
};

void print(const Invocation& call) {
  const auto arguments = call.bytes_at(call.argument(1));
  std::size_t position = 0;
  const auto next_argument = [&](unsigned size) {
    u64 value = 0;
    position = round_up(position, size) + size;
    if (position > arguments.size()) return value;
    std::memcpy(&value, &arguments[position - size], size);
    if (call.warp.watched()) {
      call.warp.launch().tell_of_values(&Observer::on_print_argument, call.warp, call.warp.site(call.instruction),
                                        &arguments[position - size], size);
    }
    return value;
  };
  std::string text;
  call.give(format_printf(call.string_at(call.argument(0)),
                          {next_argument, [&](Address at) { return call.string_at(at); }}, text));
  Launch& launch = call.warp.launch();
  call.warp.charge(kStepsPerPrint);
  if (launch.output.size() < kMostOutputBytes) launch.output += text;
  launch.tell(&Observer::on_print, call.warp, call.warp.site(call.instruction), call.lane);
}

void note_failed_assertion(const Invocation& call) {
  Launch& launch = call.warp.launch();
  const Dim3 block = call.warp.block().coordinates();
  const Dim3 thread = launch.shape().block.at(call.warp.thread(call.lane));
  launch.assertions +=
      fmt::format("{}:{}: {}: block: [{},{},{}], thread: [{},{},{}] Assertion `{}` failed.\n",
                  call.string_at(call.argument(1)), call.argument(2), call.string_at(call.argument(3)), block.x,
                  block.y, block.z, thread.x, thread.y, thread.z, call.string_at(call.argument(0)));
}

void allocate(const Invocation& call) {
  Launch& launch = call.warp.launch();
  const u64 size = call.argument(0);
  if (size >= launch.free_heap_bytes || round_up(size + 1, kHeapBlockBytes) > launch.free_heap_bytes)
    return call.give(0);
  launch.free_heap_bytes -= round_up(size + 1, kHeapBlockBytes);
  Region& region = *launch.memory().allocate(Region::heap, size);
  launch.tell(&Observer::on_heap, region);
  call.give(region.base);
}

/// Only marks the region: a replay may need it back.
void deallocate(const Invocation& call) {
  Launch& launch = call.warp.launch();
  const Address address = call.argument(0);
  if (address == 0) return;
  Region* region = launch.memory().nearest(address);
  if (region == nullptr || region->kind != Region::heap || region->base != address || region->freed) {
    call.warp.halt(Halt::bad_free, call.instruction, kLaneBit[call.lane]);
  }
  region->freed = true;
  launch.free_heap_bytes += round_up(region->size + 1, kHeapBlockBytes);
  launch.tell(&Observer::on_heap, *region);
}

template <void (*Body)(const Invocation&)>
void for_each_lane(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  for (const unsigned lane : EachLane{lanes}) Body({warp, instruction, lane});
}

void fail_assertion(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  for_each_lane<note_failed_assertion>(warp, instruction, lanes);
  warp.halt(Halt::assertion, instruction, lanes);
}

struct Builtin {
  std::string_view name;
  std::size_t arguments;
  Handler handler;
};

constexpr Builtin kBuiltins[] = {
    {"vprintf", 2, for_each_lane<print>},
    {"__assertfail", 5, fail_assertion},
    {"malloc", 1, for_each_lane<allocate>},
    {"free", 1, for_each_lane<deallocate>},
};

}  // namespace

Handler find_builtin(std::string_view name, const Call& call) {
  for (const Builtin& builtin : kBuiltins) {
    if (builtin.name == name && builtin.arguments == call.arguments.size()) return builtin.handler;
  }
  return nullptr;
}

}  // namespace cudalab::machine
