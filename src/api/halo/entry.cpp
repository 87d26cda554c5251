// The functions of halo.h.
#include <kerf/halo.h>

#include <kerf/kerf.hpp>

#include "api/arguments.hpp"
#include "api/halo/jobs.hpp"

namespace kerf {
namespace {

constexpr int kMaxDepth = 255;  // Each hop sorts the whole plan.

kerf_array slice(kerf_array array, Index begin, Index end) {
  if (array.length == 0 || begin == end) return {nullptr, 0, array.type, array.memory};
  const auto element_bytes = static_cast<Index>(bytes_in(array)) / array.length;
  return {static_cast<const char*>(array.data) + begin * element_bytes, end - begin, array.type, array.memory};
}

struct Exchange {
  std::vector<Part> peers;
  std::vector<Index> send_offsets = {0};
  std::vector<Index> receive_offsets = {0};
};

// Distances are symmetric, so a part hears from exactly the parts that it sends to, and meets both in ascending order.
std::vector<Exchange> tabulate(const std::vector<HaloMessage>& messages, Index values, Index parts) {
  std::vector<Exchange> exchanges(parts);
  for (std::size_t i = 0; i < messages.size(); ++i) {
    const Index length = (i + 1 < messages.size() ? messages[i + 1].begin : values) - messages[i].begin;
    Exchange& sender = exchanges[messages[i].sender];
    Exchange& receiver = exchanges[messages[i].receiver];
    sender.peers.push_back(messages[i].receiver);
    sender.send_offsets.push_back(sender.send_offsets.back() + length);
    receiver.receive_offsets.push_back(receiver.receive_offsets.back() + length);
  }
  return exchanges;
}

// The public structure and what it points into.
class MadePlan : public kerf_halo_plan {
 public:
  MadePlan(HaloOutcome outcome, int halo_depth) : kerf_halo_plan(), outcome_(std::move(outcome)) {
    const HaloLayout& layout = outcome_.layout;
    struct_size = sizeof(kerf_halo_plan);
    vertices = outcome_.order.length;
    parts = std::ssize(layout.part_offsets) - 1;
    depth = halo_depth;
    order = outcome_.order;
    positions = outcome_.positions;
    part_offsets = view(layout.part_offsets);

    exchanges_ = tabulate(layout.messages, outcome_.joined.send_vertices.length, parts);
    subdomains_.reserve(parts);
    Index sent = 0;
    for (Index part = 0; part < parts; ++part) {
      addresses_.push_back(&subdomains_.emplace_back(describe(part, sent)));
      sent += exchanges_[part].send_offsets.back();
    }
    subdomains = addresses_.data();
  }

 private:
  [[nodiscard]] kerf_subdomain describe(Index part, Index first_send) const {
    const HaloLayout& layout = outcome_.layout;
    const kerf_subdomain& all = outcome_.joined;
    const Exchange& exchange = exchanges_[part];
    const Index begin = layout.member_offsets[part];
    const Index end = layout.member_offsets[part + 1];
    const Index owned = layout.part_offsets[part + 1] - layout.part_offsets[part];
    const auto entries = [&](const kerf_array& array) {
      return slice(array, layout.entry_offsets[part], layout.entry_offsets[part + 1]);
    };
    return {.struct_size = sizeof(kerf_subdomain),
            .owned = owned,
            .ghosts = end - begin - owned,
            .vertices = slice(all.vertices, begin, end),
            .hops = slice(all.hops, begin, end),
            .offsets = slice(all.offsets, begin + part, end + part + 1),
            .neighbours = entries(all.neighbours),
            .origins = entries(all.origins),
            .edge_weights = entries(all.edge_weights),
            .peers = view(exchange.peers),
            .send_offsets = view(exchange.send_offsets),
            .send_vertices = slice(all.send_vertices, first_send, first_send + exchange.send_offsets.back()),
            .receive_offsets = view(exchange.receive_offsets)};
  }

  HaloOutcome outcome_;
  std::vector<Exchange> exchanges_;
  std::vector<kerf_subdomain> subdomains_;
  std::vector<const kerf_subdomain*> addresses_;
};

}  // namespace
}  // namespace kerf

void kerf_halo_options_init_sized(kerf_halo_options* options, size_t size) {
  kerf::write_sized(options, size, {.depth = 1});
}

kerf_status kerf_halo_plan_create(kerf_context* context, const kerf_graph* graph, kerf_array labels,
                                  const kerf_halo_options* options, kerf_halo_plan** plan) {
  return kerf::guarded([&] {
    kerf::check_not_null("plan", plan);
    *plan = nullptr;
    const kerf::HaloJob job = {kerf::read_graph_argument(graph), labels,
                               kerf::read_sized_or_default("options", options, kerf_halo_options_init)};
    kerf::check_integers("labels", labels, job.graph.vertices);
    kerf::check_range("parts", job.options.parts, 0, kerf::most_halo_parts(job.graph));
    kerf::check_range("depth", job.options.depth, 0, kerf::kMaxDepth);
    kerf::check_memory("memory", job.options.memory);
    kerf::HaloOutcome outcome;
    kerf::run_on_device(
        context, [&](kerf::Call& call) { outcome = KERF_ON_BACKEND(call, run_halo_job(call, job)); },
        kerf::size_of(job.graph, {labels.memory, job.options.memory}));
    *plan = new kerf::MadePlan(std::move(outcome), job.options.depth);
  });
}

void kerf_halo_plan_free(kerf_halo_plan* plan) { delete static_cast<kerf::MadePlan*>(plan); }
