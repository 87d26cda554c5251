// Reads the values of flags. Each function takes the whole text or throws a UsageError that says what it wanted.
#pragma once

#include <kerf/kerf.h>

#include <cstdint>
#include <initializer_list>
#include <limits>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "io/strings.hpp"

namespace kerf::cli {

// In decimal, whatever zeros lead.
std::int64_t parse_whole(std::string_view text, std::int64_t least,
                         std::int64_t most = std::numeric_limits<std::int64_t>::max());
std::uint64_t parse_seed(std::string_view text);
std::int32_t parse_part_count(std::string_view text);
// Finite, and 0 or more.
double parse_real(std::string_view text);
// A number with an optional K, M, G or T, which count in powers of 1024.
std::int64_t parse_bytes(std::string_view text);
kerf_preset parse_preset(std::string_view text);
// auto, cpu, cuda or cuda:N.
void parse_device(std::string_view text, kerf_context_options& options);

template <class Parse>
auto parse_list(std::string_view text, char separator, Parse parse) {
  std::vector<decltype(parse(text))> values;
  for (const std::string& item : io::split(text, separator)) values.push_back(parse(item));
  return values;
}

[[noreturn]] void refuse_value(std::string_view text, std::string_view wanted);

template <class Value>
Value parse_choice(std::string_view text, std::initializer_list<std::pair<std::string_view, Value>> choices) {
  std::string names;
  for (const auto& [name, value] : choices) {
    if (name == text) return value;
    names.append(names.empty() ? "one of " : ", ").append(name);
  }
  refuse_value(text, names);
}

}  // namespace kerf::cli
