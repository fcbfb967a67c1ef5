#include "simulator/runtime/timeline.hpp"

#include <algorithm>

namespace cudalab::runtime {
namespace {

/// Of a launch's overhead on the device. On an H200, an empty kernel takes 0.50 us in a graph and 1.37 us in a stream.
constexpr double kSavedInGraph = 0.63;

template <class Map>
typename Map::mapped_type* at_address(Map& objects, const void* handle) {
  const auto found = std::ranges::find_if(objects, [&](const auto& entry) { return &entry.second == handle; });
  return found == objects.end() ? nullptr : &found->second;
}

}  // namespace

void VectorClock::include(const VectorClock& other) {
  for (const auto& [stream, operation] : other.latest) latest[stream] = std::max(latest[stream], operation);
  time_us = std::max(time_us, other.time_us);
  step = std::max(step, other.step);
}

Stream& Timeline::add_stream(int device) {
  Stream& stream = streams_[++last_stream_];
  stream.id = last_stream_;
  stream.device = device;
  return stream;
}

Stream& Timeline::default_stream(int device) {
  for (auto& [id, stream] : streams_) {
    if (stream.is_default && stream.device == device) return stream;
  }
  Stream& stream = add_stream(device);
  stream.is_default = true;
  return stream;
}

Stream& Timeline::create_stream(int device, bool non_blocking) {
  default_stream(device);
  Stream& stream = add_stream(device);
  stream.non_blocking = non_blocking;
  return stream;
}

Stream* Timeline::find_stream(const void* handle) {
  Stream* stream = at_address(streams_, handle);
  return stream == nullptr || stream->destroyed ? nullptr : stream;
}

Event& Timeline::create_event() {
  Event& event = events_[++last_event_];
  event.id = last_event_;
  return event;
}

Event* Timeline::find_event(const void* handle) { return at_address(events_, handle); }

void Timeline::join(Stream& stream) {
  // The default stream and the blocking streams wait for each other.
  for (const auto& [id, other] : streams_) {
    const bool coupled = stream.is_default ? !other.non_blocking : other.is_default && !stream.non_blocking;
    if (coupled && &other != &stream && other.device == stream.device) stream.end.include(other.end);
  }
  std::erase_if(stream.end.latest, [&](const auto& entry) { return host_.follows(entry.first, entry.second); });
}

Scheduled Timeline::issue(Stream& stream, Engine engine, Duration duration) {
  join(stream);
  const bool in_graph = stream.graph_launch.number != 0;
  if (!in_graph) host_.time_us += engine == Engine::none ? std::min(duration.us, issue_us_) : issue_us_;
  double start = std::max(host_.time_us, stream.end.time_us);
  std::uint64_t step = std::max(host_.step, stream.end.step);
  if (engine != Engine::none) {
    VectorClock& free_at = engine_free_[stream.device][static_cast<std::size_t>(engine)];
    start = std::max(start, free_at.time_us);
    step = std::max(step, free_at.step);
    if (duration.starts_early && duration.prologue_us > 0) {
      const double overlapped = start - kSavedInGraph * launch_us_ - duration.prologue_us;
      start = std::min(start, std::max({overlapped, stream.triggered_us - kSavedInGraph * launch_us_, host_.time_us}));
    } else if (in_graph && engine == Engine::compute) {
      start -= kSavedInGraph * launch_us_;
    }
    stream.triggered_us = start + (duration.prologue_us > 0 ? launch_us_ + duration.prologue_us : duration.us);
    free_at = {{}, start + duration.us * duration.share, step + 1};
  }
  stream.last_kernel.reset();
  stream.end.step = engine == Engine::none ? step : step + 1;
  stream.end.time_us = start + duration.us;
  stream.end.latest[stream.id] = ++last_operation_;
  return {last_operation_, start, stream.end.time_us, step, host_.step};
}

void Timeline::issue_graph(Stream& stream) {
  join(stream);
  host_.time_us += issue_us_;
  // With one stream, launches would not record the memory that they use.
  if (!has_several_streams()) create_stream(stream.device, true).is_branch = true;
}

Stream& Timeline::branch_after(const VectorClock& before, Stream& preferred, int device) {
  const auto fits = [&](const Stream& stream) {
    return stream.device == device && std::ranges::all_of(stream.end.latest, [&](const auto& entry) {
             return before.follows(entry.first, entry.second) || host_.follows(entry.first, entry.second);
           });
  };
  Stream* branch = fits(preferred) ? &preferred : nullptr;
  for (auto& [id, stream] : streams_) {
    if (branch == nullptr && stream.is_branch && fits(stream)) branch = &stream;
  }
  if (branch == nullptr) {
    branch = &create_stream(device, true);
    branch->is_branch = true;
  }
  branch->end = before;
  return *branch;
}

VectorClock Timeline::end_of(int device) const {
  VectorClock end;
  for (const auto& [id, stream] : streams_) {
    if (stream.device == device) end.include(stream.end);
  }
  return end;
}

void Timeline::wait_for(const VectorClock& clock) {
  if (clock.time_us > host_.time_us) host_.time_us = clock.time_us + wait_us_;
  host_.include(clock);
  std::erase_if(streams_,
                [&](const auto& entry) { return entry.second.destroyed && has_waited_for(entry.second.end); });
}

bool Timeline::has_waited_for(const VectorClock& clock) const {
  return std::ranges::all_of(clock.latest, [&](const auto& entry) { return host_.follows(entry.first, entry.second); });
}

}  // namespace cudalab::runtime
