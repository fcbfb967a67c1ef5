#include "instructor/classroom/deliveries.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "protocol/json.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace cudalab::classroom {
namespace {

constexpr int deliveries_format = 1;

bool holds_the_same(const Delivery& first, const Delivery& second) {
  const Sifted one = first.upload.sifted(), other = second.upload.sifted();
  const auto same_file = [](const Candidate& left, const Candidate& right) {
    return left.place == right.place && read_file(left.copy) == read_file(right.copy);
  };
  return first.sender.late == second.sender.late && one.tasks == other.tasks && one.refusal == other.refusal &&
         one.unreadable == other.unreadable && std::ranges::equal(one.candidates, other.candidates, same_file) &&
         (!one.candidates.empty() || one.file_names == other.file_names);
}

void add_delivery(Deliveries& known, Delivery arrival) {
  auto last_from_there = known.end();
  bool known_from_elsewhere = false;
  for (auto earlier = known.begin(); earlier != known.end(); ++earlier) {
    if (earlier->platform != arrival.platform || earlier->sender.id != arrival.sender.id) continue;
    if (earlier->download == arrival.download) {
      last_from_there = earlier;
    } else if (holds_the_same(*earlier, arrival)) {
      known_from_elsewhere = true;
    }
  }
  if (last_from_there == known.end() ? known_from_elsewhere : holds_the_same(*last_from_there, arrival)) return;
  // A download that is read again for other tasks is no newer than it was.
  const bool is_reread =
      last_from_there != known.end() && last_from_there->upload.sifted().tasks != arrival.upload.sifted().tasks;
  arrival.is_addition = arrival.is_addition && !is_reread;
  known.insert(is_reread ? last_from_there + 1 : known.end(), std::move(arrival));
}

/// Returns the copy's name. Fingerprints can be made to collide, so the bytes decide.
std::string keep_copy(const fs::path& folder, const fs::path& file) {
  const std::string bytes = read_file(file);
  for (std::string name = fingerprint(bytes);; name += "+") {
    const std::optional<std::string> present = try_read_file(folder / name);
    if (!present) replace_file(folder / name, bytes);
    if (!present || present == bytes) return name;
  }
}

/// Names come from archives and may be any bytes, which JSON's strings cannot hold.
Json exact(const std::string& text) {
  return is_utf8(text) ? Json(text) : Json(std::vector<unsigned char>(text.begin(), text.end()));
}

std::string from_exact(const Json& json) {
  if (json.is_string()) return json;
  const auto bytes = json.get<std::vector<unsigned char>>();
  return {bytes.begin(), bytes.end()};
}

}  // namespace

void add_deliveries(Deliveries& known, const Deliveries& arrivals) {
  const bool adds = !known.empty();
  for (Delivery arrival : arrivals) {
    arrival.is_addition = adds;
    add_delivery(known, std::move(arrival));
  }
}

Deliveries load_deliveries(const fs::path& folder, const Assignment& assignment) {
  if (!fs::exists(folder / "index.json")) return {};
  const SetupError damaged(fmt::format(
      "{} is damaged. Grade the first download again with --replace, and then each later one", display_path(folder)));
  Deliveries deliveries;
  try {
    const Json index = parse_json(read_file(folder / "index.json"));
    if (index.at("format") != deliveries_format) throw SetupError(damaged);
    for (const Json& item : index.at("deliveries")) {
      Student sender{.id = from_exact(item.at("id")), .name = from_exact(item.at("name"))};
      read_key(item, "late", sender.late);
      Sifted sifted{.refusal = item.at("refusal"), .unreadable = item.at("unreadable")};
      item.at("tasks").get_to(sifted.tasks);
      item.at("file_names").get_to(sifted.file_names);
      for (const Json& file : item.at("files")) {
        sifted.candidates.push_back({steps_of(from_exact(file.at("place"))), folder / from_exact(file.at("copy"))});
        if (!fs::exists(sifted.candidates.back().copy)) throw SetupError(damaged);
      }
      deliveries.push_back(
          {from_exact(item.at("download")), item.at("platform").get<Origin>(), sender, {assignment, sifted}});
    }
  } catch (const Json::exception&) {
    throw SetupError(damaged);
  }
  return deliveries;
}

void save_deliveries(const fs::path& folder, const Deliveries& deliveries) {
  std::set<std::string> needed = {"index.json"};
  Json items = Json::array();
  for (const Delivery& delivery : deliveries) {
    const Sifted sifted = delivery.upload.sifted();
    Json files = Json::array();
    for (const Candidate& candidate : sifted.candidates) {
      const std::string& copy = *needed.insert(keep_copy(folder, candidate.copy)).first;
      files.push_back({{"place", exact(join(candidate.place, "/"))}, {"copy", copy}});
    }
    Json item = {
        {"download", exact(delivery.download)}, {"platform", delivery.platform}, {"id", exact(delivery.sender.id)},
        {"name", exact(delivery.sender.name)},  {"tasks", sifted.tasks},         {"files", files},
        {"file_names", sifted.file_names},      {"refusal", sifted.refusal},     {"unreadable", sifted.unreadable}};
    write_key(item, "late", delivery.sender.late);
    items.push_back(item);
  }
  replace_file(folder / "index.json", dump({{"format", deliveries_format}, {"deliveries", items}}) + "\n");
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    if (!needed.contains(entry.path().filename())) fs::remove(entry);
  }
}

}  // namespace cudalab::classroom
