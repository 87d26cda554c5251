// Small jobs on text: messages and numbers.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/message.hpp"

namespace kerf::io {

// A file's text for a message: in quotes, short, and without bytes that a terminal would act on.
std::string shown(std::string_view text);

inline constexpr std::string_view kNoBreakSpace = "\xC2\xA0";

constexpr bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\r'; }
constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool starts_remark(char c) { return c == '%' || c == '#'; }

// Without blanks and no-break spaces at either end.
std::string_view trimmed(std::string_view text);
std::string lower_case(std::string_view text);
// At least one item, which may be empty.
std::vector<std::string> split(std::string_view text, char separator);
// With its dot and in lower case, less any ".gz". Empty if there is none.
std::string extension_of(std::string_view path);

// The shortest that reads back as the same number.
std::string real_text(double number);

// A finite decimal number. One that is too small for a double is 0.
std::optional<double> parse_real(std::string_view text);
// A 64-bit integer, also as programs print one that they held as a real: "3.0", "3.000e+00" and R's "1e+05".
// Not "1.2E+11" or "1E+11", which have lost digits.
std::optional<std::int64_t> parse_whole(std::string_view text);

}  // namespace kerf::io
