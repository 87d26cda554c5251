// The METIS graph format.
#include "io/metis_graph.hpp"

#include "core/limits.hpp"
#include "io/formats.hpp"

namespace kerf::io {
namespace {

// The hundreds digit announces sizes to METIS and vertex numbers to Chaco, and both call their files .graph.
void check_sizes_are_not_numbers(const Text& text, const GraphHeader& header, const HostGraph& graph, bool is_stated,
                                 const Workers& workers) {
  constexpr Vertex kMostByChance = 9;
  if (graph.vertices == 1 || graph.vertex_sizes.empty()) return;
  for (Vertex v = 0; v < graph.vertices; ++v) {
    if (graph.vertex_sizes[v] != v + 1) return;
  }
  const std::string doubt =
      "each row starts with its own number, as in a Chaco file, where METIS has the vertex's size";
  if (!is_stated && graph.vertices > kMostByChance) {
    text.fail(header.layout.header,
              join(doubt, "; ", KERF_TERM_FORMAT, " chaco or ", KERF_TERM_FORMAT, " metis says which it is"));
  }
  workers.warn(text.message(header.layout.header, doubt + "; they are read as sizes"));
}

}  // namespace

// Programs that write loops, repeats or one direction disagree on how to count them, and any of their ways will do.
bool counts_entries(const GraphHeader& header, Index listed, Index loops, bool symmetrize) {
  const Index proper = listed - loops;
  return header.edges == listed / 2 || header.edges == proper / 2 || header.edges == proper / 2 + loops ||
         (symmetrize && header.edges == listed);
}

void check_edge_count(const Text& text, const GraphHeader& header, Index listed, Index loops, Index edges,
                      bool symmetrize) {
  if (header.edges == edges || header.edges == edges + loops || counts_entries(header, listed, loops, symmetrize))
    return;
  text.fail(header.layout.header,
            join("the header announces ", header.edges, " edges, but the rows hold ", edges,
                 header.edges == listed ? join("; it must count each edge once, not once per direction (",
                                               KERF_TERM_SYMMETRIZE, " allows both)")
                                        : Message()));
}

GraphHeader parse_graph_header(const Text& text, const Workers& workers) {
  const char* const at = text.next_content(text.begin());
  if (at == text.end()) text.fail(nullptr, "the file holds no header, only comments and blank lines");
  Words words(text, at);
  const Index vertices = words.natural("the number of vertices");
  const Index edges = words.natural("the number of edges");
  const Index format = words.more() ? words.natural("the format code") : 0;
  const Index constraints = words.more() ? words.natural("the number of weights per vertex") : 0;

  if (vertices == 0) text.fail(at, "the header announces no vertices");
  if (vertices > kMaxVertices) {
    text.fail(at, join("the header announces ", vertices, " vertices; the limit is ", kMaxVertices));
  }
  if (format > 111) text.fail(at, join("the format code is ", format, ", but must be up to three digits, each 0 or 1"));
  const bool vertex_weights = format / 10 % 10 == 1;
  if (constraints > 0 && !vertex_weights) {
    text.fail(at, join("the header gives a number of weights per vertex, but its format code, ", format,
                       ", has no vertex weights; 10 and 11 have"));
  }
  if (constraints > kMaxConstraints) {
    text.fail(at, join("the header announces ", constraints, " weights per vertex; the limit is ", kMaxConstraints));
  }
  if (format % 10 > 1 || format / 10 % 10 > 1) {
    workers.warn(text.message(at, join("digits above 1 in the format code ", format, " count as 0, as in METIS")));
  }
  return {{.header = at,
           .rows = vertices,
           .sizes = format / 100 == 1,
           .row_weights = vertex_weights ? static_cast<int>(greater<Index>(constraints, 1)) : 0,
           .entry_weights = format % 10 == 1,
           .largest_id = vertices},
          edges};
}

HostGraph graph_of_body(const GraphHeader& header, MetisRows body, const RowPlaces& places, bool symmetrize,
                        Workers& workers) {
  const Text& text = places.text;
  const RowLayout& layout = header.layout;
  auto& [rows, sizes, vertex_weights, last_row_is_implied] = body;
  const Index listed = rows.offsets.back();
  workers.aim_at(0.8);
  const Removed removed = tidy(rows, Repeats::kAdd, workers);
  workers.aim_at(0.95);
  if (const auto entry = first_unanswered(rows, workers)) {
    // A missing last row that others point to means a file that was cut short.
    if (last_row_is_implied && entry->head + 1 == layout.rows && !symmetrize) fail_short(text, layout, layout.rows - 1);
    if (!symmetrize) places.fail_asymmetric(rows, *entry, removed);
    rows = symmetrized(rows, workers);
  }
  check_edge_count(text, header, listed, removed.loops.count, rows.offsets.back() / 2, symmetrize);

  HostGraph graph = graph_of_rows(std::move(rows), text.name());
  graph.constraints = greater(layout.row_weights, 1);
  graph.vertex_weights =
      checked_weights(std::move(vertex_weights), graph.constraints, text.name(), "the vertex weights");
  graph.vertex_sizes = checked_weights(std::move(sizes), 1, text.name(), "the vertex sizes");
  places.warn_of(removed, workers);
  return graph;
}

HostGraph parse_metis_body(const Text& text, GraphHeader header, bool symmetrize, Workers& workers) {
  const RowPlaces places{text, [&](Vertex v) { return find_row(text, header.layout, v); }};
  const auto parse = [&] {
    return graph_of_body(header, parse_rows(text, header.layout, workers), places, symmetrize, workers);
  };
  try {
    return parse();
  } catch (const InputError& first_error) {
    if (!has_loose_remarks(text, header.layout)) throw;
    header.layout.remarks_are_rows = true;
    try {
      return parse();
    } catch (const InputError&) {
      throw first_error;  // NOLINT(misc-throw-by-value-catch-by-reference): the likelier reading explains more.
    }
  }
}

HostGraph parse_metis(const Text& text, const ReadOptions& options, Workers& workers) {
  const GraphHeader header = parse_graph_header(text, workers);
  HostGraph graph;
  try {
    graph = parse_metis_body(text, header, options.symmetrize, workers);
  } catch (const InputError& error) {
    if (!reads_as_chaco(text, header, options.symmetrize)) throw;
    throw InputError(error, join("; it is valid as a Chaco file, which ", KERF_TERM_FORMAT, " chaco reads"));
  }
  check_sizes_are_not_numbers(text, header, graph, options.format.has_value(), workers);
  return graph;
}

void write_metis(const HostGraph& graph, bool for_chaco, OutputFile& file, Workers& workers) {
  const bool sizes = !for_chaco && !graph.vertex_sizes.empty();
  const bool vertex_weights = !graph.vertex_weights.empty();
  const bool edge_weights = !graph.edge_weights.empty();
  file.write(join(graph.vertices, " ", graph.edges()));
  if (sizes || vertex_weights || edge_weights) file.write(join(" ", sizes, vertex_weights, edge_weights));
  if (vertex_weights && graph.constraints > 1) file.write(join(" ", graph.constraints));
  file.write("\n");

  std::vector<std::int64_t> row;
  each_vertex_written(graph, workers, [&](Vertex v) {
    row.clear();
    if (sizes) row.push_back(graph.vertex_sizes[v]);
    for (int c = 0; vertex_weights && c < graph.constraints; ++c) {
      row.push_back(graph.vertex_weights[Index{v} * graph.constraints + c]);
    }
    for (Index e = graph.offsets[v]; e < graph.offsets[v + 1]; ++e) {
      row.push_back(graph.neighbours[e] + 1);
      if (edge_weights) row.push_back(graph.edge_weights[e]);
    }
    if (row.empty()) file.write("\n");
    for (std::size_t i = 0; i < row.size(); ++i) file.write(row[i], i + 1 < row.size() ? ' ' : '\n');
  });
}

}  // namespace kerf::io
