#include "cli/subdomain_files.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <kerf/halo.hpp>

#include "cli/local_nodes.hpp"
#include "common/library.hpp"

namespace kerf::cli {
namespace {

template <class T>
std::span<const T> span_of(const kerf_array& array) {
  return {static_cast<const T*>(array.data), static_cast<std::size_t>(array.length)};
}

template <class Body>
void write_section(io::OutputFile& file, std::string_view name, Index rows, const Body& write_row) {
  file.write(fmt::format("{} {}\n", name, rows));
  for (Index row = 0; row < rows; ++row) write_row(row);
}

// The length, then the values.
template <class List>
void write_counted(io::OutputFile& file, const List& values) {
  Index left = std::ssize(values);
  file.write(left, left == 0 ? '\n' : ' ');
  for (const auto value : values) {
    const char after = --left == 0 ? '\n' : ' ';
    if constexpr (std::is_floating_point_v<decltype(value)>) {
      file.write_real(value, after);
    } else {
      file.write(value, after);
    }
  }
}

void write_peer_lists(io::OutputFile& file, std::string_view name, const PeerLists& lists) {
  file.write(fmt::format("{} {}\n", name, lists.size()));
  for (const auto& [peer, members] : lists) {
    file.write(peer, ' ');
    write_counted(file, members);
  }
}

// The sections about the graph's vertices, which a mesh's file calls cells.
void write_members(io::OutputFile& file, const std::string& noun, const kerf_subdomain& domain,
                   std::span<const Part> labels, std::span<const double> edge_values = {}) {
  const auto vertices = span_of<Vertex>(domain.vertices);
  write_section(file, noun, std::ssize(vertices), [&](Index local) {
    file.write(vertices[local], ' ');
    file.write(labels[vertices[local]], ' ');
    file.write(span_of<std::int32_t>(domain.hops)[local], '\n');
  });
  const auto offsets = span_of<Index>(domain.offsets);
  const auto write_rows = [&](const char* name, auto values) {
    write_section(file, name, std::ssize(vertices), [&](Index local) {
      write_counted(file, values.subspan(offsets[local], offsets[local + 1] - offsets[local]));
    });
  };
  write_rows("neighbours", span_of<Vertex>(domain.neighbours));
  if (!edge_values.empty()) {
    std::vector<double> values;
    for (const Index origin : span_of<Index>(domain.origins)) values.push_back(edge_values[origin]);
    write_rows("edge_weights", std::span(values));
  } else if (domain.edge_weights.length > 0) {
    write_rows("edge_weights", span_of<Sum>(domain.edge_weights));
  }

  PeerLists sent;
  PeerLists received;
  const auto send_offsets = span_of<Index>(domain.send_offsets);
  const auto receive_offsets = span_of<Index>(domain.receive_offsets);
  for (Index i = 0; i < domain.peers.length; ++i) {
    const Part peer = span_of<Part>(domain.peers)[i];
    for (Index at = send_offsets[i]; at < send_offsets[i + 1]; ++at) {
      sent[peer].push_back(span_of<Vertex>(domain.send_vertices)[at]);
    }
    for (Index at = receive_offsets[i]; at < receive_offsets[i + 1]; ++at) {
      received[peer].push_back(static_cast<Vertex>(domain.owned + at));
    }
  }
  write_peer_lists(file, "send_" + noun, sent);
  write_peer_lists(file, "receive_" + noun, received);
}

void write_ids(io::OutputFile& file, const char* name, const Ids& ids, std::span<const Vertex> members) {
  write_section(file, name, std::ssize(members), [&](Index local) { file.write(ids.text(members[local]) + "\n"); });
}

// `local_of` has room for every node of the mesh.
void write_local_mesh(io::OutputFile& file, const Mesh& mesh, std::span<const Vertex> cells, const LocalNodes& local,
                      std::span<const Part> owners, std::span<const Vertex> originals, std::vector<Vertex>& local_of) {
  const std::vector<Vertex>& nodes = local.nodes;
  write_section(file, "nodes", std::ssize(nodes), [&](Index i) {
    local_of[nodes[i]] = static_cast<Vertex>(i);
    file.write(nodes[i], ' ');
    file.write(owners[nodes[i]], '\n');
  });
  std::vector<Vertex> row;
  write_section(file, "connectivity", std::ssize(cells), [&](Index i) {
    row.clear();
    for (Index at = mesh.offsets[cells[i]]; at < mesh.offsets[cells[i] + 1]; ++at) {
      row.push_back(local_of[mesh.element_nodes[at]]);
    }
    write_counted(file, row);
  });
  write_peer_lists(file, "shared_nodes", local.shared);
  write_peer_lists(file, "send_nodes", local.sent);
  write_peer_lists(file, "receive_nodes", local.received);
  if (!originals.empty()) {
    std::vector<Vertex> images;
    std::ranges::copy_if(nodes, std::back_inserter(images), [&](Vertex node) { return originals[node] != kNone; });
    write_section(file, "periodic_nodes", std::ssize(images), [&](Index i) {
      file.write(local_of[images[i]], ' ');
      file.write(originals[images[i]], '\n');
    });
  }
  if (const Index dimensions = mesh.coordinates.dimensions; dimensions > 0) {
    write_section(file, "coordinates", std::ssize(nodes), [&](Index i) {
      for (Index axis = 0; axis < 3; ++axis) {
        const double value = axis < dimensions ? mesh.coordinates.values[nodes[i] * dimensions + axis] : 0;
        file.write_real(value, axis < 2 ? ' ' : '\n');
      }
    });
  }
  if (mesh.element_tags.empty()) return;
  write_section(file, "cell_types", std::ssize(cells), [&](Index i) { file.write(mesh.types[cells[i]], '\n'); });
  write_section(file, "cell_tags", std::ssize(cells), [&](Index i) { file.write(mesh.element_tags[cells[i]], '\n'); });
  write_ids(file, "node_tags", mesh.node_ids, nodes);
}

HaloPlan plan_subdomains(const Settings& settings, const Context& context, const Graph& graph,
                         std::span<const Part> labels, Part parts) {
  HaloOptions options;
  options.parts = parts;
  options.depth = settings.ghost_depth.value_or(1);
  return plan_halos(context, graph.csr, view(labels), options);
}

// Each is finished before the next is opened, since the parts may outnumber the descriptors of a process.
template <class Body>
void write_each_subdomain(const Settings& settings, const kerf_halo_plan& plan, OutputSet& files, const Body& body) {
  for (Part part = 0; part < plan.parts; ++part) {
    io::OutputFile& file = files.open(settings.out.subdomain(part));
    file.write(fmt::format("subdomain 1\n{} {} {}\n", part, plan.parts, plan.depth));
    body(file, part, *plan.subdomains[part]);
    file.finish();
  }
}

}  // namespace

void write_graph_subdomains(const Settings& settings, const Context& context, const Graph& graph,
                            std::span<const Part> labels, Part parts, OutputSet& files) {
  const HaloPlan plan = plan_subdomains(settings, context, graph, labels, parts);
  write_each_subdomain(settings, *plan, files, [&](io::OutputFile& file, Part /*part*/, const kerf_subdomain& domain) {
    write_members(file, "vertices", domain, labels, graph.edge_values());
    write_ids(file, "ids", graph.ids, span_of<Vertex>(domain.vertices));
  });
}

void write_mesh_subdomains(const Settings& settings, const Context& context, const Mesh& mesh, const Graph& dual,
                           const MeshLabels& labels, Part parts, OutputSet& files) {
  const HaloPlan plan = plan_subdomains(settings, context, dual, labels.elements, parts);
  std::vector<std::span<const Vertex>> cells(parts);
  for (Part part = 0; part < parts; ++part) cells[part] = span_of<Vertex>(plan->subdomains[part]->vertices);
  const std::vector<LocalNodes> nodes = find_local_nodes(mesh, labels, cells);
  const std::vector<Vertex> originals = find_originals(mesh);
  std::vector<Vertex> local_of(mesh.nodes);
  write_each_subdomain(settings, *plan, files, [&](io::OutputFile& file, Part part, const kerf_subdomain& domain) {
    write_members(file, "cells", domain, labels.elements);
    write_local_mesh(file, mesh, cells[part], nodes[part], labels.nodes, originals, local_of);
  });
}

}  // namespace kerf::cli
