#include "common/values.hpp"

#include <fmt/core.h>

#include <cctype>
#include <charconv>
#include <cmath>
#include <optional>

#include "common/program.hpp"
#include "core/limits.hpp"

namespace kerf::cli {
namespace {

template <class Number>
std::optional<Number> number_in(std::string_view text) {
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return number;
}

}  // namespace

void refuse_value(std::string_view text, std::string_view wanted) {
  throw UsageError(fmt::format("'{}' is not {}", text, wanted));
}

std::int64_t parse_whole(std::string_view text, std::int64_t least, std::int64_t most) {
  const auto number = number_in<std::int64_t>(text);
  if (!number || *number < least || *number > most) {
    refuse_value(text, most == std::numeric_limits<std::int64_t>::max()
                           ? fmt::format("a 64-bit whole number of {} or more", least)
                           : fmt::format("a whole number from {} to {}", least, most));
  }
  return *number;
}

std::uint64_t parse_seed(std::string_view text) {
  const auto seed = number_in<std::uint64_t>(text);
  if (!seed) refuse_value(text, "a whole number from 0 to 2^64 - 1");
  return *seed;
}

std::int32_t parse_part_count(std::string_view text) {
  return static_cast<std::int32_t>(parse_whole(text, 1, kMaxParts));
}

double parse_real(std::string_view text) {
  const auto number = number_in<double>(text);
  if (!number || !std::isfinite(*number) || *number < 0) refuse_value(text, "a number of 0 or more, such as 0.05");
  return *number;
}

std::int64_t parse_bytes(std::string_view text) {
  std::string_view digits = text;
  if (digits.ends_with('B')) digits.remove_suffix(digits.ends_with("iB") ? 2 : 1);
  const int last = digits.empty() ? 0 : std::toupper(static_cast<unsigned char>(digits.back()));
  const std::size_t unit = std::string_view("KMGT").find(static_cast<char>(last));
  const int power = unit == std::string_view::npos ? 0 : static_cast<int>(unit) + 1;
  if (power > 0) digits.remove_suffix(1);
  const double bytes = std::ldexp(number_in<double>(digits).value_or(0), 10 * power);
  if (std::isnan(bytes) || bytes < 1 || bytes >= 0x1p63) refuse_value(text, "a size such as 512M or 1.5G");
  return static_cast<std::int64_t>(bytes);
}

kerf_preset parse_preset(std::string_view text) {
  return parse_choice<kerf_preset>(
      text, {{"fast", KERF_PRESET_FAST}, {"default", KERF_PRESET_DEFAULT}, {"strong", KERF_PRESET_STRONG}});
}

void parse_device(std::string_view text, kerf_context_options& options) {
  constexpr std::string_view kNumbered = "cuda:";
  const auto index =
      text.starts_with(kNumbered) ? number_in<std::int32_t>(text.substr(kNumbered.size())) : std::nullopt;
  options.device_index = index.value_or(-1);
  if (text == "auto") {
    options.device = KERF_DEVICE_AUTO;
  } else if (text == "cpu") {
    options.device = KERF_DEVICE_CPU;
  } else if (text == "cuda" || options.device_index >= 0) {
    options.device = KERF_DEVICE_CUDA;
  } else {
    refuse_value(text, "one of auto, cpu, cuda, cuda:N");
  }
}

}  // namespace kerf::cli
