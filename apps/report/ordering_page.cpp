#include "report/ordering_page.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "common/library.hpp"
#include "report/html.hpp"
#include "report/image.hpp"

namespace kerf::report {
namespace {

// Without positions, in the order of the ids.
std::string pattern_figure(const cli::Graph& graph, std::span<const Vertex> positions) {
  constexpr int kLargestSide = 512;
  constexpr int kShades = 16;
  constexpr Colour kWhite{255, 255, 255};
  constexpr Colour kInk{16, 52, 112};
  const int side = std::clamp(graph.vertices, 1, kLargestSide);
  std::vector<Colour> palette = {kWhite};
  // A single entry must show beside a dense block.
  for (int shade = 0; shade < kShades; ++shade)
    palette.push_back(blend(kWhite, kInk, 0.4 + 0.6 * shade / (kShades - 1)));
  Image image(side, side, palette);

  std::vector<Index> entries(image.pixels.size());
  const auto pixel = [&](Vertex v) {
    return static_cast<int>(Index{positions.empty() ? v : positions[v]} * side / graph.vertices);
  };
  for (Vertex v = 0; v < graph.vertices; ++v) ++entries[image.index(pixel(v), pixel(v))];
  cli::each_edge(graph, [&](Vertex u, Vertex v) {
    ++entries[image.index(pixel(u), pixel(v))];
    ++entries[image.index(pixel(v), pixel(u))];
  });
  const double most = std::log1p(static_cast<double>(std::ranges::max(entries)));
  for (std::size_t i = 0; i < entries.size(); ++i) {
    if (entries[i] == 0) continue;
    image.pixels[i] = static_cast<std::uint8_t>(1 + (kShades - 1) * std::log1p(static_cast<double>(entries[i])) / most);
  }
  return fmt::format(
      "<img src=\"{0}\" width=\"{1}\" height=\"{1}\" alt=\"The matrix's pattern\" "
      "style=\"image-rendering: pixelated; border: 1px solid #dde2e8\">\n",
      image.data_url(), kLargestSide);
}

}  // namespace

std::string ordering_page(const std::string& title, const cli::Facts& facts, const cli::Table& trials,
                          const cli::Graph& graph, const std::vector<NamedOrdering>& orderings) {
  std::string html = section("Summary", facts_list(facts) + (trials.rows.empty() ? "" : html_table(trials)));
  const std::string caption =
      paragraph("Darker pixels hold more entries. A separator shows as the last rows and columns of its block.");
  for (const auto& [name, positions] : orderings) html += section(name, caption + pattern_figure(graph, positions));
  html += section("The matrix as given", pattern_figure(graph, {}));
  return page(title, fmt::format("Written by kerf {}", kerf_version()), html);
}

}  // namespace kerf::report
