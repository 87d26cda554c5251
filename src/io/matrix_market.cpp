// MatrixMarket coordinate files.
#include <algorithm>
#include <cmath>
#include <complex>
#include <limits>
#include <span>

#include "core/limits.hpp"
#include "io/formats.hpp"
#include "io/rows.hpp"

namespace kerf::io {
namespace {

constexpr std::string_view kBanner = "matrixmarket";

struct MatrixHeader {
  const char* at = nullptr;  // The line of sizes.
  int values = 0;            // Per entry.
  Index order = 0;
  Index entries = 0;
};

// Past the percent signs, of which some programs write one.
Words banner_words(const Text& text) {
  const char* at = text.begin();
  while (at + 1 < text.end() && (*at == '%' || *at == '\n' || is_blank(*at))) ++at;
  return {text, at};
}

// Returns the number of values in an entry. The symmetry does not matter: both directions are taken in any case.
int parse_banner(const Text& text) {
  Words words = banner_words(text);
  const char* const at = words.at();
  if (lower_case(words.word()) != kBanner) {
    text.fail(text.begin(), "expected a first line such as '%%MatrixMarket matrix coordinate real general'");
  }
  const auto one_of = [&](std::initializer_list<std::string_view> choices, const char* expected) {
    std::string word = lower_case(words.word());
    if (std::find(choices.begin(), choices.end(), word) != choices.end()) return word;
    text.fail(at, join("expected ", expected, " in the banner, but found ", shown(word)));
  };
  one_of({"matrix"}, "'matrix'");
  one_of({"coordinate"}, "'coordinate' (a dense array is not a graph)");
  const std::string field = one_of({"pattern", "integer", "unsigned-integer", "real", "double", "complex"},
                                   "pattern, integer, real or complex");
  one_of({"general", "symmetric", "skew-symmetric", "hermitian"}, "general, symmetric, skew-symmetric or hermitian");
  if (field == "pattern") return 0;
  return field == "complex" ? 2 : 1;
}

MatrixHeader parse_matrix_header(const Text& text) {
  const int values = parse_banner(text);
  const char* const at = text.next_content(text.next_line(banner_words(text).at()));
  if (at == text.end()) text.fail(text.last_line(), "the file ends before the line that gives the matrix's size");
  Words words(text, at);
  const Index rows = words.natural("the number of rows");
  const Index columns = words.natural("the number of columns");
  const Index entries = words.natural("the number of entries");
  if (rows != columns) {
    text.fail(at, join("the matrix has ", rows, " rows and ", columns, " columns; only a square one is a graph"));
  }
  if (rows == 0) text.fail(at, "the matrix has no rows");
  check_announced_size(text, at, {rows, "rows"}, {entries, "entries"});
  return {at, values, rows, entries};
}

// The values are as written: `header.values` for each entry.
Arcs parse_entries(const Text& text, const Chunk& chunk, const MatrixHeader& header, bool weighted) {
  Arcs arcs;
  for (Words words(text, chunk.begin); words.at() < chunk.end; words.next_line()) {
    if (!words.more()) continue;
    for (const char* what : {"a row number", "a column number"}) {
      const Index id = words.natural(what);
      if (id == 0 || id > header.order) {
        text.fail(words.at(), join(what, " is ", id, ", but they run from 1 to ", header.order));
      }
      arcs.ends.push_back(static_cast<Vertex>(id - 1));
    }
    if (weighted) {
      if (header.values > 0) arcs.values.push_back(words.real("a finite value"));
      if (header.values > 1) arcs.values.push_back(words.real("a finite imaginary part"));
      if (words.more()) text.fail(words.at(), "the entry has more values than the banner announces");
      continue;
    }
    // Unused values may be anything, NaN included, but a missing one means that the last number may be cut short.
    for (int i = 0; i < header.values; ++i) {
      if (words.word().empty()) text.fail(words.at(), "the line ends where a value should follow");
    }
  }
  return arcs;
}

// Slow: for messages.
const char* find_entry(const Text& text, const MatrixHeader& header, Index place) {
  const char* at = header.at;
  for (Index i = 0; i <= place; ++i) at = text.next_content(text.next_line(at));
  return at;
}

void check_entry_count(const Text& text, const MatrixHeader& header, const std::vector<Arcs>& arcs) {
  Index found = 0;
  for (const Arcs& some : arcs) found += static_cast<Index>(some.ends.size()) / 2;
  if (found < header.entries) {
    text.fail(text.last_line(),
              join("the file ends after ", found, " entries, but the header announces ", header.entries));
  }
  if (found > header.entries) {
    text.fail(find_entry(text, header, header.entries),
              join("more entries follow the ", header.entries, " that the header announces"));
  }
}

// The magnitude of the sum of the values at some places, as a matrix is assembled.
double magnitude_of_sum(std::span<const Sum> places, const Array<double>& values, int per_entry) {
  if (per_entry == 0) return static_cast<double>(places.size());
  std::complex<long double> sum;
  long double size = 0;
  for (const Sum place : places) {
    const std::complex<long double> value(values[place * per_entry], per_entry == 2 ? values[2 * place + 1] : 0);
    sum += value;
    size += std::abs(value.real()) + std::abs(value.imag());
  }
  const long double magnitude = per_entry == 2 ? std::abs(sum) : std::abs(sum.real());
  // Decimals that cancel, such as 0.1 + 0.2 - 0.3, leave only their rounding errors.
  return magnitude <= size * std::numeric_limits<double>::epsilon() / 2 ? 0 : static_cast<double>(magnitude);
}

// One arc for each place in the matrix that has entries.
std::vector<Arcs> assembled(const Text& text, const MatrixHeader& header, std::vector<Arcs> listed, Workers& workers) {
  const Rows rows = rows_of_places(static_cast<Vertex>(header.order), listed, workers);
  Array<double> values;
  values.reserve(header.entries * header.values);
  for (const Arcs& some : listed) values.insert(values.end(), some.values.begin(), some.values.end());
  std::vector<Arcs> arcs(listed.size());
  listed.clear();
  const Index rows_per_block = divide_up(header.order, greater<Index>(std::ssize(arcs), 1));
  workers.each(std::ssize(arcs), [&](Index block) {
    for (Index row = block * rows_per_block; row < lesser(header.order, (block + 1) * rows_per_block); ++row) {
      for (Index begin = rows.offsets[row], end = begin; begin < rows.offsets[row + 1]; begin = end) {
        while (end < rows.offsets[row + 1] && rows.heads[end] == rows.heads[begin]) ++end;
        const double value =
            magnitude_of_sum(std::span(rows.weights).subspan(begin, end - begin), values, header.values);
        if (!std::isfinite(value)) {
          text.fail(find_entry(text, header, rows.weights[end - 1]), "the value, with any repeats, is too large");
        }
        arcs[block].ends.push_back(static_cast<Vertex>(row));
        arcs[block].ends.push_back(rows.heads[begin]);
        arcs[block].values.push_back(value);
      }
    }
  });
  return arcs;
}

}  // namespace

void check_announced_size(const Text& text, const char* header, Announced vertices, Announced lines) {
  const auto fail = [&](Announced what, const std::string& fault) {
    text.fail(header, join("the header announces ", what.count, " ", what.noun, fault));
  };
  if (vertices.count > kMaxVertices) fail(vertices, join("; the limit is ", kMaxVertices));
  if (lines.count > text.size() / 4) fail(lines, join(", more than a file of ", text.size() - 1, " bytes can hold"));
  if (vertices.count > 2 * lines.count + kMaxUnlisted) {
    fail(vertices, join(" for only ", lines.count, " ", lines.noun, "; the limit is ", kMaxUnlisted, " ", vertices.noun,
                        " beyond two for each"));
  }
}

bool has_matrix_market_banner(const Text& text) {
  Words words = banner_words(text);
  return lower_case(words.word()) == kBanner && lower_case(words.word()) == "matrix";
}

HostGraph parse_matrix_market(const Text& text, const ReadOptions& options, Workers& workers) {
  const MatrixHeader header = parse_matrix_header(text);
  if (wants_weights(options) && header.values == 0) {
    workers.warn(text.message(
        text.begin(), join("a pattern matrix has no values for ", KERF_TERM_WEIGHTS, "; each entry counts as 1")));
  }
  const std::vector<Chunk> chunks = text.chunks(text.next_line(header.at));
  std::vector<Arcs> arcs(chunks.size());
  workers.aim_at(0.6);
  workers.each(static_cast<Index>(chunks.size()),
               [&](Index i) { arcs[i] = parse_entries(text, chunks[i], header, wants_weights(options)); });
  check_entry_count(text, header, arcs);
  if (wants_weights(options)) arcs = assembled(text, header, std::move(arcs), workers);
  return graph_of_rows(rows_of_arcs(static_cast<Vertex>(header.order), std::move(arcs), options, workers), text.name());
}

void write_matrix_market(const HostGraph& graph, OutputFile& file, Workers& workers) {
  const bool weighted = !graph.edge_weights.empty();
  const char* const field = graph.real_edge_weights.values.empty() ? "integer" : "real";
  file.write(join("%%MatrixMarket matrix coordinate ", weighted ? field : "pattern", " symmetric\n", graph.vertices,
                  " ", graph.vertices, " ", graph.edges(), "\n"));
  each_vertex_written(graph, workers, [&](Vertex v) {
    for (Index e = graph.offsets[v]; e < graph.offsets[v + 1]; ++e) {
      if (graph.neighbours[e] > v) continue;
      file.write(v + 1, ' ');
      file.write(graph.neighbours[e] + 1, weighted ? ' ' : '\n');
      if (weighted) write_edge_value(graph, e, file);
    }
  });
}

}  // namespace kerf::io
