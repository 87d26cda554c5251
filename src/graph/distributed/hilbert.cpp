// No point leaves its rank. The ranks find the ends of the runs together, one bit at a time, from sums of counts.
#include "graph/distributed/hilbert.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>

namespace kerf {
namespace {

constexpr int kCurveBits = 48;  // Over all axes.

using Cell = std::array<std::uint64_t, kMostDimensions>;
// The place on the curve, and the vertex to break ties.
using CurveKey = std::array<std::uint64_t, 2>;

// Skilling, "Programming the Hilbert curve", AIP Conf. Proc. 707, 2004.
std::uint64_t place_on_curve(Cell cell, int dimensions) {
  const int bits = kCurveBits / dimensions;
  for (int bit = bits - 1; bit > 0; --bit) {
    const std::uint64_t below = (std::uint64_t{1} << bit) - 1;
    for (int axis = 0; axis < dimensions; ++axis) {
      const bool reflects = (cell[axis] >> bit & 1U) != 0;
      const std::uint64_t swapped = reflects ? 0 : (cell[0] ^ cell[axis]) & below;
      cell[0] ^= reflects ? below : swapped;
      cell[axis] ^= swapped;
    }
  }
  // The interleaved bits are the place's Gray code.
  std::uint64_t place = 0;
  for (int bit = bits - 1; bit >= 0; --bit) {
    for (int axis = 0; axis < dimensions; ++axis) place = place << 1U | ((place ^ cell[axis] >> bit) & 1U);
  }
  return place;
}

// Maps the bits of doubles to integers in the same order, and back.
Sum in_order(Sum bits) { return bits < 0 ? bits ^ INT64_MAX : bits; }

// Around all points. The same scale on every axis has a long domain cut across.
struct Cube {
  std::array<double, kMostDimensions> corner{};
  double side = std::numeric_limits<double>::min();
};

// Halved, so that no difference overflows.
double coordinate_at(std::span<const double> xyz, Index i) { return xyz[i] / 2; }

Cube bounding_cube(Ranks& ranks, std::span<const double> xyz, int dimensions) {
  // The largest x of each axis, then the largest -x.
  std::vector<Sum> extremes(std::size_t{2} * dimensions, INT64_MIN);
  for (Index i = 0; i < std::ssize(xyz); ++i) {
    const double x = coordinate_at(xyz, i);
    Sum& high = extremes[i % dimensions];
    Sum& low = extremes[dimensions + i % dimensions];
    high = std::max(high, in_order(std::bit_cast<Sum>(x)));
    low = std::max(low, in_order(std::bit_cast<Sum>(-x)));
  }
  ranks.reduce(extremes, Combiner::kMax);
  Cube cube;
  for (int axis = 0; axis < dimensions; ++axis) {
    cube.corner[axis] = -std::bit_cast<double>(in_order(extremes[dimensions + axis]));
    cube.side = std::max(cube.side, std::bit_cast<double>(in_order(extremes[axis])) - cube.corner[axis]);
  }
  return cube;
}

std::vector<CurveKey> keys_of(Ranks& ranks, Index first, std::span<const double> xyz, int dimensions) {
  const Cube cube = bounding_cube(ranks, xyz, dimensions);
  const double last_cell = std::ldexp(1, kCurveBits / dimensions) - 1;
  std::vector<CurveKey> keys(xyz.size() / dimensions);
  for (Index v = 0; v < std::ssize(keys); ++v) {
    Cell cell{};
    for (int axis = 0; axis < dimensions; ++axis) {
      const double fraction = (coordinate_at(xyz, v * dimensions + axis) - cube.corner[axis]) / cube.side;
      cell[axis] = static_cast<std::uint64_t>(fraction * last_cell);
    }
    keys[v] = {place_on_curve(cell, dimensions), static_cast<std::uint64_t>(first + v)};
  }
  return keys;
}

// The first key of each run but the first: the largest value that has no more keys below it than the earlier runs hold.
std::vector<CurveKey> find_splitters(Ranks& ranks, const std::vector<CurveKey>& sorted, Index total) {
  const Distribution starts = even_distribution(total, ranks.count());
  std::vector<CurveKey> splitters(ranks.count() - 1);
  std::vector<Sum> below(splitters.size());
  const std::array<int, 2> widths{kCurveBits, static_cast<int>(std::bit_width(static_cast<std::uint64_t>(total)))};
  for (std::size_t word = 0; word < widths.size(); ++word) {
    for (std::uint64_t bit = std::uint64_t{1} << widths[word] >> 1U; bit > 0; bit >>= 1U) {
      for (std::size_t i = 0; i < splitters.size(); ++i) {
        splitters[i][word] |= bit;
        below[i] = std::ranges::lower_bound(sorted, splitters[i]) - sorted.begin();
      }
      ranks.reduce(below);
      for (std::size_t i = 0; i < splitters.size(); ++i) {
        if (below[i] > starts[i + 1]) splitters[i][word] ^= bit;
      }
    }
  }
  return splitters;
}

}  // namespace

std::vector<Part> cut_hilbert_curve(Ranks& ranks, std::span<const double> xyz, int dimensions) {
  const Distribution starts = ranks.distribution(std::ssize(xyz) / dimensions);
  const Index first = starts[ranks.own()];
  std::vector<CurveKey> keys = keys_of(ranks, first, xyz, dimensions);
  std::ranges::sort(keys);
  const std::vector<CurveKey> splitters = find_splitters(ranks, keys, starts.back());
  std::vector<Part> labels(keys.size());
  for (const CurveKey& key : keys) {
    labels[key[1] - first] = static_cast<Part>(std::ranges::upper_bound(splitters, key) - splitters.begin());
  }
  return labels;
}

}  // namespace kerf
