// What every entry point of the C API is made of:
//
//   return guarded([&] {
//     const kerf_graph graph = read_graph_argument(given);
//     run_on_device(context, [&](Call& call) { KERF_ON_BACKEND(call, work(call, graph)); });
//   });
//
// where `work` is declared with KERF_DECLARE_FOR_BACKENDS and defined in namespace kerf::KERF_BACKEND. There,
// api/transfer.hpp reaches the caller's arrays and graph, and KERF_ON_WIDTH the code for one width.
#pragma once

#include <kerf/kerf.h>

#include <functional>
#include <memory>
#include <string>

#include "api/device_choice.hpp"
#include "core/failure.hpp"
#include "exec/device.hpp"

// A build without CUDA opens no GPU and lacks its functions, unless a test links the simulated device in their place.
#if KERF_HAVE_CUDA
#define KERF_GPU_LINKAGE
#else
#define KERF_GPU_LINKAGE [[gnu::weak, gnu::visibility("hidden")]]
#endif

#define KERF_DECLARE_FOR_BACKENDS(...) \
  namespace kerf::cpu {                \
  __VA_ARGS__;                         \
  }                                    \
  namespace kerf::gpu {                \
  KERF_GPU_LINKAGE __VA_ARGS__;        \
  }

#define KERF_ON_BACKEND(call, ...) ((call).on_gpu() ? kerf::gpu::__VA_ARGS__ : kerf::cpu::__VA_ARGS__)

namespace kerf {

class Session;

// One attempt at one API call, on one device.
class Call {
 public:
  Call(Session& session, Device& device, std::size_t budget, std::string reason);
  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;
  ~Call();

  [[nodiscard]] Device& device() const { return device_; }
  [[nodiscard]] bool on_gpu() const;
  [[nodiscard]] bool force_wide() const;
  [[nodiscard]] Index gather_size() const;
  [[nodiscard]] int threads() const;  // 0 on a GPU.
  [[nodiscard]] std::string device_name() const;
  [[nodiscard]] const std::string& device_reason() const { return reason_; }
  // What this call has allocated at most, and the caller's arrays that it uses in place.
  [[nodiscard]] std::size_t peak_bytes() const;

  // True if kernels can read an array of the caller's in place, which then counts against the budget.
  bool borrow(const void* data, std::size_t bytes, int memory, const char* name);
  // Copies an array that could not be borrowed to the device.
  void fetch(void* to, const void* data, std::size_t bytes, int memory, const char* name);
  // Copies from the device to an array of the caller's.
  void deliver(void* data, int memory, const void* from, std::size_t bytes, const char* name);
  // A copy in host or device memory that may outlive the call and the context. Null for 0 bytes.
  std::shared_ptr<void> keep(const void* from, std::size_t bytes, int memory);

 private:
  Session& session_;
  Device& device_;
  std::size_t budget_;
  std::string reason_;
  std::size_t held_before_;
  std::size_t borrowed_ = 0;
};

// Runs `body` with the context to itself, under its budget, and waits for the device. Under KERF_DEVICE_AUTO, a body
// whose GPU fails or runs out of memory runs again on the CPU, so it should write its outputs last. `context` may be
// null.
void run_on_device(kerf_context* context, const std::function<void(Call&)>& body, const JobSize& job = {});

// Turns whatever `body` throws into a status, and sets this thread's message.
kerf_status guarded(const std::function<void()>& body) noexcept;
void set_message(const char* message) noexcept;

[[noreturn]] inline void refuse_argument(const std::string& message) { throw Failure(Cause::kBadArgument, message); }

}  // namespace kerf
