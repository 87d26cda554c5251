#include "io/node_list.hpp"

#include <algorithm>

#include "io/id_cells.hpp"
#include "io/vertex_table.hpp"

namespace kerf::io {
namespace {

// Words above numbers, or the blank corner that pandas leaves above its index.
bool heads_node_table(const VertexTable& table, bool text_ids) {
  const Cells& row = table.first();
  if (row.used() > 1 && row[0].empty()) return true;
  VertexTable rest = table;
  rest.skip();
  if (row.is_number(0)) return false;
  for (int i = text_ids ? 1 : 0; i < row.used(); ++i) {
    if (!row[i].empty() && !row.is_number(i) && rest.first().is_number(i)) return true;
  }
  return false;
}

// In a list of one column, "Ann Lee" is one id if the edges' cells may hold blanks.
Dialect node_list_dialect(const Text& text, char separator_of_edges) {
  Dialect dialect = find_dialect(text);
  Cells first(text, dialect.separator);
  const char* at = dialect.first_row;
  if (dialect.separator == kBlanks && first.next(at) && !first.is_number(first.used() - 1)) {
    dialect.separator = separator_of_edges;
  }
  return dialect;
}

template <class Id>
std::vector<Id> distinct_ascending(std::vector<Id> ids) {
  std::sort(ids.begin(), ids.end());
  ids.erase(std::unique(ids.begin(), ids.end()), ids.end());
  return ids;
}

Numbering number_listed(const Array<std::string_view>& cells, bool text_ids) {
  std::vector<std::int64_t> numbers;
  for (std::size_t i = 0; i < cells.size() && !text_ids; ++i) {
    const auto number = numeric_id(cells[i]);
    if (!number) break;
    numbers.push_back(*number);
  }
  if (numbers.size() == cells.size()) {
    numbers = distinct_ascending(std::move(numbers));
    const auto vertices = static_cast<Vertex>(numbers.size());
    return {vertices, VertexIds::of_numbers(std::move(numbers))};
  }
  std::vector<std::string> names = distinct_ascending(std::vector<std::string>(cells.begin(), cells.end()));
  const auto vertices = static_cast<Vertex>(names.size());
  return {vertices, {.names = std::move(names)}};
}

}  // namespace

NodeList::NodeList(const Text& text, char separator, bool text_ids) : text_(text) {
  const VertexIds none;
  const Dialect dialect = node_list_dialect(text, separator);
  VertexTable table(text, dialect, 0, none);
  table.skip_title([](const VertexTable& rest) { return rest.id_column().has_value(); });
  const int column = table.id_column().value_or(0);
  if (table.id_column() || heads_node_table(table, text_ids)) {
    table.skip();
  } else if (!table.first().is_number(0)) {
    doubtful_row_ = table.first().line();
    doubtful_id_ = table.first().exact(0);
  }
  if (table.first().used() == 0) text.fail(text.last_line(), "the file lists no nodes");

  std::vector<Array<std::string_view>> cells(1);
  Cells row(text, dialect.separator);
  Cells stray(text, dialect.separator);
  Index words = 0;
  for (const char* at = table.first().line(); row.next(at);) {
    if (row.exact(column).empty() || starts_with_spreadsheet_error(row[column])) {
      text.fail(row.line(), join("expected an id in column ", column + 1, ", but found ", shown(row[column])));
    }
    cells[0].push_back(row.exact(column));
    if (!parse_whole(row[column]) && words++ == 0) stray.split(row.line());
  }
  if (!text_ids && are_few_strays(words, std::ssize(cells[0]))) {
    text.fail(stray.line(), join("the id ", shown(stray[column]), " is not a whole number, unlike most ids; ",
                                 KERF_TERM_TEXT_IDS, " takes all ids as they are written"));
  }
  check_id_count(std::ssize(cells[0]), text.name());
  if (*table.first().line() == '"') drop_guards(cells);
  numbering_ = number_listed(cells[0], text_ids);
  ascends_ = std::ranges::is_sorted(
      cells[0], {}, [&](std::string_view id) { return find_exact_id(numbering_.ids, numbering_.vertices, id); });
}

void NodeList::check_first_row(const Numbering& used) const {
  if (doubtful_row_ == nullptr || find_id(used.ids, used.vertices, doubtful_id_)) return;
  text_.fail(doubtful_row_, join(shown(doubtful_id_), " could be a header or a node without edges; ",
                                 "start the file with a header row that calls this column id"));
}

Numbering counted_vertices(Vertex vertices, const Numbering& used, const std::string& file, const Workers& workers) {
  const bool uses_zero = find_id(used.ids, used.vertices, "0").has_value();
  const bool uses_last = find_id(used.ids, used.vertices, std::to_string(vertices)).has_value();
  if (!uses_zero && !uses_last) {
    workers.warn(located(file, 0,
                         join("no edge uses 0 or ", vertices, ", so the ids are taken to run from 0 to ", vertices - 1,
                              "; ", KERF_TERM_NODES, " can list others")));
  }
  return {vertices, {.first = uses_last && !uses_zero ? 1 : 0}};
}

bool renumber(std::vector<Arcs>& arcs, const Numbering& used, const Numbering& all, Workers& workers) {
  Array<Vertex> place(used.vertices);
  workers.each_block(used.vertices, [&](Index first, Index last) {
    for (auto v = static_cast<Vertex>(first); v < last; ++v) {
      place[v] = find_exact_id(all.ids, all.vertices, used.ids.text(v)).value_or(kNone);
    }
  });
  if (std::ranges::count(place, kNone) > 0) return false;
  workers.each(std::ssize(arcs), [&](Index chunk) {
    for (Vertex& end : arcs[chunk].ends) end = place[end];
  });
  return true;
}

}  // namespace kerf::io
