#include "simulator/runtime/host_variables.hpp"

#include <cxxabi.h>
#include <dlfcn.h>
#include <dwarf.h>
#include <elfutils/libdwfl.h>

#include <bit>
#include <cstdlib>
#include <span>
#include <utility>

namespace cudalab::runtime {
namespace {

using Slot = HostVariables::Slot;
using Local = HostVariables::Local;

std::span<const Dwarf_Op> expression_of(Dwarf_Die* entry, unsigned name) {
  Dwarf_Attribute attribute;
  Dwarf_Op* operations = nullptr;
  std::size_t count = 0;
  if (dwarf_getlocation(dwarf_attr(entry, name, &attribute), &operations, &count) != 0) return {};
  return {operations, count};
}

std::optional<Slot> slot_of(Dwarf_Die* entry, unsigned name) {
  const std::span<const Dwarf_Op> steps = expression_of(entry, name);
  const bool indirect = steps.size() == 2 && steps[1].atom == DW_OP_deref;
  if (steps.size() != (indirect ? 2U : 1U) || steps[0].atom != DW_OP_fbreg) return std::nullopt;
  return Slot{static_cast<std::int64_t>(steps[0].number), indirect};
}

std::uintptr_t evaluate(Slot slot, const StackFrame& frame) {
  const std::uintptr_t address = frame.top + slot.offset;
  return slot.indirect ? *std::bit_cast<const std::uintptr_t*>(address) : address;
}

/// Without typedefs and qualifiers.
std::optional<Dwarf_Die> type_of(Dwarf_Die* entry) {
  Dwarf_Attribute attribute;
  Dwarf_Die type;
  if (dwarf_formref_die(dwarf_attr_integrate(entry, DW_AT_type, &attribute), &type) == nullptr ||
      dwarf_peel_type(&type, &type) != 0)
    return std::nullopt;
  return type;
}

template <class Visit>
void for_children(Dwarf_Die* parent, Visit visit) {
  Dwarf_Die child;
  for (int end = dwarf_child(parent, &child); end == 0; end = dwarf_siblingof(&child, &child)) visit(&child);
}

/// 0 if it is not known. The lengths that only the running program knows are left out, and listed.
std::uint64_t size_of(std::optional<Dwarf_Die> type, std::vector<Slot>& last_indices) {
  Dwarf_Word size = 0;
  if (!type) return 0;
  if (dwarf_tag(&*type) != DW_TAG_array_type) return dwarf_aggregate_size(&*type, &size) == 0 ? size : 0;
  size = size_of(type_of(&*type), last_indices);
  for_children(&*type, [&](Dwarf_Die* range) {
    Dwarf_Attribute attribute;
    Dwarf_Word last = 0;
    if (const std::optional<Slot> slot = slot_of(range, DW_AT_upper_bound)) {
      last_indices.push_back(*slot);
    } else {
      size *= dwarf_formudata(dwarf_attr(range, DW_AT_upper_bound, &attribute), &last) == 0 ? last + 1 : 0;
    }
  });
  return size;
}

/// Where a function has got to.
struct Position {
  Dwarf_Addr pc;
  int line = 0;
  std::optional<Dwarf_Die> function{};
};

void add_locals(Dwarf_Die* scope, const Position& position, bool in_scope, std::vector<Local>& locals) {
  for_children(scope, [&](Dwarf_Die* entry) {
    const int tag = dwarf_tag(entry);
    if (tag == DW_TAG_lexical_block) add_locals(entry, position, dwarf_haspc(entry, position.pc) > 0, locals);
    if (tag != DW_TAG_variable && tag != DW_TAG_formal_parameter) return;
    const std::optional<Slot> place = slot_of(entry, DW_AT_location);
    std::optional<Dwarf_Die> type = type_of(entry);
    if (!place || !type || dwarf_diename(entry) == nullptr) return;
    Local local{{.name = dwarf_diename(entry), .declared = declaration_of(entry)}, *place};
    HostVariable& variable = local.variable;
    variable.size = size_of(type, local.last_indices);
    variable.live = in_scope && std::cmp_less_equal(variable.declared.line, position.line);
    if (std::vector<Slot> unused; dwarf_tag(&*type) == DW_TAG_pointer_type)
      variable.pointee_size = size_of(type_of(&*type), unused);
    if (variable.size > 0 && (variable.live || local.last_indices.empty())) locals.push_back(std::move(local));
  });
}

int take_if_running(Dwarf_Die* function, void* argument) {
  Position& position = *static_cast<Position*>(argument);
  if (dwarf_haspc(function, position.pc) <= 0) return DWARF_CB_OK;
  position.function = *function;
  return DWARF_CB_ABORT;
}

std::vector<Local> read_locals(Dwfl_Module* module, std::uintptr_t pc) {
  std::vector<Local> locals;
  Dwarf_Addr bias = 0;
  Dwarf_Die* unit = module == nullptr ? nullptr : dwfl_module_addrdie(module, pc, &bias);
  if (unit == nullptr) return locals;
  Position position{pc - bias};
  dwfl_lineinfo(dwfl_module_getsrc(module, pc), nullptr, &position.line, nullptr, nullptr, nullptr);
  dwarf_getfuncs(unit, take_if_running, &position, 0);
  if (!position.function) return locals;
  const std::span<const Dwarf_Op> base = expression_of(&*position.function, DW_AT_frame_base);
  if (base.size() == 1 && base[0].atom == DW_OP_call_frame_cfa) add_locals(&*position.function, position, true, locals);
  return locals;
}

/// `table` for the symbol of `main::table`.
std::string name_in_source(const char* symbol) {
  char* demangled =
      std::string_view(symbol).starts_with("_Z") ? abi::__cxa_demangle(symbol, nullptr, nullptr, nullptr) : nullptr;
  const std::string name = demangled != nullptr ? demangled : symbol;
  std::free(demangled);
  return name.substr(name.rfind(':') + 1);
}

}  // namespace

std::vector<HostVariable> HostVariables::locals_of(const StackFrame& frame) {
  std::vector<HostVariable> variables;
  if (frame.top == 0) return variables;
  const auto [known, is_new] = locals_.try_emplace(frame.pc);
  if (is_new) known->second = read_locals(sites_.module_at(frame.pc), frame.pc);
  for (const Local& local : known->second) {
    if (local.place.indirect && !local.variable.live) continue;
    HostVariable& variable = variables.emplace_back(local.variable);
    variable.start = evaluate(local.place, frame);
    for (const Slot last : local.last_indices) variable.size *= evaluate(last, frame) + 1;
  }
  return variables;
}

std::optional<HostVariable> HostVariables::holding(std::uintptr_t address) {
  if (std::optional<HostVariable> global = global_holding(address)) return global;
  std::optional<HostVariable> found;
  for (const StackFrame& frame : stack_frames()) {
    if (address < frame.bottom || address >= frame.top) continue;
    for (HostVariable& local : locals_of(frame)) {
      if (!local.live || address - local.start >= local.size) continue;
      // An optimiser lets variables share a place. The one that reaches furthest gives no false alarm.
      if (!found || local.start + local.size > found->start + found->size) found = std::move(local);
    }
  }
  return found;
}

std::optional<HostVariable> HostVariables::pointer_to(std::uintptr_t address) {
  for (const StackFrame& frame : stack_frames()) {
    for (HostVariable& local : locals_of(frame)) {
      if (local.live && local.pointee_size.value_or(0) > 0 && *std::bit_cast<std::uintptr_t*>(local.start) == address)
        return std::move(local);
    }
  }
  return std::nullopt;
}

std::optional<HostVariable> HostVariables::global_holding(std::uintptr_t address) {
  if (const auto after = globals_.upper_bound(address); after != globals_.begin()) {
    const HostVariable& known = std::prev(after)->second;
    if (address - known.start < known.size) return known;
  }
  Dl_info loaded;  // libdw knows only the pages that come from a file, and zeroed variables lie beyond them
  if (dladdr(std::bit_cast<void*>(address), &loaded) == 0) return std::nullopt;
  GElf_Off offset = 0;
  GElf_Sym symbol;
  const char* name = dwfl_module_addrinfo(sites_.module_at(reinterpret_cast<std::uintptr_t>(loaded.dli_fbase)), address,
                                          &offset, &symbol, nullptr, nullptr, nullptr);
  if (name == nullptr || GELF_ST_TYPE(symbol.st_info) != STT_OBJECT || offset >= symbol.st_size) return std::nullopt;
  return globals_[address - offset] = {name_in_source(name), address - offset, symbol.st_size};
}

}  // namespace cudalab::runtime
