#pragma once

#include <dlfcn.h>

#include <string>

#include "protocol/event.hpp"

/// \file
/// What the probes share. A probe stands between a student's code and a library that is not CUDA, by defining some of
/// that library's functions. The library's headers are optional, so the grader compiles a probe when it first needs it.
///
/// ThreadSanitizer takes much of the C library for synchronisation. So nothing here locks, or uses more of it than
/// bare system calls, lest it hide a student's race.

/// The library's own function of this name.
#define REAL(function) reinterpret_cast<decltype(&(function))>(dlsym(RTLD_NEXT, #function))

namespace cudalab::worker {

/// Does nothing unless the grader started this program. A program that uses it also records `started`, and `crash`
/// with the signal as its amount.
void record(const Event& event);

/// The actor of this process's `crash`.
inline int own_actor = 0;

/// For Event::stack.
std::string current_stack();

/// Whether no other thread of this process is running or waiting for a core, but for those that `excused` names.
bool other_threads_sleep(bool (*excused)(int thread_id) = nullptr);

/// The processor time that all threads have used. Unlike the time of day, it does not pass on a busy machine.
double processor_seconds();

}  // namespace cudalab::worker
