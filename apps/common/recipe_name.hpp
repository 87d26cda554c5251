// Recipes in place of a file's name: grid:XxY[xZ][:full], geometric:N[:DIMENSIONS[:DEGREE]] and rmat:SCALE[:FACTOR].
#pragma once

#include <kerf/generate.hpp>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "io/strings.hpp"

namespace kerf::cli {

// Nothing if the name does not start like a recipe. Throws std::invalid_argument if it does not go on like one.
template <class ParseCount>
std::optional<Recipe> parse_recipe(const std::string& name, ParseCount parse_count) {
  const std::vector<std::string> words = io::split(name, ':');
  const std::string& kind = words[0];
  if (words.size() == 1 || (kind != "grid" && kind != "geometric" && kind != "rmat")) return std::nullopt;
  const auto count_or = [&](std::size_t i, std::int64_t otherwise) {
    return i < words.size() ? parse_count(words[i]) : otherwise;
  };

  if (kind == "grid" && (words.size() == 2 || (words.size() == 3 && words[2] == "full"))) {
    std::vector<std::int64_t> sides;
    for (const std::string& side : io::split(words[1], 'x')) sides.push_back(parse_count(side));
    if (sides.size() == 2 || sides.size() == 3) {
      Recipe recipe = sides.size() == 2 ? Recipe::grid(sides[0], sides[1]) : Recipe::grid(sides[0], sides[1], sides[2]);
      recipe.diagonals = words.size() == 3 ? 1 : 0;
      return recipe;
    }
  } else if (kind == "geometric" && words.size() <= 4) {
    Recipe recipe = Recipe::geometric(parse_count(words[1]), static_cast<int>(count_or(2, 2)));
    if (words.size() == 4) recipe.degree = static_cast<double>(parse_count(words[3]));
    return recipe;
  } else if (kind == "rmat" && words.size() <= 3) {
    Recipe recipe = Recipe::rmat(parse_count(words[1]));
    recipe.edge_factor = count_or(2, recipe.edge_factor);
    return recipe;
  }
  throw std::invalid_argument("'" + name + "' is not a recipe; see --help");
}

}  // namespace kerf::cli
