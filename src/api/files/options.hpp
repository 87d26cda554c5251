// What the calls of files.h share: their options and statuses.
#pragma once

#include <kerf/files.h>

#include <functional>
#include <string>

#include "io/graph_file.hpp"

namespace kerf {

// The options of one call.
class FileCall {
 public:
  FileCall(const char* path, const kerf_file_options* options);

  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] const kerf_file_options& options() const { return options_; }
  [[nodiscard]] std::string format() const { return text_or_empty(options_.format); }
  [[noreturn]] void refuse_format(const char* choices) const;

  [[nodiscard]] std::optional<io::Format> graph_format() const;

  // These two refer to this object.
  [[nodiscard]] io::Hooks hooks(const char* phase) const;
  [[nodiscard]] io::ReadOptions read_options() const;

  static std::string text_or_empty(const char* text) { return text == nullptr ? "" : text; }

 private:
  std::string path_;
  kerf_file_options options_;
};

// Like `guarded`, with the statuses for files.
kerf_status run_file_call(const char* path, const kerf_file_options* options,
                          const std::function<void(const FileCall&)>& body) noexcept;

}  // namespace kerf
