#include "io/weight_scale.hpp"

#include <limits>

#include "io/strings.hpp"

namespace kerf::io {
namespace {

constexpr double kLargestScaled = 1e6;
constexpr double kLargestExact = 0x1p53;
constexpr int kLargestExponent = std::numeric_limits<double>::max_exponent10;

template <class Test>
bool all_values(const std::vector<Arcs>& arcs, const Test& test) {
  for (const auto& [ends, values] : arcs) {
    for (std::size_t i = 0; i < values.size(); ++i) {
      if ((ends.empty() || ends[2 * i] != ends[2 * i + 1]) && !test(values[i])) return false;
    }
  }
  return true;
}

bool makes_whole(const std::vector<Arcs>& arcs, double factor) {
  // A decimal fraction and its product are each rounded once.
  const double tolerance = factor == 1 ? 0 : 4 * std::numeric_limits<double>::epsilon();
  return all_values(arcs, [&](double value) {
    const double scaled = value * factor;
    return std::abs(scaled - std::nearbyint(scaled)) <= tolerance * scaled;
  });
}

}  // namespace

// Parsed, because `pow` may round differently on another machine.
double power_of_ten(int exponent) { return parse_real(join("1e", exponent)).value_or(1); }

int choose_exponent(double largest, const std::function<bool(double factor)>& are_whole) {
  int exponent = 0;
  while (largest * power_of_ten(exponent) > kLargestScaled) --exponent;
  while (exponent >= 0 && exponent < kLargestExponent && largest * power_of_ten(exponent + 1) <= kLargestScaled &&
         !are_whole(power_of_ten(exponent))) {
    ++exponent;
  }
  return exponent;
}

WeightScale choose_scale(const std::vector<Arcs>& arcs, double asked, const std::string& file, Workers& workers) {
  double largest = 0;
  all_values(arcs, [&](double value) {
    largest = std::max(largest, value);
    return true;
  });
  if (asked != 0) {
    if (largest * asked <= kLargestExact) return {asked};
    throw InputError(file, 0, join(KERF_TERM_WEIGHT_SCALE, " takes the largest value past 2^53; give a smaller one"));
  }
  if (largest <= kLargestExact && makes_whole(arcs, 1)) return {1};

  const int exponent = choose_exponent(largest, [&](double factor) { return makes_whole(arcs, factor); });
  workers.warn(located(file, 0,
                       join("the values were multiplied by 1e", exponent, " and rounded to make whole weights; ",
                            KERF_TERM_WEIGHT_SCALE, " sets the factor")));
  return {power_of_ten(exponent)};
}

Array<Sum> whole_vertex_weights(std::vector<Arcs> by_constraint, const std::string& file, const Workers& workers) {
  const std::size_t constraints = by_constraint.size();
  Array<Sum> weights(constraints == 0 ? 0 : constraints * by_constraint[0].values.size());
  Workers silent({.threads = 1});
  std::vector<Arcs> one(1);
  for (std::size_t c = 0; c < constraints; ++c) {
    one[0] = std::move(by_constraint[c]);
    const WeightScale scale = choose_scale(one, 0, file, silent);
    if (scale.factor != 1) {
      workers.warn(located(file, 0,
                           join("vertex weight ", c + 1, " was multiplied by 1e", std::lround(std::log10(scale.factor)),
                                " and rounded to make it whole")));
    }
    for (std::size_t v = 0; v < one[0].values.size(); ++v)
      weights[v * constraints + c] = scale.weight(one[0].values[v]);
  }
  return weights;
}

}  // namespace kerf::io
