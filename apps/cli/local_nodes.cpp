#include "cli/local_nodes.hpp"

#include <algorithm>
#include <tuple>

namespace kerf::cli {
namespace {

struct NodeUse {
  Vertex node;
  Part part;
  Vertex local;
};

void list_shared_nodes(std::vector<NodeUse> uses, std::vector<LocalNodes>& parts) {
  std::ranges::sort(uses, {}, &NodeUse::node);
  for (auto first = uses.begin(); first != uses.end();) {
    const auto last = std::find_if(first, uses.end(), [&](const NodeUse& use) { return use.node != first->node; });
    for (auto use = first; use != last; ++use) {
      for (auto other = first; other != last; ++other) {
        if (other != use) parts[use->part].shared[other->part].push_back(use->local);
      }
    }
    first = last;
  }
}

}  // namespace

std::vector<Vertex> find_originals(const Mesh& mesh) {
  const Integers pairs{mesh.file->mesh->periodic_nodes};
  std::vector<Vertex> lowest(pairs.empty() ? 0 : mesh.nodes, kNone);
  for (Index i = 0; i < pairs.size(); ++i) lowest[pairs[i]] = static_cast<Vertex>(pairs[i]);
  // A node has at most a few images, so this settles in as many passes.
  for (bool changed = true; std::exchange(changed, false);) {
    for (Index i = 0; i < pairs.size(); i += 2) {
      Vertex& a = lowest[pairs[i]];
      Vertex& b = lowest[pairs[i + 1]];
      changed |= a != b;
      a = b = std::min(a, b);
    }
  }
  return lowest;
}

std::vector<LocalNodes> find_local_nodes(const Mesh& mesh, const MeshLabels& labels,
                                         const std::vector<std::span<const Vertex>>& cells) {
  const std::vector<Part>& owners = labels.nodes;
  std::vector<LocalNodes> parts(cells.size());
  std::vector<Vertex> id_at_owner(mesh.nodes);
  for (Vertex node = 0; node < mesh.nodes; ++node) {
    if (owners[node] < 0) continue;
    id_at_owner[node] = static_cast<Vertex>(parts[owners[node]].nodes.size());
    parts[owners[node]].nodes.push_back(node);
  }

  std::vector<Part> last_holder(mesh.nodes, kNone);
  std::vector<Part> last_user(mesh.nodes, kNone);  // With the node in a cell of its own.
  std::vector<NodeUse> uses;
  for (Part part = 0; part < std::ssize(parts); ++part) {
    std::vector<Vertex>& nodes = parts[part].nodes;
    const Index owned = std::ssize(nodes);
    for (const Vertex cell : cells[part]) {
      for (Index at = mesh.offsets[cell]; at < mesh.offsets[cell + 1]; ++at) {
        const Vertex node = mesh.element_nodes[at];
        if (std::exchange(last_holder[node], part) != part && owners[node] != part) nodes.push_back(node);
        if (labels.elements[cell] == part) last_user[node] = part;
      }
    }
    std::sort(nodes.begin() + owned, nodes.end(),
              [&](Vertex a, Vertex b) { return std::tie(owners[a], a) < std::tie(owners[b], b); });
    for (Vertex local = 0; local < std::ssize(nodes); ++local) {
      const Vertex node = nodes[local];
      if (last_user[node] == part) uses.push_back({node, part, local});
      if (local < owned) continue;
      parts[part].received[owners[node]].push_back(local);
      parts[owners[node]].sent[part].push_back(id_at_owner[node]);
    }
  }
  list_shared_nodes(std::move(uses), parts);
  return parts;
}

}  // namespace kerf::cli
