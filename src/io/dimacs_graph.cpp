// The formats of the DIMACS and PACE challenges: a line `p KIND vertices edges`, then a line for each edge.
#include <algorithm>
#include <array>
#include <atomic>

#include "core/limits.hpp"
#include "io/formats.hpp"
#include "io/rows.hpp"

namespace kerf::io {
namespace {

constexpr std::array<std::string_view, 9> kDimacsKinds{"sp", "edge", "edges", "col", "max", "tw", "tdp", "cep", "ds"};

struct ProblemLine {
  const char* at = nullptr;
  Index vertices = 0;
  Index edges = 0;
};

bool is_dimacs_comment(std::string_view first_word) { return first_word.empty() || first_word[0] == 'c'; }

const char* next_dimacs_line(const Text& text, const char* at) {
  while (at < text.end() && is_dimacs_comment(Words(text, at).word())) at = text.next_line(at);
  return at;
}

bool skip_dimacs_kind(Words& words) {
  return words.word() == "p" && std::ranges::count(kDimacsKinds, lower_case(words.word())) > 0;
}

ProblemLine parse_problem_line(const Text& text) {
  const char* const at = next_dimacs_line(text, text.begin());
  if (at == text.end()) text.fail(nullptr, "the file holds only comments and blank lines");
  Words words(text, at);
  if (!skip_dimacs_kind(words)) {
    text.fail(at, join("expected a line such as 'p sp VERTICES ARCS' or 'p edge VERTICES EDGES', but found ",
                       shown(trimmed(text.line(at)))));
  }
  const Index vertices = words.natural("the number of vertices");
  const Index edges = words.natural("the number of edges");
  if (vertices == 0) text.fail(at, "the header announces no vertices");
  check_announced_size(text, at, {vertices, "vertices"}, {edges, "edges"});
  return {at, vertices, edges};
}

Arcs parse_dimacs_arcs(const Text& text, const Chunk& chunk, Index vertices, bool weighted,
                       std::atomic<bool>& describes_nodes) {
  Arcs arcs;
  for (Words words(text, chunk.begin); words.at() < chunk.end; words.next_line()) {
    if (!words.more()) continue;
    const std::string_view mark = is_digit(*words.at()) ? "e" : words.word();  // PACE writes no mark.
    if (mark == "n") describes_nodes = true;
    if (mark == "n" || is_dimacs_comment(mark)) continue;
    if (mark != "a" && mark != "e") {
      text.fail(words.at(), join("expected a line that starts with a, e or c, but found ", shown(mark)));
    }
    for (int end = 0; end < 2; ++end) {
      const Index id = words.natural("a vertex");
      if (id == 0 || id > vertices) {
        text.fail(words.at(), join("a vertex is ", id, ", but they run from 1 to ", vertices));
      }
      arcs.ends.push_back(static_cast<Vertex>(id - 1));
    }
    // An arc without its length may have been cut short.
    const double value = mark == "a" || words.more() ? words.real("the arc's length") : 1;
    if (words.more()) text.fail(words.at(), "an edge has two vertices and a value, and no more");
    if (!weighted) continue;
    if (value < 0)
      text.fail(words.at(),
                join("an edge weight cannot be negative; without ", KERF_TERM_WEIGHTS, " the values are not used"));
    arcs.values.push_back(value);
  }
  return arcs;
}

}  // namespace

bool has_dimacs_banner(const Text& text) {
  const char* const at = next_dimacs_line(text, text.begin());
  if (at == text.end()) return false;
  Words words(text, at);
  return skip_dimacs_kind(words) && parse_whole(words.word()) && parse_whole(words.word());
}

HostGraph parse_dimacs(const Text& text, const ReadOptions& options, Workers& workers) {
  const ProblemLine header = parse_problem_line(text);
  const std::vector<Chunk> chunks = text.chunks(text.next_line(header.at));
  std::vector<Arcs> arcs(chunks.size());
  std::atomic<bool> describes_nodes = false;
  workers.aim_at(0.6);
  workers.each(std::ssize(chunks), [&](Index i) {
    arcs[i] = parse_dimacs_arcs(text, chunks[i], header.vertices, wants_weights(options), describes_nodes);
  });
  Index listed = 0;
  for (const Arcs& some : arcs) listed += std::ssize(some.ends) / 2;
  HostGraph graph =
      graph_of_rows(rows_of_arcs(static_cast<Vertex>(header.vertices), std::move(arcs), options, workers), text.name());
  // Some files list both directions and count each edge once.
  if (listed != header.edges && (graph.edges() != header.edges || listed != 2 * header.edges)) {
    text.fail(header.at, join("the header announces ", header.edges, " edges, but the file lists ", listed));
  }
  if (describes_nodes) workers.warn(text.message(nullptr, "the lines that start with n are not used"));
  return graph;
}

void write_dimacs(const HostGraph& graph, OutputFile& file, Workers& workers) {
  file.write(join("p sp ", graph.vertices, " ", graph.neighbours.size(), "\n"));
  each_vertex_written(graph, workers, [&](Vertex v) {
    for (Index e = graph.offsets[v]; e < graph.offsets[v + 1]; ++e) {
      file.write("a ");
      file.write(v + 1, ' ');
      file.write(graph.neighbours[e] + 1, ' ');
      file.write(graph.edge_weights.empty() ? 1 : graph.edge_weights[e], '\n');
    }
  });
}

}  // namespace kerf::io
