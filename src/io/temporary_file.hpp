// A file that is removed unless it is renamed, even if a signal ends the process.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <string>

#include "io/descriptor.hpp"

namespace kerf::io {

struct TemporarySlot;

class TemporaryFile {
 public:
  TemporaryFile() = default;
  TemporaryFile(const TemporaryFile&) = delete;
  TemporaryFile& operator=(const TemporaryFile&) = delete;
  ~TemporaryFile();

  // Like `open`, these two leave the cause of a failure in errno.
  Descriptor create(const std::filesystem::path& folder, mode_t mode);
  bool rename_to(const std::string& path);

  [[nodiscard]] bool exists() const { return !path_.empty(); }

 private:
  void forget();

  std::string path_;
  TemporarySlot* slot_ = nullptr;  // In the list that the signal handler reads.
};

}  // namespace kerf::io
