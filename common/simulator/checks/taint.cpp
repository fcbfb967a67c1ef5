#include "simulator/checks/taint.hpp"

#include <cstring>

namespace cudalab::checks {
namespace {

using machine::EachLane;
using machine::LaneMask;
using machine::Slot;
using machine::Warp;

/// A register of any width, and its contents when this was made.
class SavedRegister {
 public:
  SavedRegister() = default;
  SavedRegister(const Warp& warp, Slot slot)
      : row_(warp.row<std::byte>(slot)), cell_bytes_(warp.frame().function->cell_bytes(slot)) {
    std::memcpy(saved_.data(), row_, size());
  }

  std::uint64_t get(unsigned lane) const {
    if (cell_bytes_ == 0) return *cells<LaneMask>() >> lane & 1;
    return cell_bytes_ == 8 ? cells<std::uint64_t>()[lane] : cells<std::uint32_t>()[lane];
  }

  void set_bits(unsigned lane, std::uint64_t bits, bool ones) const {
    const auto set = [&]<class T>(T& cell, std::uint64_t mask) {
      cell = static_cast<T>(ones ? cell | mask : cell & ~mask);
    };
    if (cell_bytes_ == 0) return set(*cells<LaneMask>(), machine::kLaneBit[lane]);
    cell_bytes_ == 8 ? set(cells<std::uint64_t>()[lane], bits) : set(cells<std::uint32_t>()[lane], bits);
  }

  void restore() const {
    if (row_ != nullptr) std::memcpy(row_, saved_.data(), size());
  }

 private:
  template <class T>
  T* cells() const {
    return reinterpret_cast<T*>(row_);
  }
  std::size_t size() const { return cell_bytes_ == 0 ? sizeof(LaneMask) : cell_bytes_ * machine::kWarpSize; }

  std::byte* row_ = nullptr;
  std::size_t cell_bytes_ = 0;
  machine::Row<std::uint64_t> saved_;
};

}  // namespace

const RowTaint& RegisterTaint::of(const Warp& warp, Slot slot) const {
  static constexpr RowTaint kClean;
  const auto known = slot >= machine::kConstantSlot ? rows_.end() : rows_.find(warp.row<std::byte>(slot));
  return known == rows_.end() ? kClean : known->second;
}

void RegisterTaint::assign(const std::byte* row, LaneMask lanes, const RowTaint& taint) {
  if ((taint.lanes & lanes) == 0) return clear(row, lanes);
  RowTaint& target = rows_[row];
  target.lanes &= ~lanes;
  for (const unsigned lane : EachLane{taint.lanes & lanes}) target.set(lane, taint.by_lane[lane]);
}

void RegisterTaint::clear(const std::byte* row, LaneMask lanes) {
  const auto known = rows_.find(row);
  if (known == rows_.end()) return;
  known->second.lanes &= ~lanes;
  if (known->second.lanes == 0) rows_.erase(known);
}

void RegisterTaint::forget(const machine::Frame& frame) {
  const std::byte* first = frame.registers.data();
  rows_.erase(rows_.lower_bound(first), rows_.lower_bound(first + frame.function->register_bytes));
}

Taint ByteTaint::load(const std::byte* from, unsigned size, std::uint32_t unwritten, const Origin& fresh,
                      std::uint32_t ignored) const {
  Taint taint{.origin = fresh};
  for (auto at = bytes_.lower_bound(from); at != bytes_.end() && at->first < from + size; ++at) {
    const auto i = static_cast<unsigned>(at->first - from);
    if (ignored >> i & 1) continue;
    unwritten &= ~(1U << i);
    if (!taint || at->second.role > taint.role) taint = {taint.bits, at->second.origin, at->second.role};
    taint.bits |= at->second.bits << 8 * i;
  }
  for (unsigned i = 0; i < size; ++i) taint.bits |= (unwritten >> i & 1) * (0xFFULL << 8 * i);
  if (taint.role != Taint::value) {
    taint.role = taint.bits == bits_of_bytes(size) ? Taint::whole_load : Taint::part_of_a_load;
  }
  return taint;
}

void ByteTaint::store(const std::byte* to, unsigned size, const Taint& taint) {
  forget(to, size);
  for (unsigned i = 0; i < size; ++i) {
    if (const std::uint64_t bits = taint.bits >> 8 * i & 0xFF) bytes_[to + i] = {bits, taint.origin, taint.role};
  }
}

void ByteTaint::copy(const std::byte* from, const std::byte* to, std::size_t size) {
  forget(to, size);
  for (auto at = bytes_.lower_bound(from); at != bytes_.end() && at->first < from + size; ++at) {
    bytes_[to + (at->first - from)] = at->second;
  }
}

void ByteTaint::forget(const std::byte* from, std::size_t size) {
  if (!empty()) bytes_.erase(bytes_.lower_bound(from), bytes_.lower_bound(from + size));
}

OutputBits affected_bits(Warp& warp, const machine::Instruction& instruction, LaneMask lanes,
                         const InputTaints& inputs) {
  std::array<SavedRegister, std::tuple_size_v<InputTaints>> in;
  std::array<SavedRegister, std::tuple_size_v<OutputBits>> out;
  for (unsigned i = 0; i < instruction.inputs; ++i) {
    if (inputs[i]->lanes & lanes) in[i] = {warp, instruction.in[i]};
  }
  for (unsigned i = 0; i < instruction.outputs; ++i) out[i] = {warp, instruction.out[i]};

  // One input at a time turns to ones, since two at once would cancel in an exclusive or.
  OutputBits affected{};
  OutputBits previous{};
  for (unsigned turned = 0; turned <= instruction.inputs; ++turned) {
    if (turned > 0 && (inputs[turned - 1]->lanes & lanes) == 0) continue;
    for (unsigned i = 0; i < instruction.inputs; ++i) {
      for (const unsigned lane : EachLane{inputs[i]->lanes & lanes}) {
        in[i].set_bits(lane, inputs[i]->by_lane[lane].bits, i < turned);
      }
    }
    instruction.run(warp, instruction, lanes);
    for (unsigned i = 0; i < instruction.outputs; ++i) {
      for (const unsigned lane : EachLane{lanes}) {
        const std::uint64_t now = out[i].get(lane);
        if (turned > 0) affected[i][lane] |= now ^ previous[i][lane];
        previous[i][lane] = now;
      }
    }
    for (const SavedRegister& saved : in) saved.restore();
    for (const SavedRegister& saved : out) saved.restore();
  }
  return affected;
}

}  // namespace cudalab::checks
