// What Provenance has followed, summed up for each array.

#include <algorithm>
#include <cstring>
#include <unordered_map>

#include "simulator/checks/provenance.hpp"

namespace cudalab::checks {
namespace {

std::vector<std::uint32_t> values_of(std::string_view bytes) {
  std::vector<std::uint32_t> values((bytes.size() + sizeof(std::uint32_t) - 1) / sizeof(std::uint32_t));
  bytes.copy(reinterpret_cast<char*>(values.data()), bytes.size());
  return values;
}

std::vector<std::uint32_t> sorted_values_of(std::string_view bytes) {
  std::vector<std::uint32_t> values = values_of(bytes);
  std::ranges::sort(values);
  return values;
}

}  // namespace

Sharing Provenance::summarise(const std::vector<Use>& uses) const {
  Sharing sharing;
  std::unordered_map<std::uint32_t, std::uint64_t> by_thread;
  const Use* busiest = nullptr;
  for (const Use& use : uses) {
    if (use.count == 0) continue;
    ++sharing.words;
    sharing.accesses += use.count;
    sharing.by_several_blocks += use.several_blocks;
    sharing.by_library += use.library;
    if (++by_thread[use.thread] <= sharing.by_one_thread) continue;
    ++sharing.by_one_thread;
    busiest = &use;
  }
  if (busiest != nullptr) sharing.line = lines_[busiest->line];
  return sharing;
}

/// Where each word that the array holds now came from.
std::vector<Provenance::Word> Provenance::final_words(Array& array) {
  if (array.region != nullptr) {
    const std::span<Word> words = words_at(*array.region, array.bytes, array.size);
    return {words.begin(), words.end()};
  }
  const std::string_view now(reinterpret_cast<const char*>(array.bytes), array.size);
  if (now == array.received.bytes) return array.received.words;
  const std::vector<std::uint32_t> values = values_of(now), received = values_of(array.received.bytes);
  std::vector<Word> words = recognise(now);
  for (std::size_t word = 0; word < words.size(); ++word) {
    if (words[word].source == Word::host && values[word] == received[word]) words[word] = array.received.words[word];
  }
  if (std::ranges::count(words, Word::host, &Word::source) == 0) return words;

  // The host may have left out padding, and kept the order.
  std::vector<Word> in_order;
  for (const Contents& download : downloads_) {
    const std::vector<std::uint32_t> downloaded = values_of(download.bytes);
    for (std::size_t word = 0; word < downloaded.size() && in_order.size() < values.size(); ++word) {
      if (downloaded[word] == values[in_order.size()]) in_order.push_back(download.words[word]);
    }
  }
  return in_order.size() == values.size() ? in_order : words;
}

void Provenance::describe_result(Array& array, ArrayEvidence& evidence) {
  const std::string_view now(reinterpret_cast<const char*>(array.bytes), array.size);
  if (now == array.given.bytes || now.empty()) return;
  const std::vector<std::uint32_t> values = values_of(now), given = values_of(array.given.bytes);
  const std::vector<Word> words = final_words(array);
  std::vector<Use> stores;
  std::vector<std::uint32_t> unexplained;
  for (std::size_t word = 0; word < words.size(); ++word) {
    stores.push_back(words[word].store);
    if (words[word].source >= Word::first_input) inputs_[words[word].source - Word::first_input].in_result = true;
    if (words[word].source == Word::host && values[word] != given[word]) unexplained.push_back(values[word]);
  }
  evidence.writes = summarise(stores);
  evidence.from_host = unexplained.size();
  std::ranges::sort(unexplained);
  std::vector<bool> downloaded(unexplained.size());
  for (const Contents& download : downloads_) {
    const std::vector<std::uint32_t> got = unexplained.empty() ? unexplained : values_of(download.bytes);
    for (std::size_t word = 0; word < got.size(); ++word) {
      const auto [low, high] = std::ranges::equal_range(unexplained, got[word]);
      if (download.words[word].source == Word::host || low == high || downloaded[low - unexplained.begin()]) continue;
      std::fill_n(downloaded.begin() + (low - unexplained.begin()), high - low, true);
    }
  }
  evidence.host_values = std::ranges::count(downloaded, false);
  // The host may well upload zeros to begin with, and zeros may be the result.
  const bool varies = std::ranges::count(values, values[0]) < std::ssize(values);
  evidence.uploaded = varies && std::ranges::any_of(host_made_, [&](const std::string& upload) {
                        return memmem(upload.data(), upload.size(), now.data(), now.size()) != nullptr;
                      });
}

void Provenance::describe_input(const Array& array, ArrayEvidence& evidence) const {
  std::vector<Use> loads;
  for (const Word& word : array.given.words) {
    const Input& input = inputs_[word.source - Word::first_input];
    evidence.on_device += input.on_device;
    if (input.load.count == 0 && !input.in_result && evidence.unused++ == 0) evidence.first_unused = loads.size();
    loads.push_back(input.load);
  }
  evidence.reads = summarise(loads);
  if (evidence.reads.words > 0 || host_made_.empty()) return;
  const std::vector<std::uint32_t> given = sorted_values_of(array.given.bytes);
  evidence.reordered_by_host = std::ranges::any_of(host_made_, [&](const std::string& upload) {
    return upload.size() >= array.size && std::ranges::includes(sorted_values_of(upload), given);
  });
}

Evidence Provenance::summarise() {
  for (auto& [region, shadow] : shadows_) {
    if (shadow.known.empty()) continue;
    // What the host wrote last of all was no upload.
    const std::size_t uploads = host_made_.size();
    catch_up_with_host(*region);
    host_made_.resize(uploads);
    shadow.words.resize(values_of(shadow.known).size());
    downloads_.push_back({shadow.known, shadow.words});
  }
  Evidence evidence{{}, library_computed_};
  for (Array& array : arrays_) {
    describe_result(array, evidence.arrays.emplace_back(ArrayEvidence{array.name, array.given.words.size()}));
  }
  for (std::size_t index = 0; index < arrays_.size(); ++index) describe_input(arrays_[index], evidence.arrays[index]);
  return evidence;
}

}  // namespace cudalab::checks
