#include "io/listed_rows.hpp"

namespace kerf::io {

void RowPlaces::fail_asymmetric(const Rows& rows, Entry entry, const Removed& removed) const {
  const std::string v = ids.text(entry.row);
  const std::string u = ids.text(entry.head);
  const char* const at = line_of(entry.row);
  const Index other_line = text.line_number(line_of(entry.head));
  const auto reverse = rows.find(entry.head, entry.row);
  if (!reverse) {
    text.fail(at, join("vertex ", v, " lists ", u, ", but vertex ", u, " (line ", other_line, ") does not list ", v,
                       "; ", KERF_TERM_SYMMETRIZE, " adds the missing direction of each edge"));
  }
  const auto weight = [&](Index e) {
    return rows.real_scale ? real_text(unpacked(rows.weight(e))) : join(rows.weight(e));
  };
  text.fail(at, join("edge ", v, "-", u, " weighs ", weight(rows.find(entry.row, entry.head).value_or(0)), " here but ",
                     weight(*reverse), " on line ", other_line,
                     removed.repeats.count > 0 ? " (repeated neighbours add up)" : "", "; ", KERF_TERM_SYMMETRIZE,
                     " keeps the larger weight"));
}

void RowPlaces::warn_of(const Removed& removed, const Workers& workers) const {
  if (const auto& [count, first] = removed.loops; count > 0) {
    workers.warn(text.message(line_of(first.row), join("vertex ", ids.text(first.row),
                                                       " lists itself; self loops are dropped (", count, " in all)")));
  }
  if (const auto& [count, first] = removed.repeats; count > 0) {
    workers.warn(text.message(
        line_of(first.row),
        join("vertex ", ids.text(first.row), " lists ", ids.text(first.head),
             " more than once; repeated edges are merged and their weights added (", count, " entries in all)")));
  }
}

}  // namespace kerf::io
