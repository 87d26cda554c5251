// Vertex weights from a table of their own, and the degree as a weight.
#include <algorithm>

#include "core/limits.hpp"
#include "io/id_cells.hpp"
#include "io/parsers.hpp"
#include "io/rows.hpp"
#include "io/vertex_table.hpp"

namespace kerf::io {
namespace {

struct WeightColumns {
  std::optional<int> id;
  std::vector<int> weights;
  int most = 0;
};

// A mask, as pandas, R and spreadsheets write it.
std::optional<double> truth_value(std::string_view cell) {
  const std::string word = lower_case(cell);
  if (word != "true" && word != "false") return std::nullopt;
  return word == "true" ? 1 : 0;
}

// Every vertex needs a row, so one that is wrongly taken for the header is missed.
bool names_weights(const VertexTable& table, Vertex vertices, const VertexIds& ids) {
  const Cells& row = table.first();
  if (row.used() > 1 && row[0].empty()) return true;
  if (row.used() > 1 && find_id(ids, vertices, row.exact(0)) && table.id_column() != 0) return false;
  for (int i = row.used() > 1 ? 1 : 0; i < row.used(); ++i) {
    if (!row.is_number(i) && !truth_value(row[i])) return true;
  }
  return table.id_column() && !find_id(ids, vertices, row.exact(0));
}

// A name in the header, or a number from 1.
int chosen_column(const Text& text, const Cells& first, const std::string& choice, bool has_header) {
  for (int i = 0; has_header && i < first.used(); ++i) {
    if (first[i] == trimmed(choice)) return i;
  }
  for (int i = 0; has_header && i < first.used(); ++i) {
    if (lower_case(first[i]) == lower_case(trimmed(choice))) return i;
  }
  const Index number = parse_whole(trimmed(choice)).value_or(0);
  if (number >= 1 && number <= first.used()) return static_cast<int>(number - 1);
  text.fail(first.line(), join(KERF_TERM_WEIGHT_COLUMNS, " has ", shown(choice), ", but there is no such column in ",
                               shown(trimmed(text.line(first.line())))));
}

// Steps past a title and a header.
WeightColumns find_weight_columns(const Text& text, VertexTable& table, Vertex vertices, const VertexIds& ids,
                                  const std::vector<std::string>& chosen) {
  table.skip_title([](const VertexTable& rest) { return rest.id_column() && rest.first().used() > 1; });
  const Cells& first = table.first();
  const bool has_header = names_weights(table, vertices, ids);
  WeightColumns columns{.most = first.used()};
  if (first.used() > 1) columns.id = has_header ? table.id_column().value_or(0) : 0;
  for (const std::string& choice : chosen) columns.weights.push_back(chosen_column(text, first, choice, has_header));
  for (int i = 0; chosen.empty() && i < first.used(); ++i) {
    const bool numbers_rows = has_header && i == 0 && (first[i].empty() || plain_name(first[i]) == "unnamed0");
    if (i != columns.id && !numbers_rows) columns.weights.push_back(i);
  }
  if (columns.weights.empty() || (has_header && first.used() == 1 && table.id_column())) {
    text.fail(first.line(), "expected rows of an id and its weights, or one weight a line");
  }
  if (std::ssize(columns.weights) > kMaxConstraints) {
    text.fail(first.line(), join("the row has ", columns.weights.size(), " weights; the limit is ", kMaxConstraints));
  }
  if (has_header) table.skip();
  return columns;
}

double parse_vertex_weight(const Text& text, const Cells& row, int column, Decimals& decimals) {
  std::optional<double> value = decimals.parse(row[column], row.line());
  if (!value) value = truth_value(row[column]);
  if (!value) {
    text.fail(row.line(), join("expected a weight in column ", column + 1, ", a number or true or false, but found ",
                               shown(row[column]), "; ", KERF_TERM_WEIGHT_COLUMNS, " picks other columns"));
  }
  if (*value < 0) text.fail(row.line(), join("a vertex weight cannot be negative, but is ", shown(row[column])));
  return *value;
}

}  // namespace

VertexWeights parse_vertex_weights(const Text& text, Vertex vertices, const VertexIds& ids,
                                   const std::vector<std::string>& chosen) {
  VertexTable table(text, vertices, ids);
  const WeightColumns columns = find_weight_columns(text, table, vertices, ids, chosen);
  const std::size_t constraints = columns.weights.size();
  Array<double> values(vertices * constraints);
  Decimals decimals;
  table.each_row(columns.id, false, [&](Vertex v, const Cells& row) {
    if (row.used() > columns.most) {
      text.fail(row.line(), join("this row has ", row.used(), " columns, but the first has ", columns.most));
    }
    for (std::size_t c = 0; c < constraints; ++c) {
      values[v * constraints + c] = parse_vertex_weight(text, row, columns.weights[c], decimals) + 0.0;
    }
  });
  decimals.check(text);
  return {.constraints = static_cast<int>(constraints), .values = std::move(values), .has_ids = columns.id.has_value()};
}

void load_vertex_weights(HostGraph& graph, const std::string& path, const std::vector<std::string>& columns,
                         const Hooks& hooks) {
  VertexWeights weights = parse_vertex_weights(load_text(path), graph.vertices, graph.ids, columns);
  if (graph.reorders_node_list && !weights.has_ids) {
    throw InputError(path, 0,
                     join("these rows could follow the order of ", KERF_TERM_NODES,
                          " or the ascending order of the ids; start each row with its id"));
  }
  if (!graph.vertex_weights.empty()) Workers(hooks).warn(located(path, 0, "these weights replace the graph's own"));
  set_vertex_values(graph, std::move(weights.values), weights.constraints);
}

void add_degree_weight(HostGraph& graph, const std::string& file) {
  const Index before = graph.constraints;
  if (before == kMaxConstraints) {
    throw InputError(file, 0, join("the degree would be weight ", before + 1, " of a vertex; the limit is ", before));
  }
  const auto with_degrees = [&]<class T>(Array<T> table, const auto& weight_at) {
    table.reserve(graph.vertices * (before + 1));
    for (Vertex v = 0; v < graph.vertices; ++v) {
      for (Index c = 0; c < before; ++c) table.push_back(weight_at(v * before + c));
      table.push_back(static_cast<T>(graph.offsets[v + 1] - graph.offsets[v]));
    }
    return table;
  };
  const Integers& whole = graph.vertex_weights;
  graph.vertex_weights = Integers(with_degrees(Array<Sum>(), [&](Index i) { return whole.empty() ? 1 : whole[i]; }));
  if (RealWeights& real = graph.real_vertex_weights; !real.values.empty()) {
    real.values = with_degrees(Array<double>(), [&](Index i) { return real.values[i]; });
    real.scales.push_back(1);
  }
  ++graph.constraints;
}

}  // namespace kerf::io
