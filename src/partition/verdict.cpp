#include "partition/verdict.hpp"

#include <cstdlib>
#include <map>
#include <numeric>
#include <utility>

#include "partition/balance.hpp"

namespace kerf {
namespace {

using std::to_string;

std::vector<kerf_violation> find_violations(const Request& request, const Measures& measures) {
  const auto constraints = static_cast<int>(request.total_weights.size());
  std::vector<kerf_violation> found;
  const auto each_weight = [&](const auto& body) {
    for (Index part = 0; part < request.parts; ++part) {
      for (int c = 0; c < constraints; ++c) {
        body(part, c, measures.weights[part * constraints + c], request.bounds[part * constraints + c]);
      }
    }
  };

  for (Index part = 0; part < std::ssize(measures.misplaced); ++part) {
    if (measures.misplaced[part] > 0) found.push_back({KERF_RULE_FIXED, kNone, part, measures.misplaced[part], 0});
  }
  Index last_empty = kNone;
  each_weight([&](Index part, int /*c*/, Sum /*weight*/, const Bounds& bounds) {
    if (bounds.target == 0 || measures.vertices[part] > 0 || std::exchange(last_empty, part) == part) return;
    found.push_back({KERF_RULE_NONEMPTY, kNone, part, 0, 1});
  });
  each_weight([&](Index part, int c, Sum weight, const Bounds& bounds) {
    if (weight > bounds.ceiling) found.push_back({KERF_RULE_CEILING, c, part, weight, bounds.ceiling});
  });
  each_weight([&](Index part, int c, Sum weight, const Bounds& bounds) {
    // An empty part is named as such.
    if (weight < bounds.floor && (request.floor_is_required || measures.vertices[part] > 0)) {
      found.push_back({KERF_RULE_MIN_WEIGHT, c, part, weight, bounds.floor});
    }
  });
  for (Index part = 0; request.connected && part < request.parts; ++part) {
    if (measures.pieces[part] > 1) found.push_back({KERF_RULE_CONNECTED, kNone, part, measures.pieces[part], 1});
  }
  return found;
}

Sum shortfall(const kerf_violation& miss) { return std::abs(miss.actual - miss.bound); }

std::string describe(const kerf_violation& miss, const Request& request, const Measures& measures, double scale) {
  const std::string part = "part " + to_string(miss.part);
  const std::string weighs = part + " weighs " + weight_text(miss.actual, scale) +
                             (request.total_weights.size() > 1 ? " in constraint " + to_string(miss.constraint) : "") +
                             ", " + weight_text(shortfall(miss), scale);
  switch (miss.rule) {
    case KERF_RULE_FIXED:
      return part + " lacks " + to_string(miss.actual) + " of its fixed vertices";
    case KERF_RULE_NONEMPTY: {
      const Sum vertices = std::reduce(measures.vertices.begin(), measures.vertices.end());
      if (vertices >= request.parts) return part + " is empty";
      return "with " + to_string(vertices) + " vertices for " + to_string(request.parts) + " parts, " + part +
             " is empty";
    }
    case KERF_RULE_CEILING:
      return weighs + " above its ceiling of " + weight_text(miss.bound, scale);
    case KERF_RULE_MIN_WEIGHT:
      return weighs + (request.floor_is_required ? " below its minimum weight of " : " below its floor of ") +
             weight_text(miss.bound, scale);
    default:
      return "of " + to_string(std::reduce(measures.pieces.begin(), measures.pieces.end())) + " pieces in all, " +
             part + " has " + to_string(miss.actual) + " and is not connected";
  }
}

}  // namespace

Verdict judge(const Request& request, const Measures& measures, const std::vector<double>& weight_scales) {
  Verdict verdict{find_violations(request, measures)};
  struct Kind {
    const kerf_violation* worst = nullptr;
    Index others = -1;
  };
  std::map<std::pair<int, int>, Kind> kinds;
  for (const kerf_violation& miss : verdict.violations) {
    Kind& kind = kinds[{miss.rule, miss.constraint}];
    if (++kind.others == 0 || shortfall(miss) > shortfall(*kind.worst)) kind.worst = &miss;
  }
  const auto is_only_warned_of = [&](const kerf_violation& miss) {
    return miss.rule == KERF_RULE_MIN_WEIGHT && !request.floor_is_required;
  };
  for (const auto& [key, kind] : kinds) {
    std::string& text = is_only_warned_of(*kind.worst) ? verdict.warning : verdict.message;
    if (!text.empty()) text += "; ";
    text += describe(*kind.worst, request, measures, key.second == kNone ? 1 : weight_scales[key.second]);
    if (kind.others == 0) continue;
    text +=
        " (" + to_string(kind.others) + (kind.others == 1 ? " more part misses" : " more parts miss") + " this too)";
  }
  std::erase_if(verdict.violations, is_only_warned_of);
  return verdict;
}

}  // namespace kerf
