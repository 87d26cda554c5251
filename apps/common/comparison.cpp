#include "common/comparison.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace kerf::cli {
namespace {

template <class Number>
double ratio_of_means(const std::vector<Trial>& trials, Number Score::*measure) {
  double kerf = 0;
  double metis = 0;
  for (const Trial& trial : trials) {
    if (!trial.metis) continue;
    kerf += static_cast<double>(trial.kerf.*measure);
    metis += static_cast<double>(*trial.metis.*measure);
  }
  return kerf == metis ? 1 : kerf / metis;
}

std::string ratios_text(const std::optional<Ratios>& ratios) {
  if (!ratios) return "no result from METIS";
  return fmt::format("cut ratio {:.3f}, volume ratio {:.3f}, time ratio {:.2f}", ratios->cut, ratios->volume,
                     ratios->seconds);
}

std::string balance_cell(const Score& score) {
  const std::string empty = score.empty_parts > 0 ? fmt::format(", {} empty", grouped(score.empty_parts)) : "";
  return percent(score.imbalance) + empty + (score.missed.empty() ? "" : " (missed)");
}

}  // namespace

std::optional<Ratios> Series::ratios() const {
  if (std::ranges::none_of(trials, [](const Trial& trial) { return trial.metis.has_value(); })) return std::nullopt;
  return Ratios{ratio_of_means(trials, &Score::cut), ratio_of_means(trials, &Score::volume),
                ratio_of_means(trials, &Score::seconds)};
}

std::optional<Ratios> Comparison::ratios() const {
  Ratios logs{0, 0, 0};
  int count = 0;
  for (const Series& one : series) {
    const std::optional<Ratios> ratios = one.ratios();
    if (!ratios) continue;
    logs = {logs.cut + std::log(ratios->cut), logs.volume + std::log(ratios->volume),
            logs.seconds + std::log(ratios->seconds)};
    ++count;
  }
  if (count == 0) return std::nullopt;
  return Ratios{std::exp(logs.cut / count), std::exp(logs.volume / count), std::exp(logs.seconds / count)};
}

Table comparison_table(const Comparison& comparison) {
  const std::string objective = comparison.objective();
  Table table{{"k", "seed", "kerf " + objective, "METIS " + objective, "kerf imbalance", "METIS imbalance", "kerf time",
               "METIS time"},
              {}};
  for (const Series& series : comparison.series) {
    for (const auto& [seed, kerf, metis, metis_error] : series.trials) {
      table.rows.push_back({grouped(series.parts), std::to_string(seed), amount_text(comparison.objective(kerf)),
                            metis ? amount_text(comparison.objective(*metis)) : "failed", balance_cell(kerf),
                            metis ? balance_cell(*metis) : "-", duration(kerf.seconds),
                            metis ? duration(metis->seconds) : "-"});
    }
  }
  return table;
}

Facts comparison_facts(const Comparison& comparison) {
  Facts facts;
  for (const Series& series : comparison.series) {
    facts.emplace_back(fmt::format("kerf / METIS, k = {}", grouped(series.parts)), ratios_text(series.ratios()));
  }
  if (facts.size() > 1) facts.emplace_back("Geometric mean", ratios_text(comparison.ratios()));
  return facts;
}

}  // namespace kerf::cli
