// Draws a graph coloured by part. It is a bitmap, so that its size in the page is bounded.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "common/library.hpp"
#include "report/figures.hpp"
#include "report/html.hpp"
#include "report/image.hpp"

namespace kerf::report {
namespace {

constexpr int kPictureSide = 1400;
constexpr int kPictureMargin = 16;
// Beyond these, edges would merge into a blur, so only vertices are drawn.
constexpr double kMostEdgePixels = 1.0 * kPictureSide * kPictureSide;
constexpr double kLeastSpacingForEdges = 9;

constexpr std::array<Colour, 12> kHues = {{{54, 114, 176},
                                           {238, 140, 44},
                                           {72, 160, 84},
                                           {212, 72, 72},
                                           {146, 104, 190},
                                           {56, 182, 190},
                                           {228, 192, 48},
                                           {226, 122, 184},
                                           {146, 98, 74},
                                           {158, 200, 84},
                                           {130, 178, 232},
                                           {36, 66, 110}}};
// The palette: the background, cut edges, and then each hue from near to far.
constexpr int kCutColour = 1;
constexpr int kFirstHueColour = 2;
constexpr int kDepthShades = 8;

std::vector<Colour> picture_palette() {
  std::vector<Colour> palette = {{255, 255, 255}, {196, 202, 210}};
  for (const Colour hue : kHues) {
    for (int shade = 0; shade < kDepthShades; ++shade) palette.push_back(blend(hue, {0, 0, 0}, 0.07 * shade));
  }
  return palette;
}

// Each part takes the hue with which it shares the least boundary so far, so neighbours nearly always differ.
std::vector<std::size_t> choose_hues(const kerf_result& result) {
  std::vector<std::size_t> hues(result.parts);
  for (std::int64_t part = 0; part < result.parts; ++part) {
    std::array<std::int64_t, kHues.size()> contact{};
    for (std::int64_t i = result.matrix_offsets[part]; i < result.matrix_offsets[part + 1]; ++i) {
      if (result.matrix_parts[i] < part) contact[hues[result.matrix_parts[i]]] += 1 + result.matrix_cuts[i];
    }
    std::size_t best = part % kHues.size();
    for (std::size_t step = 1; step < kHues.size(); ++step) {
      const std::size_t hue = (part + step) % kHues.size();
      if (contact[hue] < contact[best]) best = hue;
    }
    hues[part] = best;
  }
  return hues;
}

// In pixels from the top left. Depth runs from 0, nearest, to 1.
struct Place {
  double x = 0;
  double y = 0;
  double depth = 0;
};

struct Layout {
  std::vector<Place> places;
  int width = 0;
  int height = 0;
  bool solid = false;  // The points do not lie in one plane along the axes.
};

// Moves the points into the unit cube, keeping their proportions. Halving first keeps every difference finite.
std::vector<std::array<double, 3>> unit_points(const cli::Coordinates& coordinates, std::vector<int>& varying_axes) {
  const auto dimensions = static_cast<std::size_t>(coordinates.dimensions);
  std::array<double, 3> low{};
  std::array<double, 3> high{};
  for (std::size_t i = 0; i < coordinates.values.size(); ++i) {
    const std::size_t axis = i % dimensions;
    const double half = coordinates.values[i] / 2;
    low[axis] = i < dimensions ? half : std::min(low[axis], half);
    high[axis] = i < dimensions ? half : std::max(high[axis], half);
  }
  double extent = std::numeric_limits<double>::min();
  for (int axis = 0; axis < 3; ++axis) {
    extent = std::max(extent, high[axis] - low[axis]);
    if (high[axis] > low[axis]) varying_axes.push_back(axis);
  }
  std::vector<std::array<double, 3>> points(coordinates.values.size() / dimensions);
  for (std::size_t i = 0; i < coordinates.values.size(); ++i) {
    points[i / dimensions][i % dimensions] = (coordinates.values[i] / 2 - low[i % dimensions]) / extent;
  }
  return points;
}

// Seen from above and to one side, with z upwards.
Place oblique(const std::array<double, 3>& point) {
  constexpr double kTurn = 0.55;
  constexpr double kTilt = 0.45;
  const double away = point[0] * std::sin(kTurn) + point[1] * std::cos(kTurn);
  return {point[0] * std::cos(kTurn) - point[1] * std::sin(kTurn), -point[2] * std::cos(kTilt) - away * std::sin(kTilt),
          away * std::cos(kTilt) - point[2] * std::sin(kTilt)};
}

Layout lay_out(const cli::Coordinates& coordinates) {
  std::vector<int> axes;
  const auto points = unit_points(coordinates, axes);
  Layout layout{.solid = axes.size() == 3};
  for (const auto& point : points) {
    layout.places.push_back(layout.solid
                                ? oblique(point)
                                : Place{axes.empty() ? 0 : point[axes[0]], axes.size() < 2 ? 0 : -point[axes[1]]});
  }
  const auto start_at_zero = [&](double Place::*axis) {
    const auto [least, most] = std::ranges::minmax(layout.places, {}, axis);
    for (Place& place : layout.places) place.*axis -= least.*axis;
    return std::max(most.*axis - least.*axis, 1e-9);
  };
  const Place size{start_at_zero(&Place::x), start_at_zero(&Place::y), start_at_zero(&Place::depth)};
  const double scale = (kPictureSide - 2 * kPictureMargin) / std::max(size.x, size.y);
  for (Place& place : layout.places) {
    place = {kPictureMargin + place.x * scale, kPictureMargin + place.y * scale, place.depth / size.depth};
  }
  layout.width = static_cast<int>(size.x * scale) + 2 * kPictureMargin;
  layout.height = static_cast<int>(size.y * scale) + 2 * kPictureMargin;
  return layout;
}

// Nearer marks hide farther ones; at equal depth the later wins.
class Canvas {
 public:
  Canvas(int width, int height) : image_(width, height, picture_palette()), depths_(image_.pixels.size(), 2) {}

  // The radius is below kPictureMargin.
  void disc(Place centre, double radius, int colour) {
    const auto depth = static_cast<float>(centre.depth);
    for (auto y = static_cast<int>(std::ceil(centre.y - radius)); y <= centre.y + radius; ++y) {
      for (auto x = static_cast<int>(std::ceil(centre.x - radius)); x <= centre.x + radius; ++x) {
        const std::size_t at = image_.index(x, y);
        const double squared = (x - centre.x) * (x - centre.x) + (y - centre.y) * (y - centre.y);
        if (squared > radius * radius || depth > depths_[at]) continue;
        depths_[at] = depth;
        image_.pixels[at] = static_cast<std::uint8_t>(colour);
      }
    }
  }

  void line(Place from, Place to, double radius, int colour) {
    const int steps = 1 + static_cast<int>(std::hypot(to.x - from.x, to.y - from.y));
    for (int step = 0; step <= steps; ++step) {
      const double t = static_cast<double>(step) / steps;
      disc({std::lerp(from.x, to.x, t), std::lerp(from.y, to.y, t), std::lerp(from.depth, to.depth, t)}, radius,
           colour);
    }
  }

  [[nodiscard]] const Image& image() const { return image_; }

 private:
  Image image_;
  std::vector<float> depths_;
};

std::string colour_key(const std::vector<std::size_t>& hues) {
  if (hues.size() > kHues.size()) return paragraph("Parts share colours, which are chosen to set neighbours apart.");
  std::string html = "<p class=\"note key\">Part";
  for (std::size_t part = 0; part < hues.size(); ++part) {
    const Colour hue = kHues[hues[part]];
    html +=
        fmt::format(R"( <span style="border-color:#{:02x}{:02x}{:02x}">{}</span>)", hue.red, hue.green, hue.blue, part);
  }
  return html + "</p>\n";
}

}  // namespace

std::string graph_figure(const Subject& subject) {
  const cli::Graph& graph = subject.graph;
  if (graph.vertices == 0) return "";
  const Layout layout = lay_out(*subject.coordinates);
  const std::vector<Place>& places = layout.places;
  const std::vector<std::size_t> hues = choose_hues(subject.result);
  const auto colour_of = [&](Vertex v) {
    const int shade = std::min(kDepthShades - 1, static_cast<int>(places[v].depth * kDepthShades));
    return kFirstHueColour + static_cast<int>(hues[subject.labels[v]]) * kDepthShades + shade;
  };

  double edge_pixels = 0;
  cli::each_edge(graph, [&](Vertex u, Vertex v) {
    edge_pixels += std::hypot(places[u].x - places[v].x, places[u].y - places[v].y);
  });
  // Of a solid only the surface shows.
  const double visible =
      layout.solid ? std::min<double>(graph.vertices, 3 * std::pow(graph.vertices, 2.0 / 3)) : graph.vertices;
  const double spacing = std::sqrt(layout.width * layout.height / visible);
  const bool with_edges = spacing >= kLeastSpacingForEdges && edge_pixels <= kMostEdgePixels;
  const double radius = std::clamp(spacing * (with_edges ? 0.22 : 0.7), 1.0, kPictureMargin - 2.0);

  Canvas canvas(layout.width, layout.height);
  if (with_edges) {
    cli::each_edge(graph, [&](Vertex u, Vertex v) {
      const int colour = subject.labels[u] == subject.labels[v] ? colour_of(u) : kCutColour;
      canvas.line(places[u], places[v], std::clamp(radius / 3, 1.0, 2.0), colour);
    });
  }
  for (Vertex v = 0; v < graph.vertices; ++v) canvas.disc(places[v], radius, colour_of(v));

  return paragraph(with_edges ? "Cut edges are grey." : "The edges are too dense to draw.") +
         fmt::format("<img class=\"graph\" alt=\"The graph coloured by part\" src=\"{}\">\n",
                     canvas.image().data_url()) +
         colour_key(hues);
}

}  // namespace kerf::report
