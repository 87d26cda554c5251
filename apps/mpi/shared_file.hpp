// A regular file of which each rank reads some bytes.
#pragma once

#include <optional>
#include <string>

#include "io/descriptor.hpp"
#include "io/input_file.hpp"

namespace kerf::cli {

class SharedFile {
 public:
  // Collective. Nothing unless every rank sees a regular, uncompressed file there. Throws if their contents differ.
  static std::optional<SharedFile> open_on_all_ranks(const std::string& path);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] Index size() const { return size_; }
  // From 0 up. It differs between copies of a file.
  [[nodiscard]] Sum identity() const { return identity_; }
  [[nodiscard]] std::uint64_t checksum(Index begin, Index end) const;

  void read(Index begin, Index bytes, void* into) const;
  // From `begin` up to `end` or the end of the file.
  [[nodiscard]] io::InputFile bytes(Index begin, Index end) const;
  // The place of the first line feed from `at` on, or `size()`.
  [[nodiscard]] Index find_line_end(Index at) const;

 private:
  std::string name_;
  io::Descriptor descriptor_;
  Index size_ = 0;
  Sum identity_ = 0;
};

}  // namespace kerf::cli
