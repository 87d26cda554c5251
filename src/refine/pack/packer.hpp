// Bin packing for weights that moving boundary vertices cannot balance. Fixed vertices stay in their parts.
#pragma once

#include <array>

#include "partition/part_weights.hpp"
#include "refine/work_budget.hpp"

namespace kerf::KERF_FLAVOUR {

// Where the next vertex goes, heaviest first. One that fits nowhere goes where there is most room.
enum class PackingRule {
  kStay,            // Where it is, if it fits beside the heavier ones.
  kMostRoom,        // Furthest below the ceiling: LPT scheduling.
  kFirstFit,        // First-fit decreasing.
  kFurthestBehind,  // Furthest below the target, which suits floors.
};
inline constexpr std::array kPackingRules = {PackingRule::kStay, PackingRule::kMostRoom, PackingRule::kFirstFit,
                                             PackingRule::kFurthestBehind};

// What every partition misses at least.
struct Unavoidable {
  Sum empty_parts = 0;
  std::vector<Sum> over;  // Per constraint, summed over the parts.
};

// Whether a vertex outweighs the mean by far, and a part's slack too.
KERF_ANYWHERE inline bool is_heavy(Sum weight, const Bounds& bounds, Sum total_weight, Index vertices) {
  return weight > bounds.ceiling - bounds.target && weight / 4 > total_weight / vertices;
}

// The labels of the fixed vertices and of those whose first weight is heavy, and kNone for the others.
Buffer<Part> pin_heavy_vertices(Executor& exec, const Graph& graph, const Goal& goal, Span<const Part> labels);

struct ExchangeEffort {
  bool with_floors = false;
  Index trades = 0;    // About how many are needed.
  double share = 0.5;  // Of what is left of the budget. The first rounds run in any case.
};

class Packer {
 public:
  Packer(Executor& exec, const Graph& graph, const Goal& goal);

  [[nodiscard]] Unavoidable unavoidable(const Request& request) const;

  // Moves and swaps single vertices, those of least loss first, while that brings the parts closer to their bounds.
  void exchange(Span<Part> labels, const ExchangeEffort& effort, WorkBudget& budget, std::uint32_t seed) const;

  // Places every free vertex anew, and fills every part if there are vertices enough. Among vertices of equal weights,
  // as many as possible keep their part.
  void pack(Span<Part> labels, PackingRule rule) const;

  // By falling weight.
  [[nodiscard]] Span<const Index> free_vertices() const { return order_.slice(0, free_count_); }

 private:
  Executor& exec_;
  Graph graph_;
  Goal goal_;
  Buffer<Sum> loads_;
  PartWeights part_weights_;
  Buffer<Index> order_;  // The free vertices by falling weight, with equal ones together, and then the fixed ones.
  Vertex free_count_ = 0;
};

}  // namespace kerf::KERF_FLAVOUR
