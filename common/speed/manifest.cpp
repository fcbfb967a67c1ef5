#include "speed/manifest.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <climits>

#include "course/yaml.hpp"
#include "protocol/card.hpp"
#include "support/text.hpp"

namespace cudalab::speed {
namespace {

constexpr int manifest_format = 1;
constexpr std::string_view experiment_suffix = ".experiment.yaml";

fs::path timing_folder(const fs::path& root, const std::string& lab) { return root / "tests" / lab / "timing"; }

std::vector<Tier> read_tiers(const course::YamlValue& list) {
  std::vector<Tier> tiers;
  for (const course::YamlValue& item : list.items()) {
    item.allow_keys({"percent", "points"});
    const Tier tier{item["percent"].integer(1, 100'000), item["points"].integer(1, 1000)};
    if (!tiers.empty() && (tier.percent <= tiers.back().percent || tier.points <= tiers.back().points)) {
      item.refuse("each tier must ask for more speed, and give more points, than the one before");
    }
    tiers.push_back(tier);
  }
  return tiers;
}

std::vector<Recording> read_recordings(const course::YamlValue& list) {
  const auto milliseconds = [](const course::YamlValue& value) { return value.integer(1, INT_MAX) / 1000.0; };
  std::vector<Recording> recordings;
  for (const course::YamlValue& item : list.items()) {
    item.allow_keys({"card", "peer_us", "rungs"});
    Recording& recording = recordings.emplace_back(Recording{item["card"].text(), milliseconds(item["peer_us"]), {}});
    if (std::ranges::count(card_names(), recording.card) == 0)
      item["card"].refuse("a card is one of " + join(card_names(), ", "));
    for (const course::YamlValue& rung : item["rungs"].items()) {
      rung.allow_keys({"name", "us", "predicted_us"});
      recording.rungs.push_back({rung["name"].text(), milliseconds(rung["us"]), milliseconds(rung["predicted_us"])});
    }
  }
  return recordings;
}

bool is_logarithmic(const course::YamlValue& scale) {
  const std::string name = scale.text_or("log");
  if (name != "log" && name != "linear") scale.refuse("a scale is log or linear");
  return name == "log";
}

Experiment read_experiment(const fs::path& folder, const std::string& lab, const std::string& name) {
  const course::YamlValue manifest =
      course::YamlValue::read(folder / (name + std::string(experiment_suffix)), manifest_format);
  manifest.allow_keys(
      {"format", "title", "about", "x", "x_scale", "y_scale", "tasks", "variants", "libraries", "flags"});
  Experiment experiment{.lab = lab,
                        .name = name,
                        .captions = {manifest["title"].text(), manifest["about"].text_or(""), manifest["x"].text(),
                                     is_logarithmic(manifest["x_scale"]), is_logarithmic(manifest["y_scale"])},
                        .program = folder / (name + ".cu"),
                        .tasks = manifest["tasks"].texts(),
                        .libraries = manifest["libraries"].texts(),
                        .flags = manifest["flags"].texts()};
  if (!fs::exists(experiment.program)) experiment.program.replace_extension(".cpp");
  if (!fs::exists(experiment.program)) manifest.refuse(fmt::format("there is no {0}.cu or {0}.cpp beside it", name));
  for (const course::YamlValue& item : manifest["variants"].items()) {
    item.allow_keys({"name", "task", "replace", "with"});
    experiment.variants.push_back(
        {item["name"].text(), item["task"].text(), item["replace"].text(), item["with"].text()});
  }
  return experiment;
}

/// Long numbers near a power of two read better as such.
std::string as_power(long long size) {
  const int exponent = static_cast<int>(std::bit_width(static_cast<std::uint64_t>(size + size / 2))) - 1;
  const long long rest = size - (1LL << exponent);
  if (size < 100'000 || std::abs(rest) > 99) return std::to_string(size);
  return fmt::format("2^{}", exponent) + (rest == 0 ? "" : fmt::format(" {} {}", rest < 0 ? '-' : '+', std::abs(rest)));
}

std::vector<SweepPoint> read_sweep(const course::YamlValue& list, const std::string& usual_shape) {
  std::vector<SweepPoint> points;
  for (const course::YamlValue& item : list.items()) {
    item.allow_keys({"size", "case", "shape"});
    const int size = item["size"].integer(1, INT_MAX);
    const std::string kind = item["case"].text_or("");
    const std::string shape = item["shape"].text_or(usual_shape);
    const std::string suffix = item["shape"] || kind.empty() ? "" : ", " + kind;
    points.push_back({size, kind, replace_all(shape, "N", as_power(size)) + suffix});
  }
  return points;
}

Slice read_slice(const course::YamlValue& value) {
  if (value["part"]) {
    value.allow_keys({"part", "rounds"});
    const int rounds = value["rounds"] ? value["rounds"].integer(1, INT_MAX) : 1;
    return {.part = value["part"].integer(1, rounds > 1 ? 1 : 1000), .rounds = rounds};
  }
  value.allow_keys({"sms", "memory_of", "part"});
  const int sms = value["sms"].integer(1, 8);
  return {sms, value["memory_of"].integer(sms, 32)};
}

}  // namespace

std::string Challenge::describe(long long at) const { return replace_all(shape, "N", as_power(at)); }

bool Experiment::uses(const std::string& task) const {
  return std::ranges::count(tasks, task) + std::ranges::count(variants, task, &Variant::task) > 0;
}

std::optional<Challenge> read_challenge(const fs::path& root, const course::Task& task) {
  const fs::path folder = timing_folder(root, task.lab);
  if (!fs::exists(folder / (task.name + ".yaml"))) return std::nullopt;
  const course::YamlValue manifest = course::YamlValue::read(folder / (task.name + ".yaml"), manifest_format);
  manifest.allow_keys({"format", "peer", "peer_libraries", "size", "awkward", "counted", "predicted", "recorded",
                       "runs", "shape", "unit", "per", "tiers", "sweep", "slice"});
  const int counted = manifest["counted"].integer(1, INT_MAX / 2);
  return Challenge{
      .task = task,
      .program = folder / (task.name + ".cu"),
      .peer_file = folder / (task.name + ".peer.cu"),
      .peer = manifest["peer"].text(),
      .peer_libraries = manifest["peer_libraries"].texts(),
      .size = manifest["size"].integer(64, INT_MAX),
      .awkward = manifest["awkward"].integer(-31, 31),
      .counted = counted,
      .predicted = manifest["predicted"] ? manifest["predicted"].integer(counted + 1, INT_MAX) : 2 * counted,
      .runs = manifest["runs"] ? manifest["runs"].integer(3, 2000) : 31,
      .shape = manifest["shape"].text(),
      .unit = manifest["unit"].text(),
      .per = manifest["per"] ? manifest["per"].integer(1, INT_MAX) : Challenge{}.per,
      .tiers = read_tiers(manifest["tiers"]),
      .recordings = read_recordings(manifest["recorded"]),
      .sweep = read_sweep(manifest["sweep"], manifest["shape"].text()),
      .slice = manifest["slice"] ? read_slice(manifest["slice"]) : Slice{}};
}

std::vector<Experiment> read_experiments(const fs::path& root, const std::string& lab) {
  const fs::path folder = timing_folder(root, lab);
  std::vector<Experiment> experiments;
  std::error_code no_folder;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, no_folder)) {
    const std::string file = entry.path().filename();
    if (!file.ends_with(experiment_suffix) || file.starts_with('.')) continue;
    experiments.push_back(read_experiment(folder, lab, file.substr(0, file.size() - experiment_suffix.size())));
  }
  std::ranges::sort(experiments, {}, &Experiment::name);
  return experiments;
}

}  // namespace cudalab::speed
