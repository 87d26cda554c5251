#include "gpu/pinned.hpp"

#include <algorithm>
#include <utility>

#include "gpu/driver.hpp"

namespace kerf::gpu {

void* allocate_pinned(std::size_t bytes) {
  void* memory = nullptr;
  check(cudaHostAlloc(&memory, bytes, cudaHostAllocMapped), "allocating page-locked memory");
  return memory;
}

bool TransferPipeline::suits(const void* host, std::size_t bytes) {
  constexpr std::size_t kLeastChunks = 12;
  if (bytes < kLeastChunks * kChunkBytes) return false;
  cudaPointerAttributes attributes{};
  check(cudaPointerGetAttributes(&attributes, host), "asking about host memory");
  return attributes.type == cudaMemoryTypeUnregistered;
}

TransferPipeline::TransferPipeline(HostCopy host_copy) : host_copy_(std::move(host_copy)) {
  for (Chunk& chunk : chunks_) {
    chunk.memory.reset(static_cast<std::byte*>(allocate_pinned(kChunkBytes)));
    cudaEvent_t event = nullptr;
    check(cudaEventCreateWithFlags(&event, cudaEventDisableTiming), "preparing a transfer");
    chunk.arrived.reset(event);
  }
}

void TransferPipeline::upload(std::byte* to, const std::byte* host, std::size_t bytes, cudaStream_t stream) {
  const char* const doing = "copying to the device";
  for (std::size_t offset = 0; offset < bytes; offset += kChunkBytes) {
    const Chunk& chunk = chunk_at(offset);
    const std::size_t size = std::min(kChunkBytes, bytes - offset);
    if (offset >= chunks_.size() * kChunkBytes) check(cudaEventSynchronize(chunk.arrived.get()), doing);
    host_copy_(chunk.memory.get(), host + offset, size);
    check(cudaMemcpyAsync(to + offset, chunk.memory.get(), size, cudaMemcpyDefault, stream), doing);
    check(cudaEventRecord(chunk.arrived.get(), stream), doing);
  }
}

void TransferPipeline::download(std::byte* host, const std::byte* from, std::size_t bytes, cudaStream_t stream) {
  const char* const doing = "copying from the device";
  const auto size_at = [&](std::size_t offset) { return std::min(kChunkBytes, bytes - offset); };
  const auto request = [&](std::size_t offset) {
    if (offset >= bytes) return;
    const Chunk& chunk = chunk_at(offset);
    check(cudaMemcpyAsync(chunk.memory.get(), from + offset, size_at(offset), cudaMemcpyDefault, stream), doing);
    check(cudaEventRecord(chunk.arrived.get(), stream), doing);
  };
  request(0);
  for (std::size_t offset = 0; offset < bytes; offset += kChunkBytes) {
    request(offset + kChunkBytes);
    check(cudaEventSynchronize(chunk_at(offset).arrived.get()), doing);
    host_copy_(host + offset, chunk_at(offset).memory.get(), size_at(offset));
  }
}

}  // namespace kerf::gpu
