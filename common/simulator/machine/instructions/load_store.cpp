#include <cstring>

#include "simulator/machine/access.hpp"
#include "simulator/machine/instructions/mover.hpp"

namespace cudalab::machine {
namespace {

using ptx::Operand;
using ptx::Type;

template <class T>
T read(const std::byte* bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof value);
  return value;
}

template <class T>
void load(const Access& access) {
  Warp& warp = *access.warp;
  const Instruction& instruction = *access.instruction;
  const std::byte* bytes = access.region->bytes;
  if (instruction.ordering != Ordering::plain && instruction.route != Route::mbarrier) warp.note_poll(false);
  if (access.contiguous && access.lanes == kAllLanes && instruction.elements == 1) {
    const std::byte* run = bytes + access.low;
    return write_row<T>(warp, instruction, instruction.out[0], kAllLanes,
                        [=](std::size_t lane) { return read<T>(run + lane * sizeof(T)); });
  }
  if (access.high - access.low == access.size && !access.region->is_private() && instruction.elements == 1) {
    return write_row<T>(warp, instruction, instruction.out[0], access.lanes,
                        [value = read<T>(bytes + access.low)](unsigned) { return value; });
  }
  for (unsigned i = 0; i < instruction.elements; ++i, bytes += sizeof(T)) {
    Cell<T>* row = warp.row<Cell<T>>(instruction.out[i]);
    if (warp.owns_rows(instruction, access.lanes)) {
      for_all_lanes([&](unsigned lane) { row[lane] = read<T>(bytes + access.offset[lane]); });
    } else {
      for (const unsigned lane : EachLane{access.lanes}) row[lane] = read<T>(bytes + access.offset[lane]);
    }
  }
}

template <class T>
void store(const Access& access) {
  const Instruction& instruction = *access.instruction;
  std::byte* bytes = access.region->bytes;
  if (sizeof(T) >= 4 && access.contiguous && access.lanes == kAllLanes && instruction.elements == 1) {
    std::memcpy(bytes + access.low, access.warp->row<T>(instruction.in[1]), kWarpSize * sizeof(T));
    return;
  }
  for (unsigned i = 0; i < instruction.elements; ++i, bytes += sizeof(T)) {
    const Cell<T>* row = access.warp->row<Cell<T>>(instruction.in[1 + i]);
    for (const unsigned lane : EachLane{access.lanes}) std::memcpy(bytes + access.offset[lane], row + lane, sizeof(T));
  }
}

/// A named parameter's bounds were checked when it was decoded.
template <AccessKind Kind, Transfer Move>
void access_call_parameter(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  Access access = begin_access(warp, instruction, lanes, Kind);
  access.region = &warp.frame().parameters;
  access.offset.fill(static_cast<u32>(instruction.immediate));
  announce(access);
  Move(access);
}

template <class T>
void load_kernel_parameter(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  const std::byte* bytes = warp.launch().parameters().bytes + instruction.immediate;
  for (unsigned i = 0; i < instruction.outputs; ++i) {
    write_row<T>(warp, instruction, instruction.out[i], lanes,
                 [value = read<T>(bytes + i * sizeof(T))](unsigned) { return value; });
  }
}

/// Where the operand lies if it names a parameter, and stays inside it.
std::optional<Placement> named_parameter(Decoder& d, const Operand& address, std::size_t size) {
  const Placement* variable = d.placement(address);
  if (variable == nullptr || variable->area == Placement::locals || variable->area == Placement::shared) return {};
  if (address.number.bits > variable->extent.size || size > variable->extent.size - address.number.bits) return {};
  return Placement{variable->area, {variable->extent.offset + static_cast<u32>(address.number.bits), 0}};
}

std::span<const Operand> elements_of(Decoder& d, const Operand& operand) {
  const auto width = d.take_any({"v2", "v4"});
  if (!width) return {&operand, 1};
  if (operand.items.size() != 2U << *width) d.refuse("the wrong number of elements");
  return operand.items;
}

template <AccessKind Kind, Transfer Move>
Handler handler_for(bool named, bool wide) {
  if (named) return access_call_parameter<Kind, Move>;
  return wide ? vectorised<access_memory<u64, Kind, Move>>() : vectorised<access_memory<u32, Kind, Move>>();
}

/// Only a narrow load cares about the sign.
Type moved_as(Type type, bool loads) {
  if (loads && (type == Type::s8 || type == Type::s16)) return type;
  return static_cast<Type>(static_cast<unsigned>(Type::u8) + std::countr_zero(ptx::bytes_of(type)) % 4);
}

void decode_access(Decoder& d, bool loads) {
  const Type type = d.type();
  if (type == Type::pred) d.refuse();
  ptx::Space space = d.take_space();
  const Ordering ordering = d.take("cv") ? Ordering::is_volatile : take_ordering(d);
  d.ignore_cache_hints();
  const auto elements = elements_of(d, d.operand(loads ? 0 : 1));
  const Operand& place = d.operand(loads ? 1 : 0);
  const auto named = named_parameter(d, place, elements.size() * ptx::bytes_of(type));
  const bool of_kernel = named && named->area == Placement::kernel_parameters;
  if (of_kernel && !loads) d.refuse("a kernel's parameters cannot be written");
  const MemoryOperand address =
      named ? MemoryOperand{d.constant(0, Type::u32), false, named->extent.offset} : bind_address(d, place, space);

  std::vector<Slot> inputs{address.pointer};
  std::vector<Slot> outputs;
  for (const Operand& element : elements) {
    loads ? outputs.push_back(d.destination(element, type)) : inputs.push_back(d.source(element, type));
  }
  Handler handler = nullptr;
  if (loads) {
    with_type<u8, s8, u16, s16, u32, u64>(d, moved_as(type, true), [&]<class T>(T) {
      handler = of_kernel ? vectorised<load_kernel_parameter<T>>()
                          : handler_for<AccessKind::load, load<T>>(named.has_value(), address.wide);
    });
  } else {
    with_type<u8, u16, u32, u64>(d, moved_as(type, false), [&]<class T>(T) {
      handler = handler_for<AccessKind::store, store<T>>(named.has_value(), address.wide);
    });
  }
  describe_access(d.emit(handler, outputs, inputs), address, space, type, elements.size(), ordering);
}

void decode_grid_dependency(Decoder& d) {
  d.function().has_grid_dependency = true;
  if (!d.take("wait")) return decode_hint(d);
  d.emit([](Warp& warp, const Instruction&, LaneMask) { warp.launch().tell(&Observer::on_grid_wait, warp); });
}

/// A policy only goes to hints.
void create_policy(Decoder& d) {
  d.ignore_modifiers();
  emit_copy(d, d.destination(0, Type::b64), Type::b64, d.constant(0, Type::b64), Type::b64);
}

constexpr Opcode kLoadStoreOpcodes[] = {
    {"ld", [](Decoder& d) { decode_access(d, true); }},
    {"ldu", [](Decoder& d) { decode_access(d, true); }},
    {"st", [](Decoder& d) { d.take("async") ? decode_remote_write(d, false) : decode_access(d, false); }},
    {"prefetch", decode_hint},
    {"prefetchu", decode_hint},
    {"applypriority", decode_hint},
    {"discard", decode_hint},
    {"griddepcontrol", decode_grid_dependency},
    {"createpolicy", create_policy},
};

}  // namespace

void decode_hint(Decoder& decoder) {
  decoder.ignore_modifiers();
  decoder.emit([](Warp&, const Instruction&, LaneMask) {});
}

Handler access_handler(bool loads, unsigned element_bytes) {
  if (!loads)
    return element_bytes == 8 ? handler_for<AccessKind::store, store<u64>>(false, true)
                              : handler_for<AccessKind::store, store<u32>>(false, true);
  if (element_bytes == 1) return handler_for<AccessKind::load, load<u8>>(false, true);
  return element_bytes == 8 ? handler_for<AccessKind::load, load<u64>>(false, true)
                            : handler_for<AccessKind::load, load<u32>>(false, true);
}

std::span<const Opcode> load_store_opcodes() { return kLoadStoreOpcodes; }

}  // namespace cudalab::machine
