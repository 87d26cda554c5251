#include "io/weight_scale.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "core/limits.hpp"
#include "io/errors.hpp"
#include "io/strings.hpp"

namespace kerf::io {
namespace {

using Counts = std::span<const Index, KERF_WEIGHT_BINS>;

// Rounding leaves the smallest value three digits and the largest six.
constexpr double kSmallestScaled = 1e3;
constexpr double kLargestScaled = 1e6;
// Leaves room below kWideLimit for a hierarchy's distances of up to 1,000.
constexpr double kLargestScaledTotal = 0x1p50;
constexpr double kLargestExact = 0x1p53;
constexpr int kLargestExponent = std::numeric_limits<double>::max_exponent10;

int bin_of(double value) { return std::ilogb(value) + 1 - KERF_LOWEST_WEIGHT_EXPONENT; }
// The values of a bin run from this up to twice as much.
double least_in(int bin) { return std::ldexp(0.5, bin + KERF_LOWEST_WEIGHT_EXPONENT); }

// Parsed, because `pow` may round differently on another machine.
double power_of_ten(int exponent) { return parse_real(join("1e", exponent)).value_or(1); }

// Sets the factors from 10^exponent, and returns an upper bound of the total weight. An edge that outweighs all lighter
// ones together is cut last however heavy it is, so `closes_gaps` lowers the factor for it and for those above it.
double fill_factors(Counts counts, int exponent, bool closes_gaps, WeightScale& scale) {
  constexpr double kMargin = 4;
  double factor = power_of_ten(exponent);
  double total = 0;
  for (int bin = 0; bin < KERF_WEIGHT_BINS; ++bin) {
    if (counts[bin] > 0) {
      const double enough = std::max(kMargin * total, kSmallestScaled);
      while (closes_gaps && total > 0 && least_in(bin) * factor / 10 > enough) factor = power_of_ten(--exponent);
      total += static_cast<double>(counts[bin]) * std::max(1.0, least_in(bin) * factor * 2);
    }
    scale.factors[bin] = factor;
  }
  return total;
}

// The least that makes all values whole, or else that keeps enough digits of them.
int sufficient_exponent(double least, double largest, const std::function<bool(double)>& are_whole) {
  int exponent = 0;
  const auto suffices = [&](double factor) {
    return least * factor >= kSmallestScaled && largest * factor >= kLargestScaled;
  };
  for (; exponent < kLargestExponent; ++exponent) {
    const double factor = power_of_ten(exponent);
    if (suffices(factor) || (2 * least * factor >= 1 && are_whole(factor))) break;
  }
  return exponent;
}

int median_bin(Counts counts) {
  int bin = 0;
  for (Index left = std::reduce(counts.begin(), counts.end()) / 2; left >= counts[bin]; ++bin) left -= counts[bin];
  return bin;
}

// Only 0 becomes 0, so that no edge that counts gets lost.
Sum whole_weight(double value, double factor) {
  return value == 0 ? 0 : std::max<Sum>(1, std::llround(value * factor));
}

struct ScaledColumn {
  double typical = 1;
  bool is_unchanged = true;
};

// Of every `step`th value from `first` on.
ScaledColumn scale_column(const Array<double>& values, std::size_t first, std::size_t step, bool of_edges,
                          Array<Sum>& weights) {
  std::array<Index, KERF_WEIGHT_BINS> counts{};
  for (std::size_t i = first; i < values.size(); i += step) {
    if (values[i] > 0) ++counts[bin_of(values[i])];
  }
  const WeightScale scale = choose_scale(counts, of_edges, [&](double factor) {
    // A decimal fraction and its product are each rounded once.
    const double tolerance = factor == 1 ? 0 : 4 * std::numeric_limits<double>::epsilon();
    for (std::size_t i = first; i < values.size(); i += step) {
      const double scaled = values[i] * factor;
      if (std::abs(scaled - std::nearbyint(scaled)) > tolerance * scaled) return false;
    }
    return true;
  });
  ScaledColumn column{.typical = scale.typical};
  for (std::size_t i = first; i < values.size(); i += step) {
    weights[i] = values[i] > 0 ? whole_weight(values[i], scale.factors[bin_of(values[i])]) : 0;
    column.is_unchanged &= static_cast<double>(weights[i]) == values[i];
  }
  return column;
}

}  // namespace

WeightScale choose_scale(Counts counts, bool of_edges, const std::function<bool(double factor)>& are_whole) {
  WeightScale scale;
  const double plain_total = fill_factors(counts, 0, false, scale);
  if (plain_total == 0) return scale;
  const auto is_used = [](Index count) { return count > 0; };
  const double least = least_in(static_cast<int>(std::ranges::find_if(counts, is_used) - counts.begin()));
  const double largest =
      least_in(static_cast<int>(counts.rend() - std::find_if(counts.rbegin(), counts.rend(), is_used) - 1));
  if (largest <= kLargestExact && plain_total <= static_cast<double>(kWideLimit) && are_whole(1)) return scale;

  int exponent = sufficient_exponent(least, largest, are_whole);
  for (bool closes_gaps = false; fill_factors(counts, exponent, closes_gaps, scale) > kLargestScaledTotal;) {
    if (closes_gaps || !of_edges) --exponent;
    closes_gaps = of_edges;
  }
  scale.typical = scale.factors[median_bin(counts)];
  return scale;
}

Array<Sum> whole_edge_weights(Array<double> values, double asked, const std::string& file, RealWeights& real) {
  const double largest = values.empty() ? 0 : std::ranges::max(values);
  if (std::isinf(largest)) throw InputError(file, 0, "the values of a repeated edge add up to more than 1e308");
  Array<Sum> weights(values.size());
  if (asked == 0) {
    const ScaledColumn column = scale_column(values, 0, 1, true, weights);
    if (!column.is_unchanged) real = {.values = std::move(values), .scales = {column.typical}};
    return weights;
  }
  if (largest * asked > kLargestExact) {
    throw InputError(file, 0, join(KERF_TERM_WEIGHT_SCALE, " takes the largest value past 2^53; give a smaller one"));
  }
  std::ranges::transform(values, weights.begin(), [&](double value) { return whole_weight(value, asked); });
  return weights;
}

Array<Sum> whole_vertex_weights(Array<double> values, int constraints, RealWeights& real) {
  Array<Sum> weights(values.size());
  std::vector<double> scales;
  bool is_unchanged = true;
  for (int c = 0; c < constraints; ++c) {
    const ScaledColumn column = scale_column(values, c, constraints, false, weights);
    scales.push_back(column.typical);
    is_unchanged &= column.is_unchanged;
  }
  real = is_unchanged ? RealWeights() : RealWeights{.values = std::move(values), .scales = std::move(scales)};
  return weights;
}

}  // namespace kerf::io
