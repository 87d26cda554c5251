#include "gpmetis/arguments.hpp"

#include <fmt/core.h>
#include <getopt.h>

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <sstream>

#include "common/program.hpp"
#include "common/text.hpp"
#include "common/values.hpp"
#include "core/limits.hpp"
#include "metis/expectations.hpp"

namespace kerf::gpmetis {

namespace {

using cli::parse_choice;
using cli::UsageError;

// gpmetis reads up to the first character that is not a digit.
std::int64_t leading_integer(const char* text) {
  char* end = nullptr;
  const std::int64_t value = std::strtoll(text, &end, 10);
  if (end == text) cli::refuse_value(text, "a whole number");
  if (*end != '\0') cli::warn(fmt::format("'{}' is read as {}, as METIS reads it", text, value));
  return value;
}

std::int64_t at_least(std::int64_t least, const char* text) {
  const std::int64_t value = leading_integer(text);
  if (value < least) cli::refuse_value(text, fmt::format("{} or more", least));
  return value;
}

std::string lower_case(std::string text) {
  std::ranges::transform(text, text.begin(), [](unsigned char c) { return static_cast<char>(std::tolower(c)); });
  return text;
}

std::vector<double> balance_ratios(const char* text) {
  std::istringstream words(text);
  std::vector<double> ratios;
  for (std::string word; words >> word;) {
    ratios.push_back(cli::parse_real(word));
    if (!metis::is_balance_ratio(ratios.back())) cli::refuse_value(word, "a ratio of 1 or more, such as 1.05");
  }
  if (ratios.empty()) cli::refuse_value(text, "a list of ratios");
  return ratios;
}

constexpr unsigned bit_of(Program program) { return 1U << static_cast<unsigned>(program); }
constexpr unsigned kGraphs = bit_of(Program::kGpmetis);
constexpr unsigned kMeshes = bit_of(Program::kMpmetis);
constexpr unsigned kOrderings = bit_of(Program::kNdmetis);
constexpr unsigned kPartitions = kGraphs | kMeshes;
constexpr unsigned kEveryProgram = kPartitions | kOrderings;

struct MetisFlag {
  const char* name;
  int takes_value;
  void (*apply)(Arguments& arguments, const char* text);
  unsigned programs;  // A bit for each that takes it.
};

void skip_switch(Arguments& /*arguments*/, const char* /*text*/) {}
void skip_integer(Arguments& /*arguments*/, const char* text) { leading_integer(text); }

constexpr MetisFlag kMetisFlags[] = {
    {"ptype", required_argument,
     [](Arguments& a, const char* text) {
       a.recursive = parse_choice<bool>(lower_case(text), {{"kway", false}, {"rb", true}});
     },
     kPartitions},
    {"objtype", required_argument,
     [](Arguments& a, const char* text) {
       a.minimise_volume = parse_choice<bool>(lower_case(text), {{"cut", false}, {"vol", true}});
     },
     kPartitions},
    {"ufactor", required_argument,
     [](Arguments& a, const char* text) {
       const std::int64_t value = leading_integer(text);
       a.ufactor = value == -1 ? std::nullopt : std::optional(value);
       if (value < 1 && value != -1) cli::refuse_value(text, "1 or more; it counts thousandths, so 30 allows 3%");
     },
     kEveryProgram},
    {"ubvec", required_argument, [](Arguments& a, const char* text) { a.ubvec = balance_ratios(text); }, kGraphs},
    {"tpwgts", required_argument,
     [](Arguments& a, const char* text) {
       if (*text == '\0') cli::refuse_value(text, "a file name");
       a.tpwgts = text;
     },
     kPartitions},
    {"seed", required_argument, [](Arguments& a, const char* text) { a.seed = leading_integer(text); }, kEveryProgram},
    {"contig", no_argument, [](Arguments& a, const char*) { a.contiguous = true; }, kPartitions},
    {"minconn", no_argument, [](Arguments& a, const char*) { a.few_neighbours = true; }, kPartitions},
    {"nooutput", no_argument, [](Arguments& a, const char*) { a.no_output = true; }, kEveryProgram},
    {"help", no_argument, [](Arguments& a, const char*) { a.help = true; }, kEveryProgram},
    {"ctype", required_argument,
     [](Arguments&, const char* text) {
       parse_choice<int>(lower_case(text), {{"shem", 0}, {"rm", 0}});
     },
     kEveryProgram},
    {"iptype", required_argument,
     [](Arguments&, const char* text) {
       parse_choice<int>(lower_case(text), {{"grow", 0}, {"random", 0}, {"rb", 0}});
     },
     kPartitions},
    {"niter", required_argument, skip_integer, kEveryProgram},
    {"ncuts", required_argument, skip_integer, kPartitions},
    {"niparts", required_argument, skip_integer, kGraphs},
    {"dbglvl", required_argument, skip_integer, kEveryProgram},
    {"no2hop", no_argument, skip_switch, kGraphs | kOrderings},
    {"ondisk", no_argument, skip_switch, kGraphs | kOrderings},
    {"dropedges", no_argument, skip_switch, kGraphs},
    {"gtype", required_argument,
     [](Arguments& a, const char* text) {
       a.mesh_graph.kind =
           parse_choice<kerf_mesh_kind>(lower_case(text), {{"dual", KERF_MESH_DUAL}, {"nodal", KERF_MESH_NODAL}});
     },
     kMeshes},
    {"ncommon", required_argument,
     [](Arguments& a, const char* text) {
       const std::int64_t value = leading_integer(text);
       if (value < 1 || value > INT32_MAX) cli::refuse_value(text, "a number of nodes, from 1");
       a.mesh_graph.common_nodes = static_cast<std::int32_t>(value);
     },
     kMeshes},
    {"format", required_argument,
     [](Arguments& a, const char* text) {
       a.mesh_format = parse_choice<const char*>(text, {{"metis", "metis"}, {"metis4", "metis4"}});
     },
     kMeshes},
    {"pfactor", required_argument, [](Arguments& a, const char* text) { a.ordering.pfactor = at_least(0, text); },
     kOrderings},
    {"nseps", required_argument, [](Arguments& a, const char* text) { a.ordering.nseps = at_least(1, text); },
     kOrderings},
    {"nocompress", no_argument, [](Arguments& a, const char*) { a.ordering.compress = false; }, kOrderings},
    {"ccorder", no_argument, skip_switch, kOrderings},
    {"iptype", required_argument,
     [](Arguments&, const char* text) {
       parse_choice<int>(lower_case(text), {{"edge", 0}, {"node", 0}});
     },
     kOrderings},
    {"rtype", required_argument,
     [](Arguments&, const char* text) {
       parse_choice<int>(lower_case(text), {{"1sided", 0}, {"2sided", 0}});
     },
     kOrderings},
};

}  // namespace

Arguments parse_arguments(Program program, int argc, char** argv) {
  // getopt_long_only has gpmetis's rules for dashes and prefixes. It takes flags with equal codes for synonyms.
  constexpr int kFirstCode = 256;
  std::vector<option> table;
  for (const MetisFlag& flag : kMetisFlags) {
    if ((flag.programs & bit_of(program)) == 0) continue;
    table.push_back({flag.name, flag.takes_value, nullptr, kFirstCode + static_cast<int>(&flag - kMetisFlags)});
  }
  table.emplace_back();

  const bool takes_mesh = program == Program::kMpmetis;
  const std::string see_help = fmt::format("see 'kerf-{} -help'", takes_mesh                     ? "mpmetis"
                                                                  : program == Program::kNdmetis ? "ndmetis"
                                                                                                 : "gpmetis");
  Arguments arguments;
  for (int code = 0; (code = getopt_long_only(argc, argv, "", table.data(), nullptr)) != -1;) {
    if (code < kFirstCode) throw UsageError(see_help);
    const MetisFlag& flag = kMetisFlags[code - kFirstCode];
    try {
      flag.apply(arguments, optarg);
    } catch (const UsageError& error) {
      throw UsageError(fmt::format("-{}: {}", flag.name, error.what()));
    }
  }
  if (arguments.help) return arguments;
  if (program == Program::kNdmetis) {
    if (argc - optind != 1) throw UsageError("give one graph file; " + see_help);
    arguments.file = argv[optind];
    return arguments;
  }
  if (argc - optind != 2)
    throw UsageError(fmt::format("give a {} file and a number of parts; {}", takes_mesh ? "mesh" : "graph", see_help));
  arguments.file = argv[optind];
  const std::int64_t parts = leading_integer(argv[optind + 1]);
  if (parts < 2 || parts > kMaxParts)
    throw UsageError(fmt::format("the number of parts must be from 2 to {}", kMaxParts));
  arguments.parts = static_cast<std::int32_t>(parts);
  return arguments;
}

std::vector<double> Arguments::imbalances(int constraints) const {
  const int recursive_default = constraints > 1 ? 10 : 1;
  std::vector<double> allowed(constraints,
                              static_cast<double>(ufactor.value_or(recursive ? recursive_default : 30)) / 1000);
  if (ubvec.empty()) return allowed;
  const std::string mismatch =
      fmt::format("-ubvec has {}, but the graph has {}", cli::counted(std::ssize(ubvec), "ratio", "ratios"),
                  cli::counted(constraints, "constraint", "constraints"));
  if (ubvec.size() < allowed.size()) throw UsageError(mismatch);
  if (ubvec.size() > allowed.size()) cli::warn(mismatch);
  for (int c = 0; c < constraints; ++c) allowed[c] = metis::imbalance_of_ratio(ubvec[c]);
  return allowed;
}

}  // namespace kerf::gpmetis
