#include "parmetis/heap.hpp"

#include <dlfcn.h>
#include <link.h>
#include <malloc.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>

namespace kerf::test {
namespace {

// Of the calling thread alone, because MPI may have threads of its own.
struct Heap {
  std::int64_t bytes = 0;
  std::int64_t peak = 0;
  std::int64_t allocations = 0;
  std::int64_t failing = -1;
};
thread_local Heap heap;
thread_local bool is_watching = false;

// The libraries have their own operator new, so their allocations are known by who calls malloc.
bool is_watched(void* caller) {
  dl_find_object library;  // Unlike dladdr, this does not search the symbols.
  return is_watching && _dl_find_object(caller, &library) == 0 &&
         std::strstr(library.dlfo_link_map->l_name, "/libkerf") != nullptr;
}

void watch(const std::function<void()>& work) {
  is_watching = true;
  work();
  is_watching = false;
}

}  // namespace

std::int64_t peak_bytes_of(const std::function<void()>& work) {
  heap = {};
  watch(work);
  return heap.peak;
}

std::int64_t count_allocations(const std::function<void()>& work, std::int64_t failing) {
  heap = {.failing = failing};
  watch(work);
  return heap.allocations;
}

}  // namespace kerf::test

using kerf::test::heap;

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming, readability-inconsistent-*): glibc's names.
extern "C" {
void* __libc_malloc(std::size_t bytes);
void __libc_free(void* memory);

[[gnu::visibility("default")]] void* malloc(std::size_t bytes) noexcept {
  if (!kerf::test::is_watched(__builtin_return_address(0))) return __libc_malloc(bytes);
  if (heap.allocations++ == heap.failing) return nullptr;
  void* const memory = __libc_malloc(bytes);
  heap.bytes += static_cast<std::int64_t>(malloc_usable_size(memory));
  heap.peak = std::max(heap.peak, heap.bytes);
  return memory;
}

[[gnu::visibility("default")]] void free(void* memory) noexcept {
  if (kerf::test::is_watched(__builtin_return_address(0)))
    heap.bytes -= static_cast<std::int64_t>(malloc_usable_size(memory));
  __libc_free(memory);
}
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming, readability-inconsistent-*)
