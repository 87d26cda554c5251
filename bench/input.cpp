// The benchmark's graphs, from files and recipes.
#include <kerf/files.hpp>
#include <kerf/generate.hpp>
#include <optional>

#include "bench.hpp"
#include "common/recipe_name.hpp"
#include "delaunay.hpp"

namespace kerf::bench {
namespace {

BuiltGraph triangulate(std::int64_t vertices, kerf_device device) {
  const EdgeList edges = delaunay_edges(scatter_points(static_cast<std::int32_t>(vertices)));
  GraphView graph = GraphView::edges(vertices, view(edges.tails), view(edges.heads));
  graph.repeats = KERF_REPEATS_HEAVIEST;  // Rounding could list an edge twice.
  return open_context(device).build(graph);
}

}  // namespace

BuiltGraph load(const std::string& name, kerf_device device) {
  constexpr std::string_view kDelaunay = "delaunay:";
  if (name.starts_with(kDelaunay)) return triangulate(parse_count(name.substr(kDelaunay.size())), device);
  if (const std::optional<Recipe> recipe = cli::parse_recipe(name, parse_count))
    return generate(open_context(device), *recipe);
  const GraphFile file = read_graph(name);
  return {file, file->graph};
}

void write(const Settings& settings) {
  FileOptions options;
  options.format = "metis";
  write_graph(open_context(KERF_DEVICE_CPU), settings.operands[1], *load(settings.operands[0]), nullptr, options);
}

}  // namespace kerf::bench
