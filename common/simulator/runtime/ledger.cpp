#include "simulator/runtime/ledger.hpp"

#include <algorithm>
#include <set>

namespace cudalab::runtime {
namespace {

using checks::Finding;

constexpr std::size_t kMostFindings = 100;
constexpr std::size_t kMostNotes = 20;

std::set<std::pair<std::string, std::uint32_t>> lines_of(const Finding& finding) {
  std::set<std::pair<std::string, std::uint32_t>> lines;
  // Any further locations only say where memory came from.
  const bool is_pair = finding.kind == kind::race || finding.kind == kind::missing_sync;
  for (std::size_t i = 0; i < std::min<std::size_t>(finding.locations.size(), is_pair ? 2 : 1); ++i) {
    lines.emplace(finding.locations[i].file, finding.locations[i].line);
  }
  return lines;
}

bool is_consequence(const Finding& finding, const Finding& earlier) {
  if (finding.kind == earlier.kind) return false;
  // A failed or mistimed copy or launch leaves memory unwritten; after an error, programs exit without tidying up.
  if (finding.kind == kind::uninitialized_read || finding.wild) return earlier.kind != kind::leak;
  return finding.kind == kind::leak && (earlier.fatal || !earlier.error.empty());
}

}  // namespace

void Ledger::add(Finding finding, HostSites& sites) {
  for (Location& location : finding.locations) {
    if (!location.file.empty()) continue;
    const HostLine& line = sites.line(location.host_site);
    location.file = line.file;
    location.line = line.line;
  }
  std::erase_if(finding.locations, [](const Location& location) { return location.file.empty(); });
  for (Finding& earlier : findings) {
    if (earlier.kind == finding.kind && lines_of(earlier) == lines_of(finding)) {
      earlier.count += finding.count;
      earlier.fatal |= finding.fatal;
      return;
    }
    if (earlier.confirmed && is_consequence(finding, earlier)) {
      earlier.fatal |= finding.fatal;
      return;
    }
  }
  if (findings.size() < kMostFindings) findings.push_back(std::move(finding));
}

void Ledger::add(Operation operation, machine::HostSite site) {
  if (operation.direction == "host-to-device") totals.bytes_to_device += operation.bytes;
  if (operation.direction == "device-to-host") totals.bytes_to_host += operation.bytes;
  if (operation.direction == "device-to-device") totals.bytes_on_device += operation.bytes;
  if (operations.size() < kMostEntries) operations.emplace_back(std::move(operation), site);
}

Allocation* Ledger::allocation(const machine::Region& region) {
  constexpr const char* kKinds[] = {"device", "managed", "pinned", "symbol", "heap", "constant"};
  if (allocations.size() == kMostEntries && !allocations.contains(region.id)) return nullptr;
  const Allocation fresh{.id = region.id, .kind = kKinds[region.kind], .name = region.name, .bytes = region.size};
  return &allocations.try_emplace(region.id, fresh, region.allocated_at).first->second.first;
}

KernelRecord& Ledger::kernel(const machine::Kernel& kernel) {
  const auto known = std::ranges::find(kernels, &kernel, &KernelRecord::kernel);
  return known != kernels.end() ? *known : kernels.emplace_back(KernelRecord{&kernel});
}

void Ledger::note(Note note) {
  const auto same = [&](const Note& other) { return other.site == note.site && other.text == note.text; };
  if (notes.size() < kMostNotes && std::ranges::none_of(notes, same)) notes.push_back(std::move(note));
}

bool Ledger::has_note(machine::HostSite site) const {
  return notes.size() == kMostNotes || std::ranges::count(notes, site, &Note::site) > 0;
}

}  // namespace cudalab::runtime
