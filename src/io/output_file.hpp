// Output that appears whole or not at all.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "io/errors.hpp"

namespace kerf::io {

// A regular file is written beside its destination and renamed over it by `commit`; without that call the old file
// stays. Symbolic links are followed and the old file's permissions kept. "-" (standard output), /dev/stdout, pipes
// and devices are written directly. A name that ends in ".gz" is compressed. Failures throw SystemError.
class OutputFile {
 public:
  explicit OutputFile(const std::string& path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  // Buffered.
  void write(std::string_view bytes);
  void write(std::int64_t number, char after);
  void write_real(double number, char after);

  // Gets every byte to the disk, and ends the writing. To replace several files together, finish all and then commit
  // all.
  void finish();
  void commit();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

void write_file(const std::string& path, std::string_view bytes);

// Throws what writing would, so that a long run need not find out at its end. Leaves nothing behind.
void check_writable(const std::string& path);

// Whether `path` is "-" or another name for the file that standard output goes to.
bool is_standard_output(const std::string& path);
// Whether two outputs end in one file or stream, which need not exist yet. /dev/null takes any number of them.
bool share_destination(const std::string& a, const std::string& b);
// Whether an output would replace or extend the regular file that an input comes from.
bool would_overwrite(const std::string& output, const std::string& input);

// For programs, not libraries. A closed standard stream would pass its number on to the next file that is opened,
// which would then get that stream's text too. This keeps the number taken, and using the stream fails.
void reserve_standard_streams();

// For programs, not libraries. SIGINT, SIGTERM, SIGHUP, SIGQUIT and SIGPIPE remove uncommitted files and then end the
// process as they would have, and a file size limit becomes a SystemError.
void discard_output_on_signals();

// While it lives, those signals wait. A signal mask would not do, since any other thread could take the signal.
class DeferredSignals {
 public:
  DeferredSignals();
  DeferredSignals(const DeferredSignals&) = delete;
  DeferredSignals& operator=(const DeferredSignals&) = delete;
  ~DeferredSignals();
};

}  // namespace kerf::io
