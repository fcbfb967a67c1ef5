#include <cfloat>
#include <span>

#include "grader/harness/challenge.hpp"
#include "rows.hpp"

namespace cudalab {
namespace {

const Cause overflow{
    "exp-overflows",
    "expf(x) is infinite for x above 88.7, and infinity / infinity is NaN. Subtract the largest value of the whole "
    "row before you call expf. That does not change the softmax."};
const Cause underflow{
    "exp-underflows",
    "All values of this row are far below 0. If the maximum starts at 0 or at FLT_MIN, which is positive, it stays "
    "there, and every exponential becomes 0. Start it at -FLT_MAX."};
const Cause masked_values{
    "masked-values",
    "Some values of this row are -INFINITY. If a thread's maximum is -INFINITY too, then x - maximum is NaN. Start "
    "the maximum at -FLT_MAX, which is finite."};
const Cause masked_row{
    "masked-row",
    "Every value of this row is -INFINITY. Two steps can then give NaN: -INFINITY - (-INFINITY), and a division by "
    "the sum, which is 0. Start the maximum at -FLT_MAX, and store zeros if the sum is 0."};
const Cause thread_maximum{
    "thread-maximum",
    "Check the maximum that each thread subtracts. It must start at -FLT_MAX: in a short row some threads have no "
    "score, and -INFINITY - (-INFINITY) is NaN. It must also include all the thread's scores, with any single float "
    "from the start or the end of the row."};

std::vector<double> softmax_of(const Matrix& scores) {
  std::vector<double> result(scores.size());
  for (std::size_t start = 0; start < result.size(); start += scores.columns) {
    const std::span row(&scores.values[start], scores.columns);
    const double maximum = std::ranges::max(row);
    if (std::isinf(maximum)) continue;
    double sum = 0;
    for (std::size_t i = 0; i < row.size(); ++i) sum += result[start + i] = std::exp(row[i] - maximum);
    for (std::size_t i = 0; i < row.size(); ++i) result[start + i] /= sum;
  }
  return result;
}

/// The tests that all four softmax tasks have. An earlier test rules out the other causes of a later one's failure.
class Softmax {
 public:
  /// `wrong_sum` is the advice for a row that is wrong only by a factor.
  Softmax(const char* function, const char* wrong_sum) : function_(function), wrong_sum_(wrong_sum) {}

  Run of(const Matrix& scores, const std::string& about = "", const std::optional<Cause>& cause = {}) const {
    const auto out = output<float>(device, scores.shape());
    Run run = call({.about = about}, function_, scores.on_device(), out, scores.rows, scores.columns);
    const std::vector<double> expected = softmax_of(scores);
    if (cause) expect_finite(out, expected, *cause);
    for (int row = 0; row < scores.rows; ++row) explain_row(out, expected, row, cause);
    const std::vector<double> all_equal(scores.size(), 1.0 / scores.columns);
    expect_near(
        out, expected, {.absolute = 1e-30, .relative = 1e-4},
        {{"own-maximum", all_equal,
          "All results of a row are equal. This happens if each thread has one element and subtracts its own "
          "maximum, so that every exponential is 1. Use the maximum of the whole row, which block_max returns."}});
    expect_computed_on_device(run);
    return run;
  }

  void of_large_values() const {
    of({2, 4, 1000, 1005}, "values near 1000", overflow);
    Matrix peaks(4, 1100, -5, 5);
    for (int row = 0; row < 3; ++row) peaks.at(row, 99 + 500 * row) = 2000;
    peaks.at(3, 0) = -FLT_MAX;
    peaks.at(3, 700) = FLT_MAX;
    of(peaks, "one value of each row is far above the others", overflow);
    of_low_values(3, 37);
  }

  void of_low_values(int rows, int columns) const {
    Matrix low(rows, columns, -1005, -1000);
    low.fill_row(rows - 1, -FLT_MAX);
    of(low, "all values are -1000 or less", underflow);
  }

  void of_masked_values(int columns) const {
    Matrix scores(3, columns, -5, 5);
    for (int column = 0; column < columns; ++column) {
      if (column > 2) scores.at(0, column) = -INFINITY;
      if (column < columns - 2) scores.at(1, column) = -INFINITY;
      if (column % 2 == 0) scores.at(2, column) = -INFINITY;
    }
    of(scores, "some values are -INFINITY", masked_values);
    scores.fill_row(1, -INFINITY);
    of(scores, "row 1 is all -INFINITY", masked_row);
  }

  void of_the_largest_shapes() const {
    of({200'003, 5, -5, 5});
    of({3, 1 << 20, 990, 1000}, "values near 1000", overflow);
  }

 private:
  void explain_row(const Array<float>& out, const std::vector<double>& expected, std::size_t row,
                   const std::optional<Cause>& cause) const {
    const std::size_t columns = out.buffer()->shape.columns, start = row * columns;
    const bool was_begun = was_written(out, start);
    double sum = 0, expected_sum = 0;
    for (std::size_t i = start; i < start + columns; ++i) {
      if (was_begun && !was_written(out, i)) {
        fail({.kind = "row-unfinished",
              .message = fmt::format("row {} was written only in part: column {} is missing", row, i - start),
              .explanation = "A row can have any length. It can be longer than the block, and longer than any array "
                             "of a fixed size. Check that your threads reach every column."});
      }
      sum += out[i];
      expected_sum += expected[i];
    }
    if (std::abs(sum - expected_sum) <= 1e-4) return;
    const std::string message =
        fmt::format("row {} adds up to {:.6g}, but should add up to {:.6g}", row, sum, expected_sum);
    if (cause && (sum == 0 || expected_sum == 0) && was_begun) {
      fail({.kind = cause->kind, .message = message, .explanation = cause->explanation});
    }
    bool in_proportion = sum > 0 && std::isfinite(sum);
    for (std::size_t i = start; i < start + columns; ++i) {
      in_proportion = in_proportion && std::abs(out[i] / sum - expected[i]) <= 1e-4 * expected[i] + 1e-30;
    }
    expect(!in_proportion, "wrong-sum", message,
           fmt::format("Its values are in the right proportions, so they were divided by a wrong sum. {}", wrong_sum_));

    // A thread's own maximum is at most the row's, so its results are too large, unless it holds the largest score.
    const auto first = expected.begin() + start;
    const std::size_t largest = std::max_element(first, first + columns) - expected.begin();
    bool not_rescaled = std::abs(out[largest] - expected[largest]) <= 1e-4 * expected[largest];
    for (std::size_t i = start; i < start + columns; ++i) {
      not_rescaled = not_rescaled && out[i] >= (1 - 1e-4) * expected[i] && out[i] <= (1 + 1e-4) * expected[largest];
    }
    expect(!not_rescaled, "results-not-rescaled", message,
           "The result for the largest score is right, but others are too large. If a thread subtracts its own "
           "maximum, it must multiply its exponentials by exp(own_maximum - row_maximum) / row_sum.");
  }

  const char* function_;
  const char* wrong_sum_;
};

constexpr const char* sum_all = "The sum must have one term for each element of the row, from all the row's threads.";
constexpr const char* rescale =
    "Each element must be in the sum once. Whenever a maximum is replaced by a larger one, also when the threads' "
    "results are combined, multiply its sum by expf(old_maximum - new_maximum).";

const Softmax safe("safe_softmax", sum_all);

ORDINARY(SafeSoftmax, SmallValues) {
  safe.of({2, 4, -2, 2});
  safe.of({3, 256, -5, 5});
  safe.of({3, 2048, -5, 5});
}
EDGE(SafeSoftmax, AnyShape) {
  safe.of({5, 1});
  safe.of({3, 1031, -5, 5});
  safe.of({0, 4});
}
EDGE(SafeSoftmax, LargeValues) { safe.of_large_values(); }
EDGE(SafeSoftmax, MaskedValues) { safe.of_masked_values(300); }
TECHNIQUE(SafeSoftmax, ThreadsShareEachRow) {
  const Matrix scores(33, 1024);
  expect_rows_shared(safe.of(scores), scores, 4, share_the_sums);
}
LARGE(SafeSoftmax, ManyRowsAndLongRows) { safe.of_the_largest_shapes(); }

const Softmax online("online_softmax", rescale);

ORDINARY(OnlineSoftmax, SmallValues) {
  online.of({2, 4, -2, 2});
  online.of({3, 256, -5, 5});
}
ORDINARY(OnlineSoftmax, TheMaximumKeepsChanging) {
  Matrix scores(2, 4096, -5, 5);
  std::sort(&scores.at(0, 0), &scores.at(1, 0));
  online.of(scores, "row 0 is in increasing order");
}
EDGE(OnlineSoftmax, AnyShape) {
  online.of({5, 1});
  online.of({3, 1031, -5, 5});
  online.of({0, 4});
}
EDGE(OnlineSoftmax, LargeValues) { online.of_large_values(); }
EDGE(OnlineSoftmax, MaskedValues) { online.of_masked_values(1100); }
TECHNIQUE(OnlineSoftmax, TwoLoadsForEachElement) {
  const char* advice =
      "Each element may be loaded only twice. Find the maximum and the sum in the same loop, and store the results in "
      "a second loop.";
  for (const Matrix& scores : {Matrix(33, 512), Matrix(1, 20'480)}) {
    const Run run = online.of(scores);
    expect_rows_shared(run, scores, 2, advice);
    expect_at_most(run, &Counts::global_store_bytes, scores.size() * sizeof(float),
                   "Store only the final results. Computing an exponential again costs less than storing it.");
  }
}
LARGE(OnlineSoftmax, ManyRowsAndLongRows) { online.of_the_largest_shapes(); }

const Softmax fast("fast_softmax",
                   "Each element must be in the sum once, and a place past the end of the row must add 0. Sums with "
                   "different maxima must be rescaled before they are added.");

ORDINARY(FastSoftmax, WholeVectors) {
  fast.of({2, 8, -2, 2}, "", thread_maximum);
  expect_no_library(fast.of({3, 4096, -5, 5}));
}
// A fast answer chooses its kernel by the length of a row. With an odd length, four rows have all four alignments.
EDGE(FastSoftmax, ShortRows) {
  for (const int columns : {1, 3}) fast.of({19, columns, -5, 5}, "", thread_maximum);
  for (const int columns : {35, 69, 133, 512, 1021}) fast.of({19, columns, -5, 5});
  fast.of({0, 4});
}
EDGE(FastSoftmax, LargeValues) { fast.of_large_values(); }
EDGE(FastSoftmax, LongRows) {
  for (const int columns : {1029, 2053, 4097, 4101, 8197}) fast.of({4, columns, -5, 5});
  fast.of({2, 16'389, -5, 5});
  fast.of({2, 32'773, -5, 5});
  fast.of({1, 70'001, 995, 1005}, "values near 1000", overflow);
}
// The kernels for short, medium and long rows can each have these mistakes.
EDGE(FastSoftmax, LowValues) {
  for (const int columns : {4095, 32'773}) fast.of_low_values(2, columns);
}
EDGE(FastSoftmax, MaskedValues) {
  for (const int columns : {35, 4095, 32'773}) fast.of_masked_values(columns);
}
LARGE(FastSoftmax, ManyRowsAndLongRows) {
  fast.of_the_largest_shapes();
  fast.of({2000, 4096, 990, 1000}, "values near 1000", overflow);
  fast.of({40, 50'257, -5, 5});
  fast.of_masked_values(50'257);
  fast.of_masked_values(300'001);
}

// The adapter passes a stream of its own, and records an event in it.
const Softmax contiguous("contiguous_forward", sum_all);

struct Strides {
  int row;
  int column;
  const char* about;
};

/// The array behind a matrix with strides, and the matrix that it shows.
struct View {
  View(int rows, int columns, Strides strides)
      : storage(random_floats(rows == 0 ? 0 : (rows - 1) * strides.row + (columns - 1) * strides.column + 1, -3, 3)),
        matrix(rows, columns) {
    for (int row = 0; row < rows; ++row) {
      for (int column = 0; column < columns; ++column) {
        matrix.at(row, column) = storage[row * strides.row + column * strides.column];
      }
    }
  }

  /// What an answer that ignores the strides would see, if that is inside the array.
  Matrix without_strides() const {
    Matrix seen = matrix;
    if (storage.size() >= seen.size()) std::copy_n(storage.begin(), seen.size(), seen.values.begin());
    return seen;
  }

  std::vector<float> storage;
  Matrix matrix;
};

constexpr const char* use_strides =
    "The input was read as if it were stored row by row. Its element [row][column] is at row * row_stride + column * "
    "column_stride.";

void expect_success(const Run& run) { expect_value("the returned error code", run.returned<int>(), 0); }

void forward(int rows, int columns, Strides strides) {
  const View in(rows, columns, strides);
  const auto out = output<float>(device, {rows, columns});
  const Run run = call({.about = strides.about}, "forward", input(device, in.storage), strides.row, strides.column, out,
                       rows, columns);
  const std::vector<double> expected = softmax_of(in.matrix), unstrided = softmax_of(in.without_strides());
  expect_near(out, expected, {.absolute = 1e-30, .relative = 1e-4}, {{"strides-ignored", unstrided, use_strides}});
  expect_success(run);
  expect_computed_on_device(run, {.bytes_read = std::min(in.storage.size(), out.size()) * sizeof(float)});
}

struct Gradient {
  std::vector<double> values;
  Tolerance tolerance;
};

Gradient softmax_gradient(const Matrix& out, const Matrix& grad_out) {
  Gradient gradient;
  for (int row = 0; row < out.rows; ++row) {
    double dot = 0, magnitude = 0;
    for (int i = 0; i < out.columns; ++i) {
      dot += out.at(row, i) * grad_out.at(row, i);
      magnitude += std::abs(out.at(row, i) * grad_out.at(row, i));
    }
    for (int i = 0; i < out.columns; ++i) {
      gradient.values.push_back(out.at(row, i) * (grad_out.at(row, i) - dot));
      gradient.tolerance.each.push_back(1e-4 * out.at(row, i) * (std::abs(grad_out.at(row, i)) + magnitude));
    }
  }
  return gradient;
}

Run backward(int rows, int columns, Strides strides) {
  Matrix out(rows, columns, -3, 3);
  std::ranges::copy(softmax_of(out), out.values.begin());
  const View grad_out(rows, columns, strides);
  const auto grad_in = output<float>(device, out.shape());
  Run run = call({.about = strides.about}, "backward", out.on_device(), input(device, grad_out.storage), strides.row,
                 strides.column, grad_in, rows, columns);
  const Gradient expected = softmax_gradient(out, grad_out.matrix);
  const Gradient unstrided = softmax_gradient(out, grad_out.without_strides());
  expect_near(grad_in, expected.values, expected.tolerance, {{"strides-ignored", unstrided.values, use_strides}});
  expect_success(run);
  expect_computed_on_device(run, {.bytes_read = out.size() * sizeof(float)});
  return run;
}

void expect_asynchronous_in_the_stream(const Run& run) {
  const Simulation& report = run.report();
  const auto records = [](const Operation& operation) { return operation.type == "record"; };
  const std::uint64_t stream = std::ranges::find_if(report.operations, records)->stream;
  for (const Operation& launch : report.launches()) {
    if (launch.stream == stream) continue;
    fail({.kind = "wrong-stream",
          .message = "a kernel was not launched in the stream that the caller passed",
          .explanation = "PyTorch may still be computing the input in that stream, so a kernel in another stream can "
                         "start too early. The stream is the fourth part of the execution configuration: "
                         "kernel<<<blocks, block_size, 0, stream>>>(...).",
          .locations = {launch.location()}});
  }
  expect(report.calls_to("cudaDeviceSynchronize") == 0 && report.calls_to("cudaStreamSynchronize") == 0, "waits",
         "the function waits for its kernel",
         "PyTorch queues the next operations while this one runs. Remove the call to cudaDeviceSynchronize or "
         "cudaStreamSynchronize. Work in one stream runs in order.");
}

ORDINARY(TorchSoftmax, Forward) {
  contiguous.of({2, 4, -2, 2});
  contiguous.of({3, 1031, -5, 5});
}
ORDINARY(TorchSoftmax, Backward) {
  backward(2, 4, {4, 1, ""});
  backward(3, 1031, {1031, 1, ""});
}
EDGE(TorchSoftmax, Strides) {
  for (const Strides strides : {Strides{1, 3, "a transposed matrix"}, Strides{90, 2, "a slice of a wider matrix"}}) {
    forward(3, 37, strides);
    backward(3, 37, strides);
  }
  forward(3, 37, {0, 1, "one row, repeated"});
  backward(3, 37, {1, 0, "one column, repeated"});
}
EDGE(TorchSoftmax, NoRows) {
  forward(0, 4, {4, 1, ""});
  backward(0, 4, {4, 1, ""});
}
EDGE(TorchSoftmax, LargeValues) { contiguous.of_large_values(); }
EDGE(TorchSoftmax, MaskedValues) { contiguous.of_masked_values(70); }
TECHNIQUE(TorchSoftmax, ThreadsShareEachRowInTheCallersStream) {
  const Matrix scores(33, 512);
  const auto judge = [&](const Run& run) {
    expect_asynchronous_in_the_stream(run);
    expect_rows_shared(run, scores, 4, share_the_sums);
  };
  judge(contiguous.of(scores));
  judge(backward(scores.rows, scores.columns, {scores.columns, 1, ""}));
}
LARGE(TorchSoftmax, ManyRowsAndLongRows) {
  contiguous.of_the_largest_shapes();
  backward(200'003, 5, {1, 200'003, "a transposed matrix"});
  backward(3, 1 << 20, {1 << 20, 1, ""});
}

}  // namespace
}  // namespace cudalab
