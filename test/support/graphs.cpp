#include "support/graphs.hpp"

#include <algorithm>
#include <numeric>

#include "coarsen/clusters.hpp"

namespace kerf::KERF_FLAVOUR {
namespace {

Sum scaled_to_the_limit(Sum weight, Sum total) {
  __extension__ using Huge = __int128;
  return total == 0 ? 0 : static_cast<Sum>(Huge{weight} * kLargestTotal / total);
}

Sum total_entry_weight(const Sample& sample) {
  Sum total = 0;
  for (const auto& entry : sample.entries) total += entry.weight;
  return total;
}

}  // namespace

Sample random_graph(Random& random, int most_vertices) {
  Sample sample = reference::random_sample(random, most_vertices);
  if (one_in(random, 3)) {
    const auto width = static_cast<int>(1 + below(random, 12));
    sample = grid(width, static_cast<int>(1 + below(random, std::max(most_vertices / width, 1))));
    if (one_in(random, 3)) sample.weights = random_numbers(random, sample.vertices, 0, 5);
  }
  if (one_in(random, 20)) {
    sample.constraints = kMaxConstraints;
    sample.weights = random_numbers(random, sample.vertices * kMaxConstraints, 0, 3);
  }
  if (!sample.weights.empty()) ++sample.weights[0];
  const bool too_heavy = std::max(total_entry_weight(sample), std::ranges::max(totals_of(sample))) > kLargestTotal;
  return too_heavy || one_in(random, 6) ? at_the_limit(sample) : sample;
}

Sample ring_of_cliques(int cliques, int size, Sum inner_weight) {
  Sample sample{Index{cliques} * size};
  for (int v = 0; v < sample.vertices; ++v) {
    for (int u = v - v % size; u < v; ++u) sample.join(u, v, inner_weight);
    if ((v + 1) % size == 0) sample.join(v, (v + 1) % sample.vertices);
  }
  return sample;
}

Sample star(int leaves) {
  Sample sample{leaves + 1};
  for (int leaf = 1; leaf <= leaves; ++leaf) sample.join(0, leaf);
  return sample;
}

Sample at_the_limit(Sample sample) {
  const Sum entry_weight = total_entry_weight(sample);
  for (auto& entry : sample.entries) entry.weight = scaled_to_the_limit(entry.weight, entry_weight);
  const Numbers totals = totals_of(sample);
  sample.weights = weights_of(sample);
  for (std::size_t i = 0; i < sample.weights.size(); ++i) {
    sample.weights[i] = scaled_to_the_limit(sample.weights[i], totals[i % totals.size()]);
  }
  return sample;
}

Sample reordered(Sample sample, Random& random) {
  std::shuffle(sample.entries.begin(), sample.entries.end(), random);
  return sample;
}

Parts random_parts(Random& random, std::int64_t vertices, Part parts) {
  const Numbers labels = random_numbers(random, vertices, 0, parts);
  return {labels.begin(), labels.end()};
}

Parts random_fixed(Random& random, std::int64_t vertices, Part parts) {
  Parts fixed = random_parts(random, vertices, parts);
  for (Part& part : fixed) part = one_in(random, 5) ? part : kNone;
  return fixed;
}

OwnedGraph upload_graph(Device& device, const Sample& sample) {
  std::vector<Offset> offsets(sample.vertices + 1);
  for (const auto& entry : sample.entries) ++offsets[entry.source];
  const Offset longest_row = std::ranges::max(offsets);
  std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
  std::vector<Vertex> neighbours(sample.entries.size());
  std::vector<Weight> weights(sample.entries.size());
  for (const auto& entry : sample.entries) {
    const Offset e = --offsets[entry.source];
    neighbours[e] = static_cast<Vertex>(entry.neighbour);
    weights[e] = static_cast<Weight>(entry.weight);
  }
  if (std::ranges::count(weights, 1) == std::ssize(weights)) weights.clear();
  OwnedGraph graph{{},
                   upload(device, offsets),
                   upload(device, neighbours),
                   upload(device, weights),
                   upload(device, std::vector<Weight>(sample.weights.begin(), sample.weights.end()))};
  graph.view = {static_cast<Vertex>(sample.vertices),
                sample.constraints,
                offsets.back(),
                longest_row,
                graph.offsets,
                graph.neighbours,
                graph.edge_weights,
                graph.vertex_weights};
  return graph;
}

Sample download_graph(Device& device, const Graph& graph) {
  const auto offsets = download(device, graph.offsets);
  const auto neighbours = download(device, graph.neighbours);
  const auto edge_weights = download(device, graph.edge_weights);
  const auto weights = download(device, graph.vertex_weights);
  Sample sample{graph.vertices, {}, graph.constraints, {weights.begin(), weights.end()}};
  for (Vertex v = 0; v < graph.vertices; ++v) {
    for (Offset e = offsets.at(v); e < offsets.at(v + 1); ++e) {
      sample.entries.push_back({v, neighbours.at(e), edge_weights.empty() ? 1 : edge_weights.at(e)});
    }
  }
  return sample;
}

std::vector<Numbers> sorted_entries(const Sample& sample) {
  std::vector<Numbers> entries;
  for (const auto& [u, v, weight] : sample.entries) entries.push_back({u, v, weight});
  std::sort(entries.begin(), entries.end());
  return entries;
}

Numbers weights_of(const Sample& sample) {
  return sample.weights.empty() ? Numbers(sample.vertices * sample.constraints, 1) : sample.weights;
}

Numbers loads_of(const Sample& sample, const Parts& labels, Part parts) {
  Numbers loads(Index{parts} * sample.constraints);
  for (Vertex v = 0; v < sample.vertices; ++v) {
    for (int c = 0; c < sample.constraints; ++c) {
      loads.at(Index{labels.at(v)} * sample.constraints + c) += sample.weight(v, c);
    }
  }
  return loads;
}

Numbers totals_of(const Sample& sample) { return loads_of(sample, Parts(sample.vertices), 1); }

Sum cut_of(const Sample& sample, const Parts& labels) {
  Sum cut = 0;
  for (const auto& [u, v, weight] : sample.entries) cut += u < v && labels.at(u) != labels.at(v) ? weight : 0;
  return cut;
}

std::vector<double> weight_scales_of(const Sample& sample) {
  std::vector<double> scales;
  if (sample.constraints == 1) return scales;
  for (const Sum total : totals_of(sample))
    scales.push_back(kNormalisedTotal / static_cast<double>(std::max<Sum>(total, 1)));
  return scales;
}

}  // namespace kerf::KERF_FLAVOUR
