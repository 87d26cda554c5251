// Each rank parses the lines that begin in its run of a METIS file's bytes.
#include <array>

#include "io/metis_graph.hpp"
#include "mpi/share.hpp"
#include "mpi/world.hpp"

namespace kerf::cli {
namespace {

// The header's line and this rank's, so that they read like a file of their own.
io::Text read_own_lines(const SharedFile& file, std::string_view header, Index header_line, Index header_end) {
  const Distribution cuts = even_distribution(file.size() - header_end, ranks().count());
  const Index begin = file.find_line_end(header_end + cuts[ranks().own()]);
  const Index bytes = file.find_line_end(header_end + cuts[ranks().own() + 1]) - begin;
  while (header.ends_with('\r')) header.remove_suffix(1);
  io::InputFile lines{file.name(), {}};
  lines.bytes.reserve(header.size() + bytes + io::InputFile::kSpareBytes);
  lines.bytes.resize(header.size() + bytes);
  std::ranges::copy(header, lines.bytes.begin());
  file.read(begin, bytes, lines.bytes.data() + header.size());
  const Index before = ranks().distribution(std::ranges::count(lines.bytes, '\n'))[ranks().own()];
  return io::Text(std::move(lines), header_line - 1 + before);
}

bool holds_on_all_ranks(bool condition) { return ranks().reduce_one(condition ? 0 : 1) == 0; }

// As in a Chaco file.
bool are_own_numbers(const io::Array<Sum>& sizes, Index first) {
  return std::ranges::all_of(sizes, [&first](Sum size) { return size == ++first; });
}

// Adds up the counts, and leaves them with the first rank that has any.
void merge_findings(io::Findings& findings) {
  const Distribution before = ranks().distribution(findings.count);
  findings.count = findings.count > 0 && before[ranks().own()] == 0 ? before.back() : 0;
}

// A one-sided edge explains a wrong count best, and evaluating finds it.
Index count_clean_edges(const DistributedContext& context, const Share& share) {
  const std::vector<Part> labels(share.rows.vertices);
  ranks().barrier();
  return context.evaluate(share.view(), view(labels), {.parts = 1})->graph->edges;
}

}  // namespace

std::optional<Share> read_metis_share(const SharedFile& file, const io::InputFile& start, bool symmetrize,
                                      const DistributedContext& context, io::Workers& workers) {
  const io::Text top(io::file_of_bytes(start.view(), file.name()));
  const char* const line = top.next_content(top.begin());
  if (line == top.end()) return std::nullopt;
  const Index header_end = std::ssize(start.bytes) - (top.end() - top.next_line(line));
  if (header_end == file.size() || start.bytes[header_end] != '\n') return std::nullopt;
  const io::GraphHeader announced = io::parse_graph_header(top, is_root() ? workers : io::Workers());

  const io::Text text = read_own_lines(file, top.line(line), top.line_number(line), header_end);
  io::RowLayout layout = announced.layout;
  layout.header = text.begin();
  if (!holds_on_all_ranks(!io::has_loose_remarks(text, layout))) return std::nullopt;

  const Distribution counted = ranks().distribution(io::count_rows(text, layout, workers));
  const Index written = counted.back() - (file.bytes(file.size() - 1, file.size()).view() == "\n" ? 1 : 0);
  if ((layout.leading_words() > 0 ? written : counted.back()) < layout.rows) {
    const bool has_last_line = counted[ranks().own()] < counted.back() && counted[ranks().own() + 1] == counted.back();
    if (has_last_line || counted.back() == 0) io::fail_short(text, layout, written);
    ranks().barrier();
  }
  const Index first = std::min(counted[ranks().own()], layout.rows);
  io::MetisRows body =
      io::parse_some_rows(text, layout, std::min(counted[ranks().own() + 1], layout.rows) - first, workers);
  if (layout.sizes && holds_on_all_ranks(are_own_numbers(body.sizes, first))) return std::nullopt;

  std::array<Sum, 2> totals{body.rows.offsets.back()};
  auto& [listed, loops] = totals;
  io::Removed removed = io::tidy(body.rows, io::Repeats::kAdd, workers, static_cast<Vertex>(first));
  loops = removed.loops.count;
  ranks().reduce(totals);
  Share share = Share::of_rows(std::move(body.rows), file.name());
  share.symmetrize = symmetrize;
  share.rows.constraints = std::max(layout.row_weights, 1);
  share.rows.vertex_weights = io::Integers(std::move(body.row_weights));
  share.rows.vertex_sizes = io::Integers(std::move(body.sizes));
  if (!io::counts_entries(announced, listed, loops, symmetrize)) {
    io::check_edge_count(top, announced, listed, loops, count_clean_edges(context, share), symmetrize);
  }
  merge_findings(removed.loops);
  merge_findings(removed.repeats);
  io::RowPlaces{text, [&](Vertex v) { return io::find_row(text, layout, v - first); }}.warn_of(removed, workers);
  return share;
}

}  // namespace kerf::cli
