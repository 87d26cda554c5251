#include "io/rows.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <functional>
#include <mutex>
#include <numeric>

#include "core/limits.hpp"
#include "io/strings.hpp"
#include "io/weight_scale.hpp"

namespace kerf::io {
namespace {

// Stops just past the limit, which `checked_weights` then reports.
Sum add_capped(Sum a, Sum b) {
  constexpr Sum kCap = kWideLimit + 1;
  return std::min(kCap, std::min(a, kCap) + std::min(b, kCap));
}

Sum add_weights(const Rows& rows, Sum a, Sum b) {
  return rows.real_scale ? packed(unpacked(a) + unpacked(b)) : add_capped(a, b);
}

void note(Findings& findings, const Findings& more) {
  if (more.count > 0 && (findings.count == 0 || more.first.row < findings.first.row)) findings.first = more.first;
  findings.count += more.count;
}

void sort_with_weights(Rows& rows, Index begin, Index end, std::vector<std::pair<Vertex, Sum>>& scratch) {
  scratch.clear();
  for (Index e = begin; e < end; ++e) scratch.emplace_back(rows.heads[e], rows.weights[e]);
  std::sort(scratch.begin(), scratch.end());
  for (Index e = begin; e < end; ++e) std::tie(rows.heads[e], rows.weights[e]) = scratch[e - begin];
}

void sort_row(Rows& rows, Index begin, Index end, std::vector<std::pair<Vertex, Sum>>& scratch) {
  Vertex* const heads = rows.heads.data();
  if (std::is_sorted(heads + begin, heads + end)) return;
  if (rows.weights.empty()) return std::sort(heads + begin, heads + end);
  sort_with_weights(rows, begin, end, scratch);
}

Removed sort_rows(Rows& rows, Vertex first_row, Workers& workers) {
  Removed all;
  std::mutex lock;
  workers.each_block(rows.count(), [&](Index first, Index last) {
    Removed found;
    std::vector<std::pair<Vertex, Sum>> scratch;
    for (auto v = static_cast<Vertex>(first); v < last; ++v) {
      const Index begin = rows.offsets[v];
      const Index end = rows.offsets[v + 1];
      const Vertex own = first_row + v;
      bool plain = true;
      for (Index e = begin, previous = kNone; e < end; previous = rows.heads[e++]) {
        plain &= rows.heads[e] > previous && rows.heads[e] != own;
      }
      if (plain) continue;
      sort_row(rows, begin, end, scratch);
      for (Index e = begin; e < end; ++e) {
        if (rows.heads[e] == own) {
          note(found.loops, {1, {own, own}});
        } else if (e > begin && rows.heads[e] == rows.heads[e - 1]) {
          note(found.repeats, {1, {own, rows.heads[e]}});
        }
      }
    }
    const std::scoped_lock hold(lock);
    note(all.loops, found.loops);
    note(all.repeats, found.repeats);
  });
  return all;
}

// Copies sorted rows without their loops and repeats.
Rows merged(const Rows& rows, Vertex first_row, Repeats rule, bool weighted, Workers& workers) {
  const auto is_new = [&](Index v, Index e) {
    return rows.heads[e] != first_row + v && (e == rows.offsets[v] || rows.heads[e] != rows.heads[e - 1]);
  };
  Rows result{.real_scale = rows.real_scale};
  result.offsets.resize(rows.offsets.size());
  result.offsets[0] = 0;
  workers.each_block(rows.count(), [&](Index first, Index last) {
    for (Index v = first; v < last; ++v) {
      Index kept = 0;
      for (Index e = rows.offsets[v]; e < rows.offsets[v + 1]; ++e) kept += is_new(v, e) ? 1 : 0;
      result.offsets[v + 1] = kept;
    }
  });
  std::partial_sum(result.offsets.begin(), result.offsets.end(), result.offsets.begin());
  result.heads.resize(result.offsets.back());
  result.weights.resize(weighted ? result.offsets.back() : 0);
  workers.each_block(rows.count(), [&](Index first, Index last) {
    Index to = result.offsets[first] - 1;
    for (Index v = first; v < last; ++v) {
      for (Index e = rows.offsets[v]; e < rows.offsets[v + 1]; ++e) {
        if (is_new(v, e)) {
          result.heads[++to] = rows.heads[e];
          if (weighted) result.weights[to] = rows.weight(e);
        } else if (weighted && rows.heads[e] != first_row + v) {
          Sum& weight = result.weights[to];
          weight = rule == Repeats::kAdd ? add_weights(rows, weight, rows.weight(e)) : std::max(weight, rows.weight(e));
        }
      }
    }
  });
  return result;
}

// A counting sort. `list(add)` calls add(row, head, weight) for every entry, from any thread, and runs twice.
template <class List>
Rows gathered(Index vertices, bool weighted, const List& list) {
  Rows rows;
  rows.offsets.assign(vertices + 1, 0);
  const auto bump = [&](Vertex row, Index step) {
    return std::atomic_ref(rows.offsets[row]).fetch_add(step, std::memory_order_relaxed) + step;
  };
  list([&](Vertex row, Vertex /*head*/, Sum /*weight*/) { bump(row, 1); });
  std::partial_sum(rows.offsets.begin(), rows.offsets.end(), rows.offsets.begin());
  rows.heads.resize(rows.offsets.back());
  rows.weights.resize(weighted ? rows.offsets.back() : 0);
  // Each row fills from its end, which leaves its offset at its start.
  list([&](Vertex row, Vertex head, Sum weight) {
    const Index entry = bump(row, -1);
    rows.heads[entry] = head;
    if (weighted) rows.weights[entry] = weight;
  });
  return rows;
}

bool is_answered(const Rows& rows, Vertex v, Index entry) {
  const auto reverse = rows.find(rows.heads[entry], v);
  return reverse && rows.weight(*reverse) == rows.weight(entry);
}

}  // namespace

std::optional<Index> Rows::find(Vertex row, Vertex head) const {
  Index at = offsets[row];
  Index length = offsets[row + 1] - at;
  if (length == 0) return std::nullopt;
  // Unlike std::lower_bound, this compiles without a branch on the data.
  for (; length > 1; length -= length / 2) at += heads[at + length / 2] <= head ? length / 2 : 0;
  return heads[at] == head ? std::optional(at) : std::nullopt;
}

Removed tidy(Rows& rows, Repeats rule, Workers& workers, Vertex first_row) {
  const Removed removed = sort_rows(rows, first_row, workers);
  if (removed.loops.count + removed.repeats.count > 0) {
    const bool weighted = !rows.weights.empty() || (rule == Repeats::kAdd && removed.repeats.count > 0);
    rows = merged(rows, first_row, rule, weighted, workers);
  }
  return removed;
}

std::optional<Entry> first_unanswered(const Rows& rows, Workers& workers) {
  // If half of the entries point down and each of those is answered, the answers are the other half.
  std::atomic<Index> downward = 0;
  std::atomic<bool> answered = true;
  workers.each_block(rows.count(), [&](Index first, Index last) {
    Index count = 0;
    for (auto v = static_cast<Vertex>(first); v < last; ++v) {
      for (Index e = rows.offsets[v]; e < rows.offsets[v + 1] && rows.heads[e] < v; ++e, ++count) {
        if (!is_answered(rows, v, e)) answered.store(false, std::memory_order_relaxed);
      }
    }
    downward += count;
  });
  if (answered && 2 * downward == rows.offsets.back()) return std::nullopt;

  for (Vertex v = 0; v < rows.count(); ++v) {
    for (Index e = rows.offsets[v]; e < rows.offsets[v + 1]; ++e) {
      if (!is_answered(rows, v, e)) return Entry{v, rows.heads[e]};
    }
  }
  return std::nullopt;
}

Rows symmetrized(const Rows& rows, Workers& workers) {
  Rows both = gathered(rows.count(), !rows.weights.empty(), [&](const auto& add) {
    workers.each_block(rows.count(), [&](Index first, Index last) {
      for (auto v = static_cast<Vertex>(first); v < last; ++v) {
        for (Index e = rows.offsets[v]; e < rows.offsets[v + 1]; ++e) {
          add(v, rows.heads[e], rows.weight(e));
          add(rows.heads[e], v, rows.weight(e));
        }
      }
    });
  });
  both.real_scale = rows.real_scale;
  tidy(both, Repeats::kKeepHeaviest, workers);
  return both;
}

Rows rows_of_places(Vertex vertices, const std::vector<Arcs>& arcs, Workers& workers) {
  std::vector<Index> starts{0};
  for (const Arcs& some : arcs) starts.push_back(starts.back() + std::ssize(some.ends) / 2);
  Rows rows = gathered(vertices, true, [&](const auto& add) {
    workers.each(std::ssize(arcs), [&](Index chunk) {
      const Array<Vertex>& ends = arcs[chunk].ends;
      for (Index i = 0; 2 * i < std::ssize(ends); ++i) add(ends[2 * i], ends[2 * i + 1], starts[chunk] + i);
    });
  });
  workers.each_block(vertices, [&](Index first, Index last) {
    std::vector<std::pair<Vertex, Sum>> scratch;
    for (Index v = first; v < last; ++v) sort_with_weights(rows, rows.offsets[v], rows.offsets[v + 1], scratch);
  });
  return rows;
}

Rows rows_of_arcs(Vertex vertices, std::vector<Arcs> arcs, const ReadOptions& options, Workers& workers) {
  const bool weighted = wants_weights(options);
  workers.aim_at(0.75);
  Rows rows = gathered(vertices, weighted, [&](const auto& add) {
    workers.each(static_cast<Index>(arcs.size()), [&](Index chunk) {
      const auto& [ends, values] = arcs[chunk];
      for (std::size_t i = 0; 2 * i < ends.size(); ++i) {
        if (ends[2 * i] == ends[2 * i + 1]) continue;
        add(ends[2 * i], ends[2 * i + 1], weighted ? packed(values[i]) : 1);
        // Without weights the directions need not be told apart, which saves a second sort.
        if (!weighted) add(ends[2 * i + 1], ends[2 * i], 1);
      }
    });
  });
  arcs.clear();
  if (weighted) rows.real_scale = options.weight_scale;
  workers.aim_at(0.95);
  tidy(rows, weighted ? Repeats::kAdd : Repeats::kKeepHeaviest, workers);
  if (weighted) return symmetrized(rows, workers);
  return rows;
}

Integers checked_weights(Array<Sum> weights, int columns, const std::string& file, const char* what) {
  for (int column = 0; column < columns; ++column) {
    Sum total = 0;
    for (std::size_t i = column; i < weights.size(); i += columns) total = add_capped(total, weights[i]);
    if (total > kWideLimit) throw InputError(file, 0, join(what, " add up to more than the limit, ", kWideLimit));
  }
  return Integers(std::move(weights));
}

void set_vertex_values(HostGraph& graph, Array<double> values, int constraints) {
  graph.constraints = constraints;
  graph.vertex_weights = Integers(whole_vertex_weights(std::move(values), constraints, graph.real_vertex_weights));
}

HostGraph graph_of_rows(Rows rows, const std::string& file) {
  HostGraph graph;
  if (rows.real_scale) {
    Array<double> values(rows.weights.size());
    std::ranges::transform(std::exchange(rows.weights, {}), values.begin(), unpacked);
    rows.weights = whole_edge_weights(std::move(values), *rows.real_scale, file, graph.real_edge_weights);
  }
  graph.vertices = static_cast<Vertex>(rows.count());
  graph.offsets = Integers(std::move(rows.offsets));
  graph.neighbours = std::move(rows.heads);
  graph.edge_weights = checked_weights(std::move(rows.weights), 1, file, "the edge weights, counted both ways,");
  return graph;
}

}  // namespace kerf::io
