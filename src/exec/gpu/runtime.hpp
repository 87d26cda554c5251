// The CUDA back end as plain C++ sees it. A build without CUDA has the same functions, and no devices.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "exec/device.hpp"
#include "exec/gpu/tuning.hpp"

namespace kerf::gpu {

using Stream = void*;  // A cudaStream_t. Null is the legacy default stream.

struct DeviceInfo {
  std::string name;
  int compute_capability = 0;  // 90 for sm_90.
  std::size_t total_bytes = 0;
  int multiprocessors = 0;
  std::size_t l2_bytes = 0;
};

struct Survey {
  std::vector<DeviceInfo> devices;  // By ordinal.
  std::string reason;               // Why there are none, such as "no CUDA driver is installed".
};

// Creates no context on any device.
Survey survey();

// What this build holds, such as "CUDA 13.0 for sm_75, sm_80, sm_90". Empty without CUDA.
std::string build_description();

// The ordinal of the device whose memory, managed memory included, `pointer` is in. kNone for host memory. Like
// `current_device`, it does not start CUDA.
int device_of(const void* pointer);

// The calling thread's current device, if it has one.
int current_device(int otherwise = 0);

// Makes a device current for the calling thread, and restores the previous one. Throws Failure (kNoDevice).
class ScopedDevice {
 public:
  explicit ScopedDevice(int ordinal);
  ScopedDevice(const ScopedDevice&) = delete;
  ScopedDevice& operator=(const ScopedDevice&) = delete;
  ~ScopedDevice();

 private:
  std::optional<void*> previous_context_;  // Empty if nothing was changed.
};

// The caller's source of device memory, ordered on the stream it is given and aligned to 256 bytes. `allocate`
// returns null when there is none. Left empty, memory comes from a stream-ordered pool of the Gpu's own.
struct Allocator {
  std::function<void*(std::size_t bytes, Stream stream)> allocate;
  std::function<void(void* memory, std::size_t bytes, Stream stream)> release;
};

// As std::memcpy, with several threads.
using HostCopy = std::function<void(void* to, const void* from, std::size_t bytes)>;

// A kernel, a call of CUB, a fill or a copy within the device, as it ran.
struct TracedLaunch {
  std::string name;
  std::string phase;  // The innermost ProfileRange round it, if there is one.
  int blocks = 0;     // This and the next two are known only for kerf's own kernels.
  int registers = 0;
  bool cooperative = false;
  double seconds = 0;
};

// The NVTX range by which Nsight Compute is told which launches to replay.
inline constexpr const char* kProfiledRange = "profiled";

// The base of gpu::Executor, to which code compiled for this back end may cast it. Hold a ScopedDevice for `ordinal()`
// around its use; only the destructor makes its own. Calls throw Failure (kOutOfMemory or kDeviceFault).
class Gpu : public Device {
 public:
  [[nodiscard]] virtual int ordinal() const = 0;
  // Later work goes to `stream`, after the work so far. After a `wait` the stream may be destroyed, if another is set
  // before further work; a caller's allocator still gets it with what it is asked to release.
  virtual void set_stream(Stream stream) = 0;
  virtual void set_tuning(const Tuning& tuning) = 0;
  // Speeds up large transfers.
  virtual void set_host_copy(HostCopy /*copy*/) {}
  // Without the memory that the arena holds.
  [[nodiscard]] virtual std::size_t free_bytes() = 0;

  // Times every launch from now on, which slows the host. Those at the places `profiled` run in kProfiledRange.
  virtual void start_trace(std::set<std::size_t> profiled) = 0;
  // Waits, and returns the launches in order.
  virtual std::vector<TracedLaunch> finish_trace() = 0;
};

// Throws Failure (kNoDevice) with the reason if there is no such device or this build has no kernels for it.
std::unique_ptr<Gpu> open(int ordinal, Stream stream = nullptr, Allocator allocator = {});

}  // namespace kerf::gpu
