#include "io/vertex_table.hpp"

#include <algorithm>

#include "io/id_cells.hpp"

namespace kerf::io {

VertexTable::VertexTable(const Text& text, Dialect dialect, Vertex vertices, const VertexIds& ids)
    : text_(text), vertices_(vertices), ids_(ids), dialect_(dialect), first_(text, dialect_.separator) {
  first_.next(dialect_.first_row);
}

void VertexTable::skip() { first_.next(dialect_.first_row); }

void VertexTable::skip_title(const std::function<bool(const VertexTable&)>& is_header) {
  constexpr int kMostTitleRows = 10;
  VertexTable rest = *this;
  for (int titles = 0; titles <= kMostTitleRows; ++titles, rest.skip()) {
    if (is_header(rest)) {
      while (titles-- > 0) skip();
      return;
    }
    for (int i = 0; i < rest.first().used(); ++i) {
      if (rest.first().is_number(i)) return;
    }
  }
}

std::optional<int> VertexTable::column(std::initializer_list<std::string_view> names) const {
  for (const std::string_view name : names) {
    for (int i = 0; i < first_.used(); ++i) {
      if (plain_name(first_[i]) == name) return i;
    }
  }
  return std::nullopt;
}

bool VertexTable::lists(const VertexIds& ids) const {
  Cells cells(text_, dialect_.separator);
  Vertex v = 0;
  for (const char* at = start(); cells.next(at); ++v) {
    if (find_id(ids, vertices_, cells.exact(0)) != v) return false;
  }
  return v == vertices_;
}

void VertexTable::each_row(std::optional<int> id_column, bool partial,
                           const std::function<void(Vertex, const Cells&)>& body) const {
  // Scripts number the rows from 0 where METIS and MatrixMarket files number vertices from 1.
  const int column = id_column.value_or(kNone);
  const bool by_id = column > 0 || (column == 0 && !(ids_ == VertexIds() && lists({.first = 0})));

  std::vector<const char*> line_of(by_id ? vertices_ : 0);
  Cells cells(text_, dialect_.separator);
  Vertex rows = 0;
  for (const char* at = start(); cells.next(at); ++rows) {
    if (!by_id) {
      if (rows == vertices_)
        text_.fail(cells.line(), join("more rows follow those for the graph's ", vertices_, " vertices"));
      body(rows, cells);
      continue;
    }
    const std::string_view id = cells.exact(column);
    const auto v = find_id(ids_, vertices_, id);
    if (!v) {
      text_.fail(cells.line(), join("the graph has no vertex ", shown(id), "; its ids run from ", shown(ids_.text(0)),
                                    " to ", shown(ids_.text(vertices_ - 1)),
                                    ids_ == VertexIds() ? Message()
                                                        : join(" (an edge list has nodes without edges only with ",
                                                               KERF_TERM_NODES, " or ", KERF_TERM_VERTICES, ")")));
    }
    if (line_of[*v] != nullptr) {
      text_.fail(cells.line(),
                 join("vertex ", shown(id), " already has a row, on line ", text_.line_number(line_of[*v])));
    }
    line_of[*v] = cells.line();
    body(*v, cells);
  }
  if (rows == vertices_ || partial) return;
  const auto missing = by_id ? std::find(line_of.begin(), line_of.end(), nullptr) - line_of.begin() : rows;
  text_.fail(text_.last_line(),
             join("the file ends after ", rows, " rows, but the graph has ", vertices_, " vertices; vertex ",
                  shown(ids_.text(static_cast<Vertex>(missing))), " has none"));
}

}  // namespace kerf::io
