// A text file in memory, and a cursor over its words.
#pragma once

#include <bit>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/input_file.hpp"
#include "io/strings.hpp"

namespace kerf::io {

// Whole lines.
struct Chunk {
  const char* begin = nullptr;
  const char* end = nullptr;
};

// Every line ends in '\n': one is always added, so a file that ends in a line end gets an empty last line. Eight more
// bytes may be read past it. Places in the file are pointers; lines are counted only for a message.
class Text {
 public:
  // Drops a byte order mark, and refuses what is empty or not text.
  // Messages count `lines_left_out` before its first line.
  explicit Text(InputFile file, Index lines_left_out = 0);

  [[nodiscard]] const std::string& name() const { return file_.name; }
  [[nodiscard]] const char* begin() const { return begin_; }
  [[nodiscard]] const char* end() const { return end_; }
  [[nodiscard]] Index size() const { return end_ - begin_; }

  // From `at` up to its line end.
  [[nodiscard]] std::string_view line(const char* at) const {
    return {at, static_cast<const char*>(std::memchr(at, '\n', end_ - at))};
  }
  [[nodiscard]] const char* next_line(const char* at) const { return at + line(at).size() + 1; }
  // The first line from `at` on that is neither blank nor a remark, or `end()`.
  [[nodiscard]] const char* next_content(const char* at) const;
  // The last line that the file itself has.
  [[nodiscard]] const char* last_line() const { return end_ - 2; }
  // The work for threads, from the line that starts at `from`.
  [[nodiscard]] std::vector<Chunk> chunks(const char* from) const;

  // 0 for a null pointer.
  [[nodiscard]] Index line_number(const char* at) const;
  [[nodiscard]] Message message(const char* at, const Message& text) const {
    return located(name(), line_number(at), text);
  }
  [[noreturn]] void fail(const char* at, const Message& cause) const;

 private:
  InputFile file_;
  Index lines_left_out_;
  const char* begin_;
  const char* end_;
};

// Reads up to 15 digits at `at` and steps past them. Eight bytes at a time, since the end of a loop over digits is
// what a processor cannot predict.
inline std::int64_t scan_digits(const char*& at) {
  static_assert(std::endian::native == std::endian::little);
  std::uint64_t bytes = 0;
  std::memcpy(&bytes, at, sizeof(bytes));
  bytes ^= 0x3030303030303030U;
  const auto length =
      static_cast<unsigned>(std::countr_zero(((bytes + 0x7676767676767676U) | bytes) & 0x8080808080808080U)) / 8;
  if (length == 0) return 0;
  bytes <<= 64 - 8 * length;
  bytes = (bytes * 10 + (bytes >> 8U)) & 0x00FF00FF00FF00FFU;
  bytes = (bytes * 100 + (bytes >> 16U)) & 0x0000FFFF0000FFFFU;
  auto value = static_cast<std::int64_t>((bytes * 10000 + (bytes >> 32U)) & 0xFFFFFFFFU);
  at += length;
  for (int more = 7; more > 0 && is_digit(*at); --more) value = value * 10 + (*at++ - '0');
  return value;
}

// Steps through words that blanks separate. A '%' or '#' between words starts a remark, which ends the line.
class Words {
 public:
  Words(const Text& text, const char* at) : text_(text), at_(at) {}

  [[nodiscard]] const char* at() const { return at_; }

  // Moves to the next word of this line, if there is one.
  bool more() {
    while (is_blank(*at_)) ++at_;
    return *at_ != '\n' && !starts_remark(*at_);
  }
  void next_line() { at_ = *at_ == '\n' ? at_ + 1 : text_.next_line(at_); }

  // Empty at the end of the line.
  std::string_view word() {
    more();
    const char* const begin = at_;
    while (!ends_word(*at_)) ++at_;
    return {begin, at_};
  }

  // These fail unless the line has such a number next. `what` names it, as in "a neighbour".
  std::int64_t natural(const char* what) {
    if (const auto value = plain_digits()) [[likely]] {
      return *value;
    }
    return unusual_natural(text_, word(), what);
  }
  double real(const char* what) {
    if (const auto value = plain_digits()) return static_cast<double>(*value);  // 15 digits are exact.
    return any_real(text_, word(), what);
  }

 private:
  static bool ends_word(char c) { return c == ' ' || c == '\n' || is_blank(c) || starts_remark(c); }
  // Steps past the next word only if it is up to 15 digits and nothing else.
  std::optional<std::int64_t> plain_digits() {
    more();
    const char* const begin = at_;
    const std::int64_t value = scan_digits(at_);
    if (at_ != begin && ends_word(*at_)) [[likely]] {
      return value;
    }
    at_ = begin;
    return std::nullopt;
  }
  // Static, so that a cursor stays in registers.
  static std::int64_t unusual_natural(const Text& text, std::string_view word, const char* what);
  static double any_real(const Text& text, std::string_view word, const char* what);

  const Text& text_;
  const char* at_;
};

}  // namespace kerf::io
