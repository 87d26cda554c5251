// Lagrange multipliers that keep the parts near their bounds while refinement anneals. Rebalancing after every round
// would take ten steps more, and undo many of its moves.
#pragma once

#include "partition/part_weights.hpp"

namespace kerf::KERF_FLAVOUR {

// What a part charges per unit of weight that it takes on, and refunds for weight that leaves.
struct Price {
  float value;
  float most_weight;     // A heavier vertex pays for this much, or a price would outweigh all its edges.
  float over_integral;   // What its past excesses add to the price.
  float under_integral;  // What its past shortfalls take off.
};

// Two proportional-integral controllers for each cell of the weights: one for its ceiling and one for its floor.
struct Prices {
  Span<Price> cells;

  // Part of a step. Sets these prices from those `before`, which may be the same if no proposal reads them meanwhile.
  // `unit` is the cut that one boundary vertex is worth. Floors count as raised by the share `floor_margin` of the way
  // to their targets.
  KERF_DEVICE void follow(Team& team, const Prices& before, const PartWeights& weights, const Goal& goal,
                          Index vertices, float unit, float floor_margin = 0) const {
    team.each(weights.parts, [&](Part part) {
      for (int c = 0; c < weights.constraints; ++c) {
        const float mean = static_cast<float>(greater<Sum>(goal.total_weights[c], 1)) / static_cast<float>(vertices);
        const float band = kBand * static_cast<float>(weights.bounds(part, c).target) + mean;
        const float step = unit / mean;
        // Returns the price that one bound sets, given the weight by which the part is inside it.
        const auto control = [&](float& integral, Sum inside) {
          const float excess = lesser(kMargin - static_cast<float>(inside) / band, kLargestExcess) * step;
          integral = greater(integral + kIntegralGain * excess, 0.0F);
          return greater(integral + kProportionalGain * excess, 0.0F);
        };
        Price price = before.cells[weights.cell(part, c)];
        const Bounds& bounds = weights.bounds(part, c);
        const auto raised = static_cast<Sum>(floor_margin * static_cast<float>(bounds.target - bounds.floor));
        price.value = control(price.over_integral, weights.room(part, c)) -
                      control(price.under_integral, weights.spare(part, c) - raised);
        price.most_weight = weights.constraints == 1 ? kMostMeans * mean : static_cast<float>(goal.total_weights[c]);
        cells[weights.cell(part, c)] = price;
      }
    });
  }

  [[nodiscard]] KERF_DEVICE float refund(const PartWeights& weights, const Graph& graph, Vertex v, Part from,
                                         Part to) const {
    float total = 0;
    for (int c = 0; c < weights.constraints; ++c) {
      const Price& own = cells[weights.cell(from, c)];
      total += lesser(static_cast<float>(graph.weight(v, c)), own.most_weight) *
               (own.value - cells[weights.cell(to, c)].value);
    }
    return total;
  }

 private:
  static constexpr float kBand = 0.03F;   // Excess is measured in this share of the target, plus a vertex.
  static constexpr float kMargin = 0.3F;  // Parts are steered to this many bands inside their bounds.
  static constexpr float kMostMeans = 2;
  static constexpr float kLargestExcess = 3;
  static constexpr float kProportionalGain = 0.15F;
  static constexpr float kIntegralGain = 0.04F;
};

}  // namespace kerf::KERF_FLAVOUR
