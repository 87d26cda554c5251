// What reading and writing throw. They also throw std::bad_alloc, and Failure(kCancelled) if a progress hook asks.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <system_error>

#include "io/message.hpp"

namespace kerf::io {

// "file:line: text", or "file: text" if `line` is 0.
inline Message located(const std::string& file, std::int64_t line, const Message& text) {
  return join(file, line > 0 ? join(":", line) : "", ": ", text);
}

// The user can repair it: a file is missing, broken, ambiguous or past a limit. `what` is in the C API's words.
class InputError : public std::runtime_error {
 public:
  InputError(const std::string& file, std::int64_t line, const Message& cause)
      : InputError(located(file, line, cause), line) {}
  InputError(const InputError& error, const Message& hint) : InputError(join(error.message_, hint), error.line_) {}

  [[nodiscard]] const Message& message() const { return message_; }
  // From 1; 0 if no one line is at fault.
  [[nodiscard]] std::int64_t line() const { return line_; }

 private:
  InputError(Message message, std::int64_t line)
      : std::runtime_error(message.spelled()), message_(std::move(message)), line_(line) {}

  Message message_;
  std::int64_t line_;
};

// The system refused a read or a write.
class SystemError : public std::system_error {
 public:
  SystemError(const std::string& file, const std::string& action, int error_number)
      : std::system_error(error_number, std::generic_category(), join(file, ": ", action)) {}
};

}  // namespace kerf::io
