#include "partition/balance.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <limits>
#include <numeric>
#include <string>

#include "core/failure.hpp"

namespace kerf {
namespace {

__extension__ using Huge = __int128;

constexpr Sum kLargestDenominator = Sum{1} << 62U;
// By default a part may fall short by this many times the imbalance, but keeps half of its target.
constexpr int kFloorSlack = 5;
constexpr Sum kLowestFloor = kMillion / 2;

struct Fraction {
  Sum numerator;
  Sum denominator;
};

// The first convergent of `value`, 0 to 1, within a relative error. It reads 0.1 as a tenth and 0.333... as a third,
// so that a target that is meant to be whole is not rounded up.
Fraction simplest_fraction(long double value, double error) {
  Fraction older{0, 1};
  Fraction newer{1, 0};
  for (long double rest = value;; rest = 1 / (rest - std::floor(rest))) {
    if (std::floor(rest) * newer.denominator + older.denominator > kLargestDenominator) {
      return newer.numerator == 0 ? Fraction{1, kLargestDenominator} : newer;
    }
    const auto term = static_cast<Sum>(rest);
    older = {term * newer.numerator + older.numerator, term * newer.denominator + older.denominator};
    std::swap(older, newer);
    if (std::abs(value * newer.denominator - newer.numerator) <= error * newer.numerator) return newer;
  }
}

std::vector<Fraction> whole_fractions(const std::vector<Sum>& shares) {
  const Sum total = std::reduce(shares.begin(), shares.end());
  std::vector<Fraction> fractions;
  fractions.reserve(shares.size());
  for (const Sum share : shares) fractions.push_back({share, total});
  return fractions;
}

std::vector<Fraction> fractions_of(const std::vector<double>& shares, double precision) {
  const auto total = std::accumulate(shares.begin(), shares.end(), 0.0L);
  if (total < kLargestDenominator && std::ranges::all_of(shares, [](double s) { return s == std::floor(s); })) {
    return whole_fractions({shares.begin(), shares.end()});
  }
  std::vector<Fraction> fractions;
  fractions.reserve(shares.size());
  for (const double share : shares) fractions.push_back(simplest_fraction(share / total, 4 * precision));
  return fractions;
}

// One constraint's share of the rules.
class Constraint {
 public:
  Constraint(const BalanceRules& rules, std::size_t index, Sum total) : rules_(rules), index_(index), total_(total) {}

  void fill(Balance& balance) const {
    const std::vector<Fraction> shares = fractions();
    const Sum imbalance = rules_.imbalances[index_];
    const Sum least = rules_.min_weight.value_or(std::max(kMillion - kFloorSlack * imbalance, kLowestFloor));
    Huge floors = 0;
    Huge targets = 0;
    for (Part part = 0; part < rules_.parts; ++part) {
      const Fraction share = shares[part];
      const Huge whole = Huge{total_} * share.numerator / share.denominator;
      const Huge rest = Huge{total_} * share.numerator % share.denominator;
      const auto scaled = [&](Sum millionths) {
        const Huge value = (whole * millionths + rest * millionths / share.denominator) / kMillion;
        return static_cast<Sum>(std::min<Huge>(value, std::numeric_limits<Sum>::max()));
      };
      Bounds& bounds = balance.bounds[at(part)];
      bounds = {scaled(least), static_cast<Sum>(whole) + (rest > 0 ? 1 : 0), scaled(kMillion + imbalance)};
      balance.exact_targets[at(part)] =
          static_cast<double>(static_cast<long double>(total_) * share.numerator / share.denominator);
      floors += bounds.floor;
      targets += bounds.target;
    }
    // Fractions that were recovered one by one need not add up to exactly 1. The largest part absorbs the difference.
    Part largest = 0;
    for (Part part = 0; part < rules_.parts; ++part) {
      if (balance.bounds[at(part)].target > balance.bounds[at(largest)].target) largest = part;
    }
    Bounds& absorber = balance.bounds[at(largest)];
    absorber.target += static_cast<Sum>(std::max<Huge>(total_ - targets, 0));
    absorber.floor -= static_cast<Sum>(std::clamp<Huge>(floors - total_, 0, absorber.floor));
    for (Part part = 0; part < rules_.parts; ++part) settle_ceiling(part, balance.bounds[at(part)]);
  }

 private:
  [[nodiscard]] std::size_t at(Part part) const { return part * rules_.imbalances.size() + index_; }
  [[nodiscard]] std::string name() const {
    return rules_.imbalances.size() == 1 ? "" : " in constraint " + std::to_string(index_);
  }
  [[nodiscard]] std::string text(Sum weight) const {
    return weight_text(weight, rules_.weight_scales.empty() ? 1 : rules_.weight_scales[index_]);
  }

  template <class T>
  [[nodiscard]] std::vector<T> column(const std::vector<T>& table) const {
    std::vector<T> values(table.empty() ? 0 : rules_.parts);
    for (std::size_t part = 0; part < values.size(); ++part) values[part] = table[at(static_cast<Part>(part))];
    return values;
  }

  // Without shares, parts that all have a ceiling fill up in proportion to it.
  [[nodiscard]] std::vector<Fraction> fractions() const {
    std::vector<Sum> ceilings = column(rules_.ceilings);
    if (!ceilings.empty() && std::ranges::min(ceilings) != kNone && total_ > 0) {
      for (Sum& ceiling : ceilings) ceiling = std::min(ceiling, total_);
      const auto room = std::accumulate(ceilings.begin(), ceilings.end(), Huge{0});
      if (room < total_) {
        throw Failure(Cause::kBadArgument, "ceilings add up to " + text(static_cast<Sum>(room)) + name() +
                                               ", but the vertices weigh " + text(total_));
      }
      if (rules_.shares.empty()) {
        if (room < kLargestDenominator) return whole_fractions(ceilings);
        return fractions_of({ceilings.begin(), ceilings.end()}, std::numeric_limits<double>::epsilon());
      }
    }
    if (!rules_.shares.empty()) return fractions_of(column(rules_.shares), rules_.share_precision);
    return std::vector<Fraction>(rules_.parts, {1, rules_.parts});
  }

  void settle_ceiling(Part part, Bounds& bounds) const {
    if (rules_.ceilings.empty() || rules_.ceilings[at(part)] == kNone) {
      bounds.ceiling = std::max(bounds.ceiling, bounds.target);
      return;
    }
    bounds.ceiling = rules_.ceilings[at(part)];
    if (bounds.ceiling >= bounds.target) return;
    throw Failure(Cause::kBadArgument, "ceilings allow part " + std::to_string(part) + " a weight of " +
                                           text(bounds.ceiling) + name() + ", below its target of " +
                                           text(bounds.target) +
                                           "; give targets that fit, or a ceiling for every part and no targets");
  }

  const BalanceRules& rules_;
  std::size_t index_;
  Sum total_;
};

}  // namespace

std::string weight_text(Sum weight, double scale) {
  if (scale == 1) return std::to_string(weight);
  constexpr int kDigits = 12;
  std::array<char, 32> text{};
  const double value = static_cast<double>(weight) / scale;
  return {text.data(), std::to_chars(text.data(), &text.back(), value, std::chars_format::general, kDigits).ptr};
}

Balance make_balance(const BalanceRules& rules, const std::vector<Sum>& totals) {
  const std::size_t size = rules.parts * totals.size();
  Balance balance{std::vector<Bounds>(size), std::vector<double>(size)};
  for (std::size_t c = 0; c < totals.size(); ++c) Constraint(rules, c, totals[c]).fill(balance);
  return balance;
}

}  // namespace kerf
