#include "report/report.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "common/summary.hpp"
#include "report/chart.hpp"
#include "report/figures.hpp"
#include "report/html.hpp"

namespace kerf::report {
namespace {

constexpr std::size_t kMostListedParts = 16;
constexpr std::size_t kMostListedTrials = 100;

std::string signature() { return fmt::format("Written by kerf {}", kerf_version()); }

std::string verdict_banner(const kerf_result& result) {
  const std::string warning = *result.warning == '\0' ? "" : paragraph(fmt::format("Warning: {}", result.warning));
  if (result.feasible != 0) return paragraph("Every constraint holds.", "good") + warning;
  return paragraph(fmt::format("A constraint is missed: {}", result.message), "bad") + warning;
}

std::string parts_table(const cli::Amounts& amounts) {
  const kerf_result& result = amounts.result;
  std::vector<std::int64_t> parts(result.parts);
  std::iota(parts.begin(), parts.end(), 0);
  std::string caption;
  if (parts.size() > kMostListedParts) {
    std::ranges::partial_sort(parts, parts.begin() + kMostListedParts, {},
                              [&](std::int64_t part) { return std::pair(-result.part_sends[part], part); });
    parts.resize(kMostListedParts);
    caption = paragraph(fmt::format("The {} parts that send the most.", kMostListedParts));
  }
  cli::Table table{{"part", "vertices", "weight", "boundary", "halo", "sends", "receives", "neighbours"}, {}};
  if (result.part_pieces != nullptr) table.header.emplace_back("pieces");
  for (const std::int64_t part : parts) {
    std::vector<std::string>& row = table.rows.emplace_back();
    row = {cli::grouped(part), cli::grouped(result.part_vertices[part]),
           cli::amount_text(amounts.part_weight(part, 0))};
    for (const std::int64_t value : {result.part_boundaries[part], result.part_halos[part], result.part_sends[part],
                                     result.part_receives[part], result.part_neighbours[part]}) {
      row.push_back(cli::grouped(value));
    }
    if (result.part_pieces != nullptr) row.push_back(cli::grouped(result.part_pieces[part]));
  }
  return caption + html_table(table);
}

// `prefix` starts each heading.
std::string partition_sections(const Subject& subject, const std::string& prefix) {
  const kerf_result& result = subject.result;
  const cli::Facts facts =
      cli::joined(cli::quality_facts(subject.amounts), subject.read_seconds ? cli::run_facts(result) : cli::Facts());
  std::string html = section(prefix + "Summary", verdict_banner(result) + facts_list(facts));
  if (subject.coordinates) html += section(prefix + "The graph by part", graph_figure(subject));
  html += section(prefix + "Part weights", weight_figures(subject.amounts));
  html += section(prefix + "Communication matrix", matrix_figure(result));
  html += section(prefix + "Message sizes", message_size_figure(result));
  if (result.hierarchy_levels > 0)
    html += section(prefix + "Traffic in the machine", hierarchy_figure(subject.amounts));
  return html + section(prefix + "Parts", parts_table(subject.amounts));
}

std::string run_sections(const kerf_result& run, double edge_scale, std::optional<double> read_seconds,
                         const std::string& prefix) {
  return section(prefix + "Time per phase", phase_figure(run, read_seconds)) +
         (run.level_count > 0 ? section(prefix + "Cut per level", level_figure(run, edge_scale)) : "");
}

std::string ratio_bars(const cli::Comparison& comparison) {
  std::vector<Bar> bars = {{"METIS", 1, "1", kGrey}};
  for (const cli::Series& series : comparison.series) {
    const std::optional<cli::Ratios> ratios = series.ratios();
    if (!ratios || !std::isfinite(comparison.objective(*ratios))) continue;
    const double ratio = comparison.objective(*ratios);
    bars.push_back({fmt::format("kerf, k = {}", cli::grouped(series.parts)), ratio, fmt::format("{:.3f}", ratio)});
  }
  const std::string caption =
      fmt::format("The mean {} as a multiple of METIS's; less is better.", comparison.objective());
  return paragraph(caption) + bar_list(bars, caption);
}

std::string trials_table(const cli::Comparison& comparison) {
  cli::Table table = cli::comparison_table(comparison);
  if (table.rows.size() <= kMostListedTrials) return html_table(table);
  const std::string caption = fmt::format("The first {} of {}.", kMostListedTrials, table.rows.size());
  table.rows.resize(kMostListedTrials);
  return paragraph(caption) + html_table(table);
}

}  // namespace

std::string partition_page(const Subject& subject) {
  std::string html = partition_sections(subject, "");
  if (subject.read_seconds) html += run_sections(subject.result, subject.amounts.edge_scale, subject.read_seconds, "");
  return page(fmt::format("{} in {}", subject.name, cli::counted(subject.result.parts, "part", "parts")), signature(),
              html);
}

std::string comparison_page(const std::string& graph_name, const cli::Comparison& comparison, const kerf_result& run,
                            const std::vector<Subject>& subjects) {
  std::string summary = paragraph(cli::comparison_verdict(comparison, cli::device_text(run)));
  for (std::size_t i = 0; i < std::min(comparison.failures.size(), kMostListedTrials); ++i) {
    summary += paragraph(comparison.failures[i], "bad");
  }
  const cli::Facts setting = {{"Graph", cli::graph_size(comparison.vertices, comparison.edges)},
                              {"Device", cli::device_text(run)}};
  summary += facts_list(cli::joined(setting, cli::comparison_facts(comparison))) + ratio_bars(comparison);
  std::string html = section("Comparison", summary) +
                     section("Runs", trials_table(comparison) + paragraph("The sections below show the first run."));
  for (const Subject& subject : subjects) {
    html += partition_sections(subject, subject.name + ": ");
    if (&subject == &subjects.front())
      html += run_sections(run, subject.amounts.edge_scale, std::nullopt, subject.name + ": ");
  }
  return page("kerf and METIS on " + graph_name, signature(), html);
}

}  // namespace kerf::report
