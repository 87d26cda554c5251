// METIS's options and the environment, in kerf's terms.
//
// Many callers ignore the return code. So a bad setting is reported and then replaced by its default, and the call
// goes on to write valid labels.
#pragma once

#include <array>
#include <kerf/order.hpp>
#include <string>

#include "metis/abi.hpp"

namespace kerf::metis {

enum Code { kOk = 1, kInputError = -2, kMemoryError = -3, kOtherError = -4 };

// One call's return code and messages, which go to standard error.
class Report {
 public:
  // With `holds_errors` they are not printed, and the caller passes `cause` on.
  explicit Report(const char* function, bool holds_errors = false);

  [[nodiscard]] Code code() const { return code_; }
  [[nodiscard]] const char* cause() const { return cause_.data(); }
  // The first code and cause stay.
  void fail(Code code, const char* cause) noexcept;
  void fail(Code code, const std::string& cause) noexcept { fail(code, cause.c_str()); }
  void warn(const char* text) const;
  // METIS has no code for these.
  void warn_of_misses(const kerf_result& result) const;
  // Only under KERF_VERBOSE.
  void note(const std::string& text) const;

 private:
  const char* function_;
  bool holds_errors_;
  bool verbose_;
  Code code_ = kOk;
  std::array<char, 256> cause_{};
};

// By kerf_preset.
inline constexpr std::array<const char*, 3> kPresetNames{"default", "fast", "strong"};

enum class Method { kRecursive, kKway };

struct Settings {
  Method method = Method::kKway;
  Options options;
  int64_t runs = 1;

  [[nodiscard]] int64_t objective_of(const kerf_result& result) const {
    return options.objective == KERF_OBJECTIVE_VOLUME ? result.volume : result.cut;
  }
};

// 0 or 1. If the option is bad, the first of `offsets` decides.
int64_t read_numbering(Indices options, Indices offsets, Report& report);
// For the mesh functions.
Method read_method(Indices options);
Settings read_settings(Method method, int64_t parts, int64_t constraints, Reals tpwgts, Reals ubvec, Indices options,
                       Report& report);
OrderOptions read_order_options(const kerf_graph& graph, Indices options, Report& report);
// From KERF_PRESET.
kerf_preset read_preset(Report& report);
// From KERF_DEVICE and KERF_THREADS.
ContextOptions read_device(Report& report);

}  // namespace kerf::metis
