#include <fmt/format.h>

#include <algorithm>
#include <kerf/generate.hpp>

#include "cli/flags.hpp"
#include "cli/outputs.hpp"
#include "cli/problem.hpp"
#include "common/library.hpp"
#include "common/values.hpp"

namespace kerf::cli {
namespace {

std::int64_t parse_positive(std::string_view text) { return parse_whole(text, 1); }

void set_size(Settings& settings, const std::string& text) {
  Recipe& recipe = settings.recipe;
  if (recipe.kind == KERF_RECIPE_GEOMETRIC) recipe.vertices = parse_positive(text);
  if (recipe.kind == KERF_RECIPE_RMAT) recipe.scale = parse_whole(text, 0);
  if (recipe.kind != KERF_RECIPE_GRID) return;
  const std::vector<std::int64_t> extents = parse_list(text, 'x', parse_positive);
  if (extents.size() != 2 && extents.size() != 3) refuse_value(text, "a grid's size, such as 100x100 or 64x64x64");
  std::ranges::copy(extents, recipe.extents);
  recipe.dimensions = static_cast<int>(extents.size());
}

// The operands are applied before the flags, so the kind is known.
Recipe& recipe_of(Settings& settings, std::initializer_list<kerf_recipe_kind> kinds) {
  Recipe& recipe = settings.recipe;
  if (std::ranges::count(kinds, recipe.kind) == 0) throw UsageError("does not apply to this kind of graph");
  return recipe;
}

Flags recipe_flags() {
  return {
      {"--diagonals", "", "grid: the 9- or 27-point stencil in place of the 5- or 7-point one",
       [](Settings& s, Text) { recipe_of(s, {KERF_RECIPE_GRID}).diagonals = 1; }},
      {"--dimensions", "D", "geometric: 2 (default) or 3",
       [](Settings& s, Text text) {
         recipe_of(s, {KERF_RECIPE_GEOMETRIC}).dimensions = static_cast<int>(parse_whole(text, 2, 3));
       }},
      {"--degree", "MEAN", "geometric: the expected degree (default 12)",
       [](Settings& s, Text text) { recipe_of(s, {KERF_RECIPE_GEOMETRIC}).degree = parse_real(text); }},
      {"--edge-factor", "F", "rmat: the edges drawn per vertex (default 16)",
       [](Settings& s, Text text) { recipe_of(s, {KERF_RECIPE_RMAT}).edge_factor = parse_positive(text); }},
      {"--probabilities", "A,B,C", "rmat: the chances of the first three quadrants (default 0.57,0.19,0.19)",
       [](Settings& s, Text text) {
         const std::vector<double> chances = parse_list(text, ',', parse_real);
         if (chances.size() != 3) refuse_value(text, "three numbers, such as 0.57,0.19,0.19");
         std::ranges::copy(chances, recipe_of(s, {KERF_RECIPE_RMAT}).probabilities);
       }},
      {"--seed", "N", "geometric and rmat: the same seed gives the same graph on every device (default 1)",
       [](Settings& s, Text text) {
         recipe_of(s, {KERF_RECIPE_GEOMETRIC, KERF_RECIPE_RMAT}).seed = parse_seed(text);
       }},
  };
}

void write_coordinates(const std::vector<double>& values, int dimensions, io::OutputFile& file) {
  for (auto point = values.begin(); point != values.end(); point += dimensions) {
    file.write(fmt::format("{}\n", fmt::join(point, point + dimensions, " ")));
  }
}

Exit run_generate(const Settings& given) {
  Settings settings = given;
  if (settings.out.graph.empty()) settings.out.graph = "-";
  check_settings(settings);
  const Context context(settings.device);
  const Recipe& recipe = settings.recipe;
  const BuiltGraph graph = generate(context, recipe);
  context.trim();

  OutputSet files;
  if (!settings.out.coordinates.empty()) {
    write_coordinates(generate_coordinates(context, recipe, *graph), recipe.dimensions,
                      files.open(settings.out.coordinates));
  }
  return conclude_with_graph(settings, Graph(*graph), files);
}

}  // namespace

Command generate_command() {
  const Flags operands = {
      {"KIND", "", "grid (a stencil), geometric (random points, joined where they lie close) or rmat (skewed degrees)",
       [](Settings& s, Text text) {
         s.recipe.kind = parse_choice<kerf_recipe_kind>(
             text, {{"grid", KERF_RECIPE_GRID}, {"geometric", KERF_RECIPE_GEOMETRIC}, {"rmat", KERF_RECIPE_RMAT}});
       }},
      {"SIZE", "",
       "grid: such as 100x100 or 64x64x64; geometric: the number of vertices; rmat: its logarithm to base 2",
       set_size}};
  const Flags output = {
      {"-o,--output", "FILE", "The file to write, in the format of its extension (default: standard output)",
       [](Settings& s, Text text) { s.out.graph = text; }},
      graph_format_flag(),
      {"--coordinates", "FILE", "grid and geometric: also write where the vertices lie",
       [](Settings& s, Text text) {
         recipe_of(s, {KERF_RECIPE_GRID, KERF_RECIPE_GEOMETRIC});
         s.out.coordinates = text;
       }},
      quiet_flag()};
  return {"generate",
          "Make a grid, a random geometric graph or an R-MAT graph",
          {{"Operands", operands}, {"Output", output}, {"Shape", recipe_flags()}, {"Device", device_flags()}},
          {{"Make a 3D stencil", "kerf generate grid 64x64x64 -o cube.graph"},
           {"Make a graph that can be drawn", "kerf generate geometric 20000 -o points.graph --coordinates points.xy"},
           {"Make a large skewed graph in the binary format", "kerf generate rmat 22 --edge-factor 16 -o rmat22.kerf"}},
          run_generate};
}

}  // namespace kerf::cli
