#include "metis/call.hpp"

#include <algorithm>

namespace kerf::metis {

using std::to_string;

void refuse(const std::string& cause) { throw Error(KERF_BAD_ARGUMENT, cause); }

void require(const char* name, const void* pointer) {
  if (pointer == nullptr) refuse(std::string(name) + " is NULL");
}

int64_t read_count(const char* name, Indices count, int64_t least, int64_t most) {
  require(name, count);
  const int64_t value = index_at(count);
  if (value >= least && value <= most) return value;
  refuse(std::string(name) + " is " + to_string(value) + ", but must be " + to_string(least) + " to " +
         to_string(most));
}

static Code code_of(kerf_status status) {
  if (status == KERF_BAD_ARGUMENT || status == KERF_BAD_GRAPH) return kInputError;
  return status == KERF_OUT_OF_MEMORY ? kMemoryError : kOtherError;
}

int guarded(const char* function, const std::function<void(Report&)>& body) noexcept {
  Report report(function);
  try {
    body(report);
  } catch (const Error& error) {
    report.fail(code_of(error.status()), error.what());
  } catch (const std::bad_alloc&) {
    report.fail(kMemoryError, "out of memory");
  } catch (const std::exception& error) {
    report.fail(kOtherError, error.what());
  }
  return report.code();
}

void on_device(Report& report, int64_t size, const std::function<void(const Context&)>& body) {
  ContextOptions options = read_device(report);
  options.expected_size = size;
  bool on_cpu = false;
  try {
    const Context context(options);
    on_cpu = context.device() == "cpu";
    return body(context);
  } catch (const Error& error) {
    if (on_cpu || code_of(error.status()) == kInputError) throw;
    const std::string cause = std::string(error.what()) + "; the CPU takes over";
    if (options.device == KERF_DEVICE_CUDA) {
      report.fail(code_of(error.status()), "KERF_DEVICE asks for a GPU: " + cause);
    } else {
      report.note(cause);
    }
  }
  options.device = KERF_DEVICE_CPU;
  options.device_index = -1;
  body(Context(options));
}

kerf_array entries_of(const char* offsets_name, Indices offsets, int64_t rows, int64_t base, const char* name,
                      Indices entries) {
  if (rows == 0) return {};
  require(offsets_name, offsets);
  if (index_at(offsets) != base || index_at(offsets, rows) < base) {
    refuse(std::string(offsets_name) + " runs from " + to_string(index_at(offsets)) + " to " +
           to_string(index_at(offsets, rows)) + ", but the numbering starts at " + to_string(base) +
           "; does this variant of the library match the program's metis.h?");
  }
  if (index_at(offsets, rows) > base) require(name, entries);
  return index_array(entries, index_at(offsets, rows) - base);
}

Allocation copy_for_caller(const kerf_array& values, int64_t base) {
  Allocation copy(std::malloc(std::max<int64_t>(values.length, 1) * (kAbi.index64 ? 8 : 4)), std::free);
  if (!copy) throw std::bad_alloc();
  for (int64_t i = 0; i < values.length; ++i) {
    const int64_t value = values.type == KERF_INT32 ? static_cast<const int32_t*>(values.data)[i]
                                                    : static_cast<const int64_t*>(values.data)[i];
    set_index(copy.get(), i, base + value);
  }
  return copy;
}

}  // namespace kerf::metis
