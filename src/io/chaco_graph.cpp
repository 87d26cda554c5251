// Chaco's graph format: METIS's, but with decimal weights, and with vertex numbers in place of sizes. A numbered vertex
// may go on over several lines.
#include "io/formats.hpp"
#include "io/metis_graph.hpp"

namespace kerf::io {
namespace {

class ChacoReader {
 public:
  ChacoReader(const Text& text, const GraphHeader& header) : text_(text), header_(header), layout_(header.layout) {}

  HostGraph read(const ReadOptions& options, Workers& workers) {
    for (Words words(text_, text_.next_line(layout_.header)); words.at() < text_.end(); words.next_line()) {
      parse_line(words);
    }
    if (rows() < layout_.rows) fail_short(text_, layout_, rows());
    body_.last_row_is_implied = lines_.back() + 1 == text_.end();
    body_.rows.offsets.push_back(std::ssize(body_.rows.heads));
    if (layout_.entry_weights) body_.rows.real_scale = options.weight_scale;
    HostGraph graph = graph_of_body(header_, std::move(body_), {text_, [&](Vertex v) { return lines_[v]; }},
                                    options.symmetrize, workers);
    if (layout_.row_weights > 0) set_vertex_values(graph, std::move(vertex_values_), layout_.row_weights);
    return graph;
  }

 private:
  [[nodiscard]] Index rows() const { return std::ssize(lines_); }

  void parse_line(Words& words) {
    const char* const line = words.at();
    if (!words.more()) {
      const bool is_isolated_vertex = *words.at() == '\n' && !layout_.sizes && layout_.row_weights == 0;
      if (!is_isolated_vertex || rows() == layout_.rows) return;
    }
    const Index vertex = layout_.sizes ? words.natural("a vertex number") : rows() + 1;
    if (vertex != rows() + 1 && (vertex != rows() || vertex == 0)) {
      text_.fail(line, join("expected the vertex number ", rows() + 1, ", but found ", vertex,
                            "; in a Chaco file the format code's hundreds digit announces them, in order from 1"));
    }
    if (vertex > rows()) start_row(line, words);
    while (words.more()) {
      const Index id = words.natural("a neighbour");
      if (id == 0 || id > layout_.rows) {
        text_.fail(line, join("a neighbour is ", id, ", but they run from 1 to ", layout_.rows));
      }
      body_.rows.heads.push_back(static_cast<Vertex>(id - 1));
      if (layout_.entry_weights) body_.rows.weights.push_back(packed(weight(words, "an edge weight")));
    }
  }

  void start_row(const char* line, Words& words) {
    if (rows() == layout_.rows) {
      text_.fail(line, join("more rows follow the ", layout_.rows, " vertices that the header announces"));
    }
    lines_.push_back(line);
    body_.rows.offsets.push_back(std::ssize(body_.rows.heads));
    for (int c = 0; c < layout_.row_weights; ++c) vertex_values_.push_back(weight(words, "a vertex weight"));
  }

  double weight(Words& words, const char* what) const {
    const double value = words.real(what);
    if (value < 0) text_.fail(words.at(), join(what, " cannot be negative"));
    return value;
  }

  const Text& text_;
  const GraphHeader& header_;
  const RowLayout& layout_;
  MetisRows body_;
  std::vector<const char*> lines_;
  Array<double> vertex_values_;
};

bool can_differ_from_metis(const RowLayout& layout) {
  return layout.sizes || layout.row_weights > 0 || layout.entry_weights;
}

}  // namespace

bool reads_as_chaco(const Text& text, const GraphHeader& header, bool symmetrize) {
  if (!can_differ_from_metis(header.layout)) return false;
  try {
    Workers silent({.threads = 1});
    ChacoReader(text, header).read({.symmetrize = symmetrize}, silent);
    return true;
  } catch (const InputError&) {
    return false;
  }
}

HostGraph parse_chaco(const Text& text, const ReadOptions& options, Workers& workers) {
  const GraphHeader header = parse_graph_header(text, workers);
  const RowLayout& layout = header.layout;
  // METIS's reader is parallel, and exact for weights past 2^53.
  const auto as_metis = [&]() -> std::optional<HostGraph> {
    try {
      return parse_metis_body(text, header, options.symmetrize, workers);
    } catch (const InputError&) {
      if (!can_differ_from_metis(layout)) throw;
      return std::nullopt;
    }
  };
  if (!layout.sizes && (options.weight_scale == 0 || !layout.entry_weights)) {
    if (auto graph = as_metis()) return std::move(*graph);
  }
  try {
    return ChacoReader(text, header).read(options, workers);
  } catch (const InputError&) {
    // METIS's files go by the extension .chaco too.
    auto graph = layout.sizes && !options.format ? as_metis() : std::nullopt;
    if (!graph) throw;
    workers.warn(text.message(
        layout.header,
        "the rows do not start with Chaco's vertex numbers, so their first numbers are read as METIS's vertex sizes"));
    return std::move(*graph);
  }
}

}  // namespace kerf::io
