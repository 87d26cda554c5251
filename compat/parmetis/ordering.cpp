#include "parmetis/ordering.hpp"

#include <algorithm>
#include <bit>

#include "metis/expectations.hpp"
#include "metis/ordering.hpp"

namespace kerf::parmetis {
namespace {

using OwnedMigration = std::unique_ptr<kerf_migration, decltype(&kerf_migration_free)>;

OrderOptions read_order_options(Call& call, const kerf_graph& rows, const OrderingArguments& given) {
  const auto repeats = [](const char* name, Indices count) {
    return count == nullptr ? 1 : read_count(name, count, 0);
  };
  OrderOptions options = metis::order_options_like_metis(
      rows, {.seed = given.seed == nullptr ? metis::kDefault : index_at(given.seed),
             .nseps = std::max({repeats("p_nseps", given.p_nseps), repeats("s_nseps", given.s_nseps), int64_t{1}})});
  options.preset = call.preset();
  if (given.ubfrac == nullptr) return options;
  const double ratio = real_at(given.ubfrac, 0);
  if (!metis::is_balance_ratio(ratio)) refuse("ubfrac is " + std::to_string(ratio) + ", but must be 1 or more");
  options.imbalance = std::min(metis::imbalance_of_ratio(ratio), metis::kLargestSideImbalance);
  return options;
}

// The vertices keep their ids.
OwnedMigration gather(Call& call, kerf_context* context, const kerf_graph& rows) {
  const std::vector<int32_t> destinations(rows.vertices, 0);
  kerf_migration* plan = nullptr;
  call.together(kerf_distributed_plan_migration, context, &rows, view(destinations), KERF_MEMORY_HOST, &plan);
  return {plan, kerf_migration_free};
}

// Each rank's run of the values that rank 0 has.
std::vector<int32_t> scatter(const Call& call, const Share& share, std::vector<int32_t> values) {
  const auto packet = [&](int64_t first, int64_t count, int rank) {
    return kerf_packet{values.data() + first, count * int64_t{sizeof(int32_t)}, rank, KERF_MEMORY_HOST};
  };
  std::vector<kerf_packet> sends;
  std::vector<kerf_packet> receives;
  for (int rank = 1; rank < call.ranks() && call.rank() == 0; ++rank) {
    sends.push_back(packet(share.first_of(rank), share.first_of(rank + 1) - share.first_of(rank), rank));
  }
  if (call.rank() > 0) {
    values.resize(share.count);
    receives.push_back(packet(0, share.count, 0));
  }
  call.exchange(sends, receives);
  return values;
}

}  // namespace

void order_graph(Call& call, const GraphArguments& graph, const OrderingArguments& given, IndicesOut order,
                 IndicesOut sizes) {
  const Share share = read_share(call, "vtxdist", graph.vtxdist, graph.numflag);
  if (share.total > KERF_MAX_ORDERED_VERTICES) {
    refuse("the graph has " + std::to_string(share.total) + " vertices, but rank 0 orders it alone and takes at most " +
           std::to_string(KERF_MAX_ORDERED_VERTICES));
  }
  GraphView rows = read_rows(graph, share);
  rows.vertex_weights = index_array(given.vwgt, share.count);
  if (share.count > 0) require("order", order);
  require("sizes", sizes);
  OrderOptions options = read_order_options(call, rows, given);
  const int64_t subdomains = std::bit_floor(static_cast<unsigned>(call.ranks()));
  metis::ask_for_subdomains(options, share.total, subdomains);

  const int64_t entries = call.sum(rows.neighbours.length);
  const bool orders = call.rank() == 0;
  const OwnedContext context = call.open_device(orders ? share.total + entries : 0);
  const OwnedMigration plan = gather(call, context.get(), rows);
  std::vector<int32_t> positions(orders ? share.total : 0);
  std::vector<int64_t> counts(2 * subdomains - 1);
  if (orders) {
    kerf_graph whole = *plan->rows;
    whole.symmetrize = 1;
    kerf_ordering* made = nullptr;
    throw_if_failed(kerf_order(context.get(), &whole, &options, output(positions), {}, &made));
    const OrderingResult tree(made, kerf_ordering_free);
    counts = metis::sizes_by_level(*tree, subdomains, nullptr, nullptr);
    call.note(std::to_string(share.total) + " vertices ordered on rank 0, " + tree->device + ", preset " +
              metis::kPresetNames.at(options.preset));
  }
  const std::vector<int32_t> own = scatter(call, share, std::move(positions));
  call.sum(counts);
  for (int64_t v = 0; v < share.count; ++v) set_index(order, v, share.base + own[v]);
  for (int64_t i = 0; i < std::ssize(counts); ++i) set_index(sizes, i, counts[i]);
}

}  // namespace kerf::parmetis
