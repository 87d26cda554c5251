// A round of offers to move weight between parts, of which the best are granted as far as the parts can bear them.
#pragma once

#include "partition/move_list.hpp"
#include "partition/part_weights.hpp"

namespace kerf::KERF_FLAVOUR {

// How much each part may give and take in a round.
struct Terms {
  enum Kind {
    kWithinBounds,    // No part passes its ceiling or its floor, or is emptied.
    kWithinCeilings,  // Floors do not count.
    kRelief,          // Parts above their ceilings in `constraint` give about what they have too much.
    kFilling,         // Parts below their floors in `constraint` take about what they lack.
  };
  Kind kind = kWithinBounds;
  Span<const std::uint64_t> worst_miss;  // Only to balance. Its low half is the constraint.

  [[nodiscard]] KERF_ANYWHERE bool balances() const { return kind == kRelief || kind == kFilling; }
  [[nodiscard]] KERF_DEVICE int constraint() const { return static_cast<int>(low_half(*worst_miss)); }
  // What a part can do for others, or if that is below 0, what it needs of them.
  [[nodiscard]] KERF_DEVICE Sum capacity(const PartWeights& part_weights, Part part, int c) const {
    return kind == kRelief ? part_weights.room(part, c) : part_weights.spare(part, c);
  }
  [[nodiscard]] KERF_DEVICE Sum capacity(const PartWeights& part_weights, Part part) const {
    return capacity(part_weights, part, constraint());
  }
};

KERF_DEVICE inline Move offer_of(Vertex v, Part to, float loss) { return {v, to, loss, kNone}; }

// The quotas of the parts that give, or of those that take. An offer weighs what its vertex weighs in `items`.
struct TransferQuotas {
  // All columns count as one, in which a part has this much to give or take.
  static constexpr Sum kWhole = Sum{1} << 30;
  static constexpr Sum kUnlimited = Sum{1} << 62;

  Span<const Weight> items;  // Laid out as a graph's vertex weights.
  PartWeights part_weights;
  Span<const Part> labels;
  Terms terms;
  bool gives = true;

  [[nodiscard]] KERF_DEVICE Sum limit(Part part, int c) const {
    if (!terms.balances()) {
      if (!gives) return part_weights.room(part, c);
      return terms.kind == Terms::kWithinBounds ? part_weights.spare(part, c) : kUnlimited;
    }
    if (c != terms.constraint()) return kUnlimited;
    const Sum capacity = terms.capacity(part_weights, part);
    const bool in_need = gives == (terms.kind == Terms::kRelief);
    // A part without capacity passes the need on.
    if (!in_need) return capacity > 0 ? capacity : kUnlimited;
    return (part_weights.bounds(part, c).ceiling - part_weights.bounds(part, c).target) / 8 - capacity;
  }

  [[nodiscard]] KERF_DEVICE Part part(const Move& offer) const { return gives ? labels[offer.vertex] : offer.to; }
  [[nodiscard]] KERF_DEVICE static Quota quota(Part /*part*/) { return {kWhole, kWhole / 16, false}; }

  [[nodiscard]] KERF_DEVICE Sum amount(const Move& offer, Part part) const {
    double share = 0;
    if (gives && terms.kind == Terms::kWithinBounds) {
      share = 1 / static_cast<double>(greater<Sum>(part_weights.vertices(part) - 1, 1));
    }
    for (int c = 0; c < part_weights.constraints; ++c) {
      const Weight weight = items.empty() ? 1 : items[Index{offer.vertex} * part_weights.constraints + c];
      share = greater(share, static_cast<double>(weight) / static_cast<double>(greater<Sum>(limit(part, c), 1)));
    }
    return lesser(1 + static_cast<Sum>(lesser(share, 1.0) * kWhole), kWhole);
  }
};

// Sets `to` of the offers that are turned down to kNone. Each part grants its best offer whatever that weighs, so those
// who offer check single moves themselves. The selection's histograms start clear.
struct SelectOffers {
  static constexpr const char* kName = "select offers";
  static constexpr bool kHasBarriers = true;

  MoveList offers;
  SelectArrays selection;
  TransferQuotas quotas;
  std::uint32_t seed;

  KERF_DEVICE void operator()(Team& team) const {
    RadixSelect selector(team, selection);
    TransferQuotas side = quotas;
    KERF_ROLLED
    for (int i = 0; i < 2; ++i, side.gives = false) offers.select(team, selector, seed, side);
  }
};

}  // namespace kerf::KERF_FLAVOUR
