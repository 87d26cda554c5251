#include "io/edge_columns.hpp"

#include <algorithm>

#include "io/rows.hpp"

namespace kerf::io {
namespace {

constexpr std::size_t kSampledRows = 12;

using Names = std::initializer_list<std::string_view>;
const Names kSourceNames = {"source", "src", "from", "origin", "head", "sender"};
const Names kTargetNames = {"target", "dst", "dest", "destination", "to", "tail", "receiver"};
const Names kWeightNames = {"weight", "weights", "edgeweight", "value", "w"};
// Columns that number the rows.
const Names kIndexNames = {"", "id", "index", "edge", "edgeid", "unnamed0"};

bool is_among(const std::string& name, Names names) {
  return std::find(names.begin(), names.end(), name) != names.end();
}

// "FromNodeId" counts as "from".
std::optional<int> find_column(const Cells& row, Names names) {
  for (int i = 0; i < row.used(); ++i) {
    std::string name = plain_name(row[i]);
    for (const std::string_view suffix : {"id", "name", "node", "vertex"}) {
      if (name.ends_with(suffix)) name.resize(name.size() - suffix.size());
    }
    if (is_among(name, names)) return i;
  }
  return std::nullopt;
}

bool starts_with_number(const Cells& row) { return row.is_number(0) || row.is_number(1); }

// "gene_a, gene_b" above ids that look different, unlike "node1, node2" above "node2, node3".
bool is_numbered_pair(const Cells& row, const Cells& next) {
  const std::string first = plain_name(row[0]);
  if (first.size() < 3 || (first.back() != '1' && first.back() != 'a')) return false;
  const std::string stem = first.substr(0, first.size() - 1);
  return plain_name(row[1]) == stem + static_cast<char>(first.back() + 1) && !plain_name(next[0]).starts_with(stem) &&
         !plain_name(next[1]).starts_with(stem);
}

bool is_header(const std::vector<Cells>& rows, std::size_t index, const ReadOptions& options) {
  const Cells& row = rows[index];
  if (names_both_ends(row) || (row[0].empty() && row.used() > 2)) return true;
  if (std::any_of(options.columns.begin(), options.columns.end(),
                  [](const auto& name) { return !parse_whole(name); })) {
    return true;
  }
  if (starts_with_number(row) || starts_with_spreadsheet_error(row[0]) || index + 1 == rows.size()) return false;
  if (is_numbered_pair(row, rows[index + 1])) return true;
  // Words above numbers.
  const auto holds_numbers_below = [&](int column) {
    return !row[column].empty() && !row.is_number(column) &&
           std::all_of(rows.begin() + static_cast<std::ptrdiff_t>(index) + 1, rows.end(),
                       [&](const Cells& below) { return below.is_number(column); });
  };
  const Cells& next = rows[index + 1];
  if (next.is_number(0) && next.is_number(1) && !options.text_ids) return true;
  return holds_numbers_below(2) || (rows.size() > index + 2 && (holds_numbers_below(0) || holds_numbers_below(1)));
}

// Spreadsheets often have a title above the table: lone cells, or any words above a header and numbers.
std::size_t count_titles(const std::vector<Cells>& rows) {
  for (std::size_t i = 1; i + 1 < rows.size() && !starts_with_number(rows[i - 1]); ++i) {
    if (names_both_ends(rows[i]) && rows[i + 1].is_number(0) && rows[i + 1].is_number(1)) return i;
  }
  std::size_t titles = 0;
  while (titles + 1 < rows.size() && rows[titles].used() == 1 && !rows[titles].is_number(0)) ++titles;
  return titles;
}

int chosen_column(const Text& text, const Cells& first, bool has_header, const std::string& choice) {
  for (int i = 0; has_header && i < first.used(); ++i) {
    if (lower_case(first[i]) == lower_case(choice)) return i;
  }
  const auto number = parse_whole(choice);
  if (number && *number >= 1 && *number <= first.size()) return static_cast<int>(*number - 1);
  text.fail(first.line(), join(KERF_TERM_COLUMNS, " asks for ", shown(choice),
                               ", which is neither a name in this row nor a number from 1 to ", first.size()));
}

void choose_by_names(const Cells& header, EdgeColumns& columns) {
  const auto source = find_column(header, kSourceNames);
  const auto target = find_column(header, kTargetNames);
  if (source && target) {
    columns.ends = {*source, *target};
  } else if (header.used() > 2 && is_among(plain_name(header[0]), kIndexNames)) {
    columns.ends = {1, 2};
  }
  columns.weight = find_column(header, kWeightNames).value_or(std::max(columns.ends[0], columns.ends[1]) + 1);
}

void choose_by_options(const Text& text, const Cells& first, const ReadOptions& options, EdgeColumns& columns) {
  const std::vector<std::string>& choices = options.columns;
  if (choices.size() != 2 && choices.size() != 3)
    text.fail(nullptr, join(KERF_TERM_COLUMNS, " takes SOURCE,TARGET or SOURCE,TARGET,WEIGHT"));
  const auto column = [&](int i) { return chosen_column(text, first, columns.has_header, choices[i]); };
  columns.ends = {column(0), column(1)};
  if (choices.size() == 3) columns.weight = column(2);
  if (columns.ends[0] == columns.ends[1] ||
      (wants_weights(options) && (columns.weight == columns.ends[0] || columns.weight == columns.ends[1]))) {
    text.fail(first.line(), join(KERF_TERM_COLUMNS, " must name different columns for the two ends and the weight"));
  }
  columns.size = 0;
}

}  // namespace

bool names_both_ends(const Cells& row) { return find_column(row, kSourceNames) && find_column(row, kTargetNames); }

EdgeColumns find_edge_columns(const Text& text, const ReadOptions& options, const Workers& workers) {
  const Dialect dialect = find_dialect(text);
  std::vector<Cells> rows;
  rows.reserve(kSampledRows);
  for (const char* at = dialect.first_row; rows.size() < kSampledRows;) {
    if (rows.emplace_back(text, dialect.separator).next(at)) continue;
    rows.pop_back();
    break;
  }
  if (rows.empty()) text.fail(nullptr, "the file holds no edges");

  const std::size_t titles = options.header == false ? 0 : count_titles(rows);
  const Cells& first = rows[titles];
  EdgeColumns columns{.separator = dialect.separator, .size = first.size(), .used = first.used()};
  columns.has_header = options.header ? *options.header : is_header(rows, titles, options);
  columns.first_edge = columns.has_header ? text.next_line(first.line()) : first.line();
  if (columns.has_header) choose_by_names(first, columns);
  if (!options.columns.empty()) choose_by_options(text, first, options, columns);

  if (titles > 0) {
    workers.warn(text.message(rows[0].line(),
                              join("skipped as a title; the table starts on line ", text.line_number(first.line()))));
  }
  if (columns.has_header && !wants_weights(options) && find_column(first, kWeightNames)) {
    workers.warn(text.message(first.line(), join("the column of weights is not used without ", KERF_TERM_WEIGHTS)));
  }
  return columns;
}

}  // namespace kerf::io
