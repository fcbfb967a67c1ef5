#pragma once

#include <cstdint>
#include <string>

#include "grader/harness/call.hpp"

/// \file
/// Checks for tasks that are not CUDA. They rest on `run.report().events`, whose kinds the files of worker/probes/
/// list, and do nothing on a GPU.

namespace cudalab::inline harness {

/// The student's line that caused an event of the latest call.
Location locate(const Event& event, const std::string& note = {});

/// OpenCL: fails as "computed-on-host" unless these bytes first appeared in a buffer while a kernel ran, and the host
/// then read a buffer. They must differ from the input, and lie in a buffer of at most 64 KiB.
void expect_made_by_a_kernel(const Run& run, const std::string& bytes);

/// Threads and MPI: fails with this kind unless the call, given a core for each thread or rank, would end `least` times
/// sooner than the same call with only one. That is a ratio of counted steps, so it is the same on every machine.
void expect_speedup(const Run& run, const Run& alone, double least, const std::string& kind,
                    const std::string& explanation);

/// Threads: fails as "serial" if one thread wrote more than this share of a matrix of four-byte elements.
void expect_many_writers(const Run& run, const Buffer& matrix, double largest_share, const std::string& explanation);

/// MPI: the bytes that went from one rank to another. Either may be `any_rank`.
inline constexpr int any_rank = -1;
std::uint64_t bytes_sent(const Run& run, int from, int to);

}  // namespace cudalab::inline harness
