// Checks of arguments that need no look at device memory. All throw Failure (kBadArgument), naming the argument.
#pragma once

#include <kerf/kerf.h>

#include <algorithm>
#include <cstring>
#include <initializer_list>
#include <string>
#include <vector>

#include "api/call.hpp"

namespace kerf {

inline constexpr Index kAnyLength = -1;

template <class T>
void check_not_null(const char* name, T* pointer) {
  if (pointer == nullptr) refuse_argument(std::string(name) + " is NULL");
}

// "name[i]"
inline std::string element(const std::string& name, std::size_t i) { return name + "[" + std::to_string(i) + "]"; }

void check_range(const std::string& name, Sum value, Sum least, Sum most);
void check_memory(const std::string& name, int memory);

// An array of integers with exactly `length` elements, unless that is kAnyLength.
void check_integers(const char* name, const kerf_array& array, Index length);
void check_integers(const char* name, const kerf_output& output, Index length);
// The same, or an absent one.
void check_optional_integers(const char* name, const kerf_array& array, Index length);

std::size_t bytes_in(const kerf_array& array);

// For `run_on_device`. `memories` are those of the call's other arrays.
JobSize size_of(const kerf_graph& graph, std::initializer_list<int> memories = {}, JobKind kind = JobKind::kPartition);

// Copies of arrays in host memory, with at most `longest` elements.
std::vector<Sum> host_integers(const char* name, const kerf_array& array, Index longest = KERF_MAX_PARTS);
std::vector<double> host_numbers(const char* name, const kerf_array& array, Index longest = KERF_MAX_PARTS);

// As check_integers, for an output that the host writes.
void check_host_output(const char* name, const kerf_output& output, Index length);
void write_host_output(const kerf_output& output, const std::vector<std::int32_t>& values);

// Writes a structure into a caller's of `size` bytes, who may know fewer fields or more.
template <class T>
void write_sized(T* to, std::size_t size, T value) {
  if (to == nullptr) return;
  value.struct_size = size;
  std::memset(static_cast<void*>(to), 0, size);
  std::memcpy(to, &value, std::min(size, sizeof value));
}

// Refuses a size that no structure can have, and fields past `known_size` that are in use.
void check_sized(const char* name, const void* given, std::size_t known_size = SIZE_MAX);

// A caller's structure, with defaults for the fields past its `struct_size`.
template <class T>
T read_sized(const char* name, const T* given, void (*init)(T*)) {
  check_sized(name, given, sizeof(T));
  T value;
  init(&value);
  std::memcpy(&value, given, std::min(given->struct_size, sizeof value));
  return value;
}

// The same, or the defaults for NULL.
template <class T>
T read_sized_or_default(const char* name, const T* given, void (*init)(T*)) {
  if (given != nullptr) return read_sized(name, given, init);
  T value;
  init(&value);
  return value;
}

// NULL gives the defaults.
kerf_context_options read_context_options(const kerf_context_options* given);
kerf_options read_options(const kerf_options* given);

// With all its arrays of the right type and length. `needs_data` is false where only those matter.
kerf_graph read_graph_argument(const kerf_graph* given, bool needs_data = true);

}  // namespace kerf
