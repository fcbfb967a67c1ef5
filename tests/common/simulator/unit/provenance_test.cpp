#include "simulator/checks/provenance.hpp"

#include <gtest/gtest.h>

#include <cstring>
#include <numeric>
#include <random>

#include "simulator/checks/examiner.hpp"

namespace cudalab {
namespace {

using Words = std::vector<std::uint32_t>;

/// A call with the host arrays `in` and `out`. Its kernel starts with %i holding the thread's index in the grid.
class TracedCall {
 public:
  TracedCall(const std::string& body, std::size_t size)
      : in(size), out(size), module_(R"(.version 8.0 .target sm_75 .address_size 64 .file 1 "a.cu"
.entry k(.param .u64 from, .param .u64 to) {
.reg .b64 %from, %to, %a; .reg .b32 %i, %x, %r<3>; .reg .pred %p;
.loc 1 7 0
ld.param.u64 %from, [from]; ld.param.u64 %to, [to];
mov.u32 %r0, %ctaid.x; mov.u32 %r1, %ntid.x; mov.u32 %r2, %tid.x; mad.lo.u32 %i, %r0, %r1, %r2;
)" + body + "\n}") {
    std::iota(in.rbegin(), in.rend(), 1);
    provenance_.label("in", bytes_of(in), 4 * size, nullptr);
    provenance_.label("out", bytes_of(out), 4 * size, nullptr);
    provenance_.begin();
  }

  void upload(Words& words, std::size_t first, std::size_t count) {
    std::memcpy(from_.prepare() + 4 * first, &words[first], 4 * count);
    examiner_.written().record_transfer(from_, 4 * first, 4 * count);
    provenance_.on_copy(&from_, from_.bytes + 4 * first, nullptr, bytes_of(words) + 4 * first, 4 * count);
  }

  void download(Words& words) {
    std::memcpy(words.data(), to_.prepare(), 4 * words.size());
    provenance_.on_copy(nullptr, bytes_of(words), &to_, to_.bytes, 4 * words.size());
  }

  void launch(unsigned blocks, unsigned threads) {
    const std::array parameters = {from_.base, to_.base};
    std::vector<Counts> by_site;
    examiner_.run({*program_.kernel("k"),
                   nullptr,
                   {{blocks}, {threads}},
                   std::as_bytes(std::span(parameters)),
                   {},
                   false,
                   nullptr,
                   &provenance_},
                  by_site);
  }

  /// Of `in`, then of `out`.
  std::vector<ArrayEvidence> finish() { return provenance_.finish().value_or(Evidence{}).arrays; }

  Words in, out;

 private:
  static const std::byte* bytes_of(const Words& words) { return std::as_bytes(std::span(words)).data(); }

  ptx::Module module_;
  machine::Memory memory_;
  machine::Program program_{module_, memory_, [](std::string_view) { return machine::FileRole::user; }};
  checks::Examiner examiner_{memory_, false};
  checks::Provenance provenance_;
  machine::Region& from_ = *memory_.allocate(machine::Region::device, 4 * in.size());
  machine::Region& to_ = *memory_.allocate(machine::Region::device, 4 * in.size());
};

const std::string triples_own_element = R"(
mad.wide.u32 %a, %i, 4, %from; ld.global.u32 %x, [%a]; mul.lo.u32 %x, %x, 3000;
mad.wide.u32 %a, %i, 4, %to; st.global.u32 [%a], %x;)";

TEST(Provenance, FollowsAnInputThroughAnyChunksAndStagingCopies) {
  for (unsigned seed = 0; seed < 40; ++seed) {
    std::mt19937 random(seed);
    const unsigned blocks = 1 + random() % 4, threads = 1 + random() % 70, used = blocks * threads;
    TracedCall call(triples_own_element, used + random() % 3);
    Words staged = call.in;
    for (std::size_t first = 0, count = 0; first < staged.size(); first += count) {
      count = 1 + random() % (staged.size() - first);
      call.upload(random() % 2 == 0 ? staged : call.in, first, count);
    }
    call.launch(blocks, threads);
    staged.resize(used);
    call.download(staged);
    std::ranges::copy(staged, call.out.begin());

    const std::vector<ArrayEvidence> arrays = call.finish();
    const ArrayEvidence &in = arrays.at(0), &out = arrays.at(1);
    EXPECT_EQ(in.on_device, in.words);
    EXPECT_EQ(in.reads.words, used);
    EXPECT_EQ(in.unused, in.words - used);
    EXPECT_EQ(in.first_unused, in.unused == 0 ? 0 : used);
    EXPECT_EQ(out.writes.words, used);
    EXPECT_EQ(out.writes.by_one_thread, 1);
    EXPECT_EQ(out.writes.by_several_blocks + out.from_host + out.uploaded, 0);
  }
}

TEST(Provenance, SeesThatEveryThreadRanTheWholeLoop) {
  TracedCall call(
      "mov.u32 %i, 0; again:" + triples_own_element + "add.u32 %i, %i, 1; setp.lt.u32 %p, %i, 50; @%p bra again;", 50);
  call.upload(call.in, 0, 50);
  call.launch(2, 40);
  call.download(call.out);
  const Sharing writes = call.finish().at(1).writes;
  EXPECT_EQ(writes.by_one_thread, 50);
  EXPECT_EQ(writes.by_several_blocks, 50);
  EXPECT_EQ(writes.accesses, 50 * 80);
  EXPECT_EQ(writes.line.line, 7);
}

TEST(Provenance, SeesThatTheHostSortedBeforeTheUpload) {
  TracedCall call(
      "mad.wide.u32 %a, %i, 4, %from; ld.global.u32 %x, [%a];"
      "mad.wide.u32 %a, %i, 4, %to; st.global.u32 [%a], %x;",
      32);
  Words sorted = call.in;
  std::ranges::sort(sorted);
  call.upload(sorted, 0, 32);
  call.launch(1, 32);
  call.download(call.out);
  const std::vector<ArrayEvidence> arrays = call.finish();
  EXPECT_TRUE(arrays.at(0).reordered_by_host);
  EXPECT_TRUE(arrays.at(1).uploaded);
}

TEST(Provenance, TellsAReorderedResultFromOneThatTheHostComputed) {
  for (const bool computes : {false, true}) {
    TracedCall call(triples_own_element, 32);
    call.upload(call.in, 0, 32);
    call.launch(1, 32);
    call.download(call.out);
    std::ranges::sort(call.out);
    for (std::uint32_t& word : call.out) word += computes;
    const ArrayEvidence out = call.finish().at(1);
    EXPECT_EQ(out.from_host, 32);
    EXPECT_EQ(out.host_values, computes ? 32 : 0);
  }
}

}  // namespace
}  // namespace cudalab
