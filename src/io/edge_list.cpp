// Edge lists, as SNAP, KONECT, NetworkX and spreadsheets save them.
#include <algorithm>
#include <atomic>

#include "io/edge_columns.hpp"
#include "io/formats.hpp"
#include "io/id_cells.hpp"
#include "io/node_list.hpp"

namespace kerf::io {
namespace {

// The kind of network that a KONECT file's first line names, or nothing.
std::string_view konect_kind(const Text& text) {
  if (*text.begin() != '%') return {};
  const std::string_view kind = Words(text, text.begin() + 1).word();
  return kind == "sym" || kind == "asym" || kind == "bip" ? kind : std::string_view();
}

// Parses one chunk, with ids as numbers or as text.
class ChunkParser {
 public:
  ChunkParser(const Text& text, const EdgeColumns& columns, bool weighted)
      : text_(text), columns_(columns), weighted_(weighted), cells_(text, columns.separator) {}

  [[nodiscard]] const Decimals& decimals() const { return decimals_; }

  // Returns false at the first id that is not a number.
  bool parse(const Chunk& chunk, Array<std::int64_t>& ids, Array<double>& values) {
    const bool has_plain_rows = !weighted_ && columns_.ends == std::array{0, 1} && columns_.size <= 2;
    for (const char* at = chunk.begin; at < chunk.end;) {
      if (has_plain_rows && take_plain_row(at, ids)) continue;
      if (!split_edge(at, values)) continue;
      for (const int column : columns_.ends) {
        const auto id = numeric_id(cells_.exact(column));
        if (!id) return false;
        ids.push_back(*id);
      }
    }
    return true;
  }

  // The ids stay valid as long as this object.
  void parse(const Chunk& chunk, Array<std::string_view>& ids, Array<double>& values) {
    for (const char* at = chunk.begin; at < chunk.end;) {
      if (!split_edge(at, values)) {
        check_comment(cells_.line());
        continue;
      }
      for (const int column : columns_.ends) ids.push_back(cells_.exact(column));
    }
  }

  // Among text ids, a line that starts with a hashtag may be an edge.
  void check_comment(const char* line) {
    if (!starts_remark(*line) || line[1] == '\n' || is_blank(line[1]) || starts_remark(line[1])) return;
    if (text_.line(line).find('"') != std::string_view::npos) return;
    cells_.split(line + 1);
    if (cells_.used() != columns_.used || names_both_ends(cells_)) return;
    text_.fail(line,
               "this line could be a comment or an edge; put a space after the mark of a comment, or the id in quotes");
  }

 private:
  // Two plain numbers and nothing else, as in nearly every line of a large file.
  bool take_plain_row(const char*& line, Array<std::int64_t>& ids) const {
    const char* at = line;
    std::array<std::int64_t, 2> pair{};
    for (int i = 0; i < 2; ++i) {
      if (!is_digit(*at) || (*at == '0' && is_digit(at[1]))) return false;
      pair[i] = scan_digits(at);
      if (i == 0 && *at++ != columns_.separator) return false;
    }
    if (*at == '\r') ++at;
    if (*at != '\n') return false;
    ids.push_back(pair[0]);
    ids.push_back(pair[1]);
    line = at + 1;
    return true;
  }

  // Steps past a line. If it holds an edge, leaves its cells split and takes its value.
  bool split_edge(const char*& at, Array<double>& values) {
    at = cells_.split(at);
    if (cells_.used() == 0) return false;
    for (const int column : columns_.ends) {
      if (!cells_.exact(column).empty()) continue;
      text_.fail(cells_.line(), join("an edge needs two ids, but column ", column + 1, " is empty in ",
                                     shown(trimmed(text_.line(cells_.line())))));
    }
    check_width();
    if (weighted_) values.push_back(value());
    return true;
  }

  // Rows of differing lengths are adjacency lists, or have a separator inside an id.
  void check_width() const {
    if (columns_.size == 0 || cells_.size() == columns_.size || cells_.used() == columns_.used) return;
    if (columns_.has_header && (cells_.used() <= columns_.size)) return;
    text_.fail(cells_.line(), join("this row has ", cells_.used(), " columns, but the first has ", columns_.used, "; ",
                                   KERF_TERM_COLUMNS, " 1,2 takes the first two of each, and ", KERF_TERM_FORMAT,
                                   " metis reads a METIS graph"));
  }

  double value() {
    std::string_view cell = cells_[columns_.weight];
    constexpr std::string_view kNetworkxKey = "'weight':";
    if (const std::size_t key = cell.find(kNetworkxKey); key != std::string_view::npos) {
      cell.remove_prefix(key + kNetworkxKey.size());
      cell = trimmed(cell.substr(0, cell.find_first_of(",}")));
    }
    if (cell.empty())
      text_.fail(cells_.line(), join(KERF_TERM_WEIGHTS, " needs a value in column ", columns_.weight + 1));
    const auto value = decimals_.parse(cell, cells_.line());
    if (!value) {
      text_.fail(cells_.line(), join("expected an edge weight in column ", columns_.weight + 1, ", but found ",
                                     shown(cell), "; ", KERF_TERM_COLUMNS, " names another column"));
    }
    if (*value < 0) text_.fail(cells_.line(), join("an edge weight cannot be negative, but is ", shown(cell)));
    return *value;
  }

  const Text& text_;
  const EdgeColumns& columns_;
  bool weighted_;
  Cells cells_;
  Decimals decimals_;
};

class EdgeListReader {
 public:
  EdgeListReader(const Text& text, const ReadOptions& options, const Text* node_list, Workers& workers)
      : text_(text),
        options_(options),
        workers_(workers),
        columns_(find_edge_columns(text, options, workers)),
        chunks_(text.chunks(columns_.first_edge)) {
    if (node_list != nullptr) node_list_.emplace(*node_list, columns_.separator, options.text_ids);
  }

  HostGraph read() {
    const bool text_ids = options_.text_ids || (node_list_ && !node_list_->numbering().ids.names.empty());
    std::optional<Numbering> numbering = text_ids ? std::nullopt : read_numbers();
    if (!numbering) numbering = read_names();
    Decimals decimals;
    for (const ChunkParser& parser : parsers_) decimals.merge(parser.decimals());
    decimals.check(text_);
    if (node_list_) {
      node_list_->check_first_row(*numbering);
      widen(*numbering, node_list_->numbering(), "is not in the node list");
    } else {
      check_first_row(*numbering);
      if (options_.vertices > 0) widen_to_count(*numbering);
    }
    HostGraph graph =
        graph_of_rows(rows_of_arcs(numbering->vertices, std::move(arcs_), options_, workers_), text_.name());
    graph.ids = std::move(numbering->ids);
    graph.reorders_node_list = node_list_ && !node_list_->ascends();
    return graph;
  }

 private:
  // parse(chunk, ids of the chunk) fills them.
  template <class Id, class Parse>
  std::vector<Array<Id>> parse_chunks(const Parse& parse) {
    arcs_.assign(chunks_.size(), {});
    parsers_.clear();
    for (std::size_t i = 0; i < chunks_.size(); ++i) parsers_.emplace_back(text_, columns_, wants_weights(options_));
    std::vector<Array<Id>> ids(chunks_.size());
    workers_.aim_at(0.55);
    workers_.each(static_cast<Index>(chunks_.size()), [&](Index i) { parse(i, ids[i]); });
    edges_ = 0;
    for (const auto& some : ids) edges_ += static_cast<Index>(some.size()) / 2;
    return ids;
  }

  void widen(Numbering& used, const Numbering& all, const Message& fault) {
    if (!renumber(arcs_, used, all, workers_)) {
      const auto is_missing = [&](std::string_view cell) {
        const auto v = find_id(used.ids, used.vertices, cell);
        return v && !find_exact_id(all.ids, all.vertices, used.ids.text(*v));
      };
      fail_at_id(is_missing, fault, "");
      text_.fail(text_.begin(), join("an id of the network ", fault));  // A bipartite one's are not as written.
    }
    used = all;
  }

  void widen_to_count(Numbering& used) {
    if (options_.vertices > 2 * edges_ + kMaxUnlisted) {
      text_.fail(nullptr, join(KERF_TERM_VERTICES, " is ", options_.vertices, " for only ", edges_,
                               " edges; the limit is ", kMaxUnlisted, " vertices beyond two per edge"));
    }
    const Numbering all = counted_vertices(options_.vertices, used, text_.name(), workers_);
    widen(used, all,
          join("is not among ", all.ids.first, " to ", all.ids.text(all.vertices - 1), ", which ", KERF_TERM_VERTICES,
               " ", all.vertices, " stands for; ", KERF_TERM_NODES, " can list other ids"));
  }

  void require_edges() const {
    if (edges_ == 0) text_.fail(nullptr, "the file holds no edges");
  }

  std::optional<Numbering> read_numbers() {
    std::atomic<bool> numeric = true;
    std::vector<Array<std::int64_t>> ids;
    try {
      ids = parse_chunks<std::int64_t>([&](Index i, Array<std::int64_t>& some) {
        if (numeric && !parsers_[i].parse(chunks_[i], some, arcs_[i].values)) numeric = false;
      });
    } catch (const InputError&) {
      // A chunk that gave up may hide an earlier fault, which reading the ids as text finds.
      if (numeric) throw;
    }
    if (!numeric) return std::nullopt;
    require_edges();
    if (konect_kind(text_) == "bip") separate_sides(ids);
    return number_ids(ids, arcs_, text_.name(), workers_);
  }

  Numbering read_names() {
    auto ids = parse_chunks<std::string_view>(
        [&](Index i, Array<std::string_view>& some) { parsers_[i].parse(chunks_[i], some, arcs_[i].values); });
    require_edges();
    for (const char* at = text_.begin(); !columns_.has_header && at < columns_.first_edge; at = text_.next_line(at)) {
      parsers_[0].check_comment(at);
    }
    // kerf quotes every name that it writes. In other files an apostrophe belongs to its id.
    if (*columns_.first_edge == '"') drop_guards(ids);
    Numbering numbering = number_ids(ids, arcs_, text_.name(), workers_);
    if (!options_.text_ids && !node_list_) check_names(numbering.ids.names);
    return numbering;
  }

  // Each side of a bipartite KONECT network counts from 1.
  void separate_sides(std::vector<Array<std::int64_t>>& ids) const {
    std::int64_t shift = 0;
    for (const auto& some : ids) {
      for (std::size_t i = 0; i < some.size(); i += 2) shift = std::max(shift, some[i]);
    }
    for (auto& some : ids) {
      for (std::size_t i = 1; i < some.size(); i += 2) {
        if (some[i] < 1 || some[i] > INT64_MAX - shift)
          text_.fail(text_.begin(), "an id of this bipartite network is out of range");
        some[i] += shift;
      }
    }
    workers_.warn(text_.message(
        text_.begin(), join("the network is bipartite, so ", shift, " is added to the ids of the second column")));
  }

  // Like a stray word, a second spelling of a number is more likely a slip than an id.
  void check_names(const std::vector<std::string>& names) const {
    if (std::any_of(names.begin(), names.end(), starts_with_spreadsheet_error)) {
      fail_at_id(starts_with_spreadsheet_error, "is a spreadsheet's error");
    }
    const auto is_stray = [](std::string_view id) {
      return trimmed(id).find_first_not_of("+-0123456789") != std::string_view::npos && !parse_whole(trimmed(id));
    };
    const auto strays = std::count_if(names.begin(), names.end(), is_stray);
    if (are_few_strays(strays, std::ssize(names))) {
      fail_at_id(is_stray, "is not a whole number, unlike most ids");
    }
    if (strays > 0) return;
    const auto is_respelled = [&](std::string_view id) {
      const auto number = parse_whole(trimmed(id));
      return number && std::to_string(*number) != id &&
             std::binary_search(names.begin(), names.end(), std::to_string(*number));
    };
    if (std::any_of(names.begin(), names.end(), is_respelled))
      fail_at_id(is_respelled, "is another id's number, spelled differently");
  }

  template <class Test>
  void fail_at_id(const Test& test, const Message& fault,
                  const Message& hint = join("; ", KERF_TERM_TEXT_IDS, " takes all ids as they are written")) const {
    Cells cells(text_, columns_.separator);
    for (const char* at = columns_.first_edge; cells.next(at);) {
      for (const int column : columns_.ends) {
        if (test(cells.exact(column))) {
          text_.fail(cells.line(), join("the id ", shown(cells.exact(column)), " ", fault, hint));
        }
      }
    }
  }

  // A header that does not look like one: words that no other row uses, or the counts of vertices and edges.
  void check_first_row(const Numbering& numbering) const {
    if (options_.header || columns_.has_header || edges_ < 2) return;
    const std::array first{arcs_[0].ends[0], arcs_[0].ends[1]};
    const auto is_unique = [&](Vertex v) {
      Index uses = 0;
      for (std::size_t i = 0; i < arcs_.size() && uses < 2; ++i)
        uses += std::count(arcs_[i].ends.begin(), arcs_[i].ends.end(), v);
      return uses == 1;
    };
    const std::string a = numbering.ids.text(first[0]);
    const std::string b = numbering.ids.text(first[1]);
    const auto has_digit = [](const std::string& id) { return std::any_of(id.begin(), id.end(), is_digit); };
    const bool like_words = !has_digit(a) && !has_digit(b) && is_unique(first[0]);
    const bool like_counts = parse_whole(b) == edges_ - 1 && first[1] + 1 == numbering.vertices &&
                             (parse_whole(a) == numbering.vertices - 1 || parse_whole(a) == numbering.vertices - 2);
    if ((like_words || like_counts) && is_unique(first[1])) {
      text_.fail(columns_.first_edge,
                 join(shown(trimmed(text_.line(columns_.first_edge))), " could be a header or an edge; ",
                      KERF_TERM_HEADER, " skips it and ", KERF_TERM_NO_HEADER, " keeps it"));
    }
  }

  const Text& text_;
  const ReadOptions& options_;
  Workers& workers_;
  EdgeColumns columns_;
  std::vector<Chunk> chunks_;
  std::optional<NodeList> node_list_;
  std::deque<ChunkParser> parsers_;
  std::vector<Arcs> arcs_;
  Index edges_ = 0;
};

}  // namespace

bool has_konect_banner(const Text& text) { return !konect_kind(text).empty(); }

HostGraph parse_edge_list(const Text& text, const ReadOptions& options, const Text* node_list, Workers& workers) {
  return EdgeListReader(text, options, node_list, workers).read();
}

void write_edge_list(const HostGraph& graph, bool csv, OutputFile& file, Workers& workers) {
  const bool weighted = !graph.edge_weights.empty();
  const char separator = csv ? ',' : '\t';
  if (csv || !graph.ids.names.empty()) {
    const std::string_view between(&separator, 1);
    file.write(join("source", between, "target", weighted ? between : "", weighted ? "weight\n" : "\n"));
  }
  const auto write_edge = [&](Vertex v, Vertex u) {
    write_id(file, graph.ids, v, separator);
    write_id(file, graph.ids, u, weighted ? separator : '\n');
  };
  each_vertex_written(graph, workers, [&](Vertex v) {
    if (graph.offsets[v] == graph.offsets[v + 1]) {
      write_edge(v, v);
      if (weighted) file.write("0\n");
    }
    for (Index e = graph.offsets[v]; e < graph.offsets[v + 1]; ++e) {
      if (graph.neighbours[e] < v) continue;
      write_edge(v, graph.neighbours[e]);
      if (weighted) write_edge_value(graph, e, file);
    }
  });
}

}  // namespace kerf::io
