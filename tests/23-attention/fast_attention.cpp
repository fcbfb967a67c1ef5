// The tiles are the student's choice, so the sizes go past any likely tile and any likely pipeline.

#include <cuda_fp16.h>

#include "attention.hpp"

namespace cudalab::attention_tests {
namespace {

/// Also rounds `values`, so that the reference has the same inputs.
Array<half> halves_of(std::vector<float>& values, Shape shape) {
  const std::vector<half> halves(values.begin(), values.end());
  values.assign(halves.begin(), halves.end());
  return input(Memory::device, halves, shape);
}

std::pair<Run, Array<half>> attend(Inputs& in, const Setup& setup) {
  const auto q = halves_of(in.q, in.shape()), k = halves_of(in.k, in.shape()), v = halves_of(in.v, in.shape());
  const auto out = output<half>(Memory::device, in.shape());
  return {call(setup, "fast_attention", q, k, v, out, in.heads, in.n), out};
}

/// Fails with the first part of the kernel that is wrong. Each input makes the later parts have no effect.
void fail_with_wrong_part(const Inputs& in, const Setup& setup) {
  const auto try_on = [&](Inputs simpler, std::string_view change, const char* kind, const char* explanation) {
    Setup changed = setup;
    if (!setup.about.empty() && !change.empty()) changed.about += ", ";
    changed.about += change;
    const Array<half> out = attend(simpler, changed).second;
    expect_near(out, attention(simpler), {.absolute = half_error}, {{kind, out, explanation}});
  };
  Inputs simpler = in;
  std::ranges::fill(simpler.v, 1);
  try_on(simpler, "with every element of v equal to 1", "wrong-total",
         "Every result should be 1, so the total is not the sum of the weights that were used. With mma, four lanes "
         "share a row: they need the same maximum, and you must add their totals at the end. Check also that the "
         "maximum has the same scale as the scores, and that the sums and the total get the same factor.");
  std::ranges::fill(simpler.q, 0);
  for (std::size_t i = 0; i < in.v.size(); ++i) simpler.v[i] = static_cast<float>(i % head_size) / head_size;
  try_on(simpler, "with q equal to 0, and every row of v the same", "wrong-columns",
         "Every row of the result should be that row of v, so columns were mixed up. Check the addresses that you "
         "give to load_transposed, which of its matrices go to each mma, and the columns in which you store the sums.");
  simpler.v = in.v;
  try_on(simpler, "with q equal to 0", "wrong-keys",
         "All scores are 0, so row i should be the mean of the rows 0 to i of v. Check that every key after a query is "
         "masked or skipped, in every tile and every warp. Then check which rows of v each tile loads.");
  try_on(in, "", "wrong-scores",
         "The result is right if q is 0, so look at the first product. Check how q and k are loaded, and that each "
         "weight goes to the place of its key in the second product.");
}

Run attends_fast(Inputs in, const Setup& setup = {}) {
  const auto [run, out] = attend(in, setup);
  expect(out.size() == 0 || out.buffer()->bytes != out.buffer()->before, "never-written",
         "`device_out` was never written", "Launch a kernel that stores every element of it.");

  const std::vector<float> got(out.data(), out.data() + out.size());
  if (in.heads * in.n > 4096) {
    expect_some_rows(got, in, half_error);
  } else if (const std::vector<double> expected = attention(in); !matches(out, expected, {.absolute = half_error})) {
    fail_with_known_cause(got, expected, in, causal_mistakes(), half_error);
    if (in.kind == Scores::ordinary) fail_with_wrong_part(in, setup);
    expect_near(out, expected, {.absolute = half_error});
  }
  expect_computed_on_device(run, {.bytes_read = in.v.size() * sizeof(half)});
  return run;
}

ORDINARY(FastAttention, WholeTilesWithoutALibrary) { expect_no_library(attends_fast(inputs(1, 256))); }
ORDINARY(FastAttention, SeveralHeads) { attends_fast(inputs(3, 128)); }

EDGE(FastAttention, AnyLength) {
  for (const int n : {1, 17, 65, 193}) attends_fast(inputs(2, n));
}

EDGE(FastAttention, LargeAndSmallScores) {
  for (const Scores kind : extreme_scores) {
    attends_fast(inputs(1, kind == Scores::large || kind == Scores::small ? 70 : 260, kind), setup_for(kind));
  }
}

EDGE(FastAttention, NeighbouringRowsWhoseScoresRiseAndFall) {
  Inputs in = inputs(1, 260, Scores::rising);
  for (int query = 1; query < in.n; query += 2) in.q[in.at(0, query)] *= -1;
  attends_fast(in, {.about = "scores that rise from key to key for even queries, and fall for odd ones"});
}

EDGE(FastAttention, NothingToDo) {
  attends_fast(inputs(0, 3));
  attends_fast(inputs(2, 0));
}

EDGE(FastAttention, MoreWorkThanBlocksThatFit) {
  const Setup two_sms = {.about = "a GPU with two SMs", .devices = {{{.profile = "h100", .slice = 2}}}};
  attends_fast(inputs(19, 9), two_sms);
  attends_fast(inputs(1, 650), two_sms);
}

LARGE(FastAttention, TheLimits) {
  attends_fast(inputs(37, 1001));
  attends_fast(inputs(1, 100'000));
  attends_fast(inputs(4096, 20));
}

}  // namespace
}  // namespace cudalab::attention_tests
