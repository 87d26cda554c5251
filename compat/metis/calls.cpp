// The functions of metis.h that partition.
#include <algorithm>
#include <cstdlib>
#include <kerf/mesh.hpp>
#include <tuple>

#include "metis/call.hpp"
#include "metis/expectations.hpp"
#include "metis/settings.hpp"
#include "metis/width.hpp"

namespace kerf::metis {
namespace {

using std::to_string;

constexpr int64_t kUnusedNode = -2;

// A caller's array of labels. If the call ends without any, it gets equal runs of consecutive vertices.
class LabelOutput {
 public:
  LabelOutput(const char* name, IndicesOut labels, int64_t count, int64_t parts, int64_t base)
      : labels_(labels), count_(count), parts_(parts), base_(base) {
    if (count > 0) require(name, labels);
  }
  LabelOutput(const LabelOutput&) = delete;
  LabelOutput& operator=(const LabelOutput&) = delete;
  ~LabelOutput() {
    for (int64_t i = 0; !written_ && i < count_; ++i) set_index(labels_, i, base_ + i * parts_ / count_);
  }

  // `none` stands in for -1.
  void write(const std::vector<int32_t>& labels, int64_t none = 0) {
    for (int64_t i = 0; i < count_; ++i) set_index(labels_, i, base_ + (labels[i] < 0 ? none : labels[i]));
    written_ = true;
  }

 private:
  IndicesOut labels_;
  int64_t count_;
  int64_t parts_;
  int64_t base_;
  bool written_ = false;
};

// The best of the runs that the settings ask for.
Partition best_of_seeds(const Context& context, const kerf_graph& graph, const Settings& settings) {
  const auto rank = [&](const Partition& run) {
    return std::tuple(misses_connectedness(run), run.result->violation_count, settings.objective_of(*run.result));
  };
  Options options = settings.options;
  Partition best = context.partition(graph, options);
  for (int64_t run = 1; run < settings.runs; ++run) {
    ++options.seed;
    if (Partition next = context.partition(graph, options); rank(next) < rank(best)) best = std::move(next);
  }
  return best;
}

Partition partition(const Context& context, kerf_graph graph, Indices vsize, const Settings& settings,
                    IndicesOut objval, Report& report) {
  const Options& options = settings.options;
  if (options.objective == KERF_OBJECTIVE_VOLUME) graph.vertex_sizes = index_array(vsize, graph.vertices);
  Partition best = best_of_seeds(context, graph, settings);
  if (put_connectedness_first(context, graph, options, best)) {
    report.note("METIS_OPTION_CONTIG outranks the tolerance, which was raised to connect the parts");
  } else if (misses_connectedness(best)) {
    const char* const cause = "METIS_OPTION_CONTIG is set, but the graph is not connected and neither are the parts";
    // METIS's Recursive ignores the option, so its callers expect success.
    settings.method == Method::kRecursive ? report.warn(cause) : report.fail(kOtherError, cause);
  }

  const kerf_result& result = *best.result;
  report.note(to_string(graph.vertices) + " vertices in " + to_string(options.parts) + " parts on " + result.device +
              ", preset " + kPresetNames.at(options.preset) + ": cut " + to_string(result.cut) + ", imbalance " +
              to_string(result.imbalance));
  report.warn_of_misses(result);
  if (objval != nullptr) set_index(objval, 0, std::min(settings.objective_of(result), largest_index()));
  return best;
}

int part_graph(const char* function, Method method, Indices nvtxs, Indices ncon, Indices xadj, Indices adjncy,
               Indices vwgt, Indices vsize, Indices adjwgt, Indices nparts, Reals tpwgts, Reals ubvec, Indices options,
               IndicesOut objval, IndicesOut part) {
  return guarded(function, [&](Report& report) {
    check_width(nvtxs, xadj, {ncon, nparts});
    GraphView graph;
    graph.vertices = read_count("nvtxs", nvtxs, 0);
    graph.first_index = read_numbering(options, xadj, report);
    const int64_t parts = read_count("nparts", nparts, 1);
    LabelOutput labels("part", part, graph.vertices, parts, graph.first_index);
    graph.constraints = static_cast<int32_t>(read_count("ncon", ncon, 1, KERF_MAX_CONSTRAINTS));
    const Settings settings = read_settings(method, parts, graph.constraints, tpwgts, ubvec, options, report);

    graph.symmetrize = 1;  // METIS never checks, so programs that pass lopsided graphs exist and must go on working.
    graph.neighbours = entries_of("xadj", xadj, graph.vertices, graph.first_index, "adjncy", adjncy);
    if (graph.vertices > 0) graph.offsets = index_array(xadj, graph.vertices + 1);
    graph.edge_weights = index_array(adjwgt, graph.neighbours.length);
    const int64_t weights = graph.vertices * graph.constraints;
    const std::vector<int32_t> ones(vwgt == nullptr && graph.constraints > 1 ? weights : 0, 1);
    graph.vertex_weights = ones.empty() ? index_array(vwgt, weights) : view(ones);
    on_device(report, graph.vertices + graph.neighbours.length, [&](const Context& context) {
      labels.write(partition(context, graph, vsize, settings, objval, report).labels);
    });
  });
}

MeshView sized_mesh(kerf_mesh_kind kind, Indices ne, Indices nn) {
  MeshView mesh;
  mesh.kind = kind;
  mesh.elements = read_count("ne", ne, 0);
  mesh.nodes = read_count("nn", nn, 0);
  return mesh;
}

void add_elements(MeshView& mesh, Indices eptr, Indices eind, Indices ncommon) {
  mesh.element_nodes = entries_of("eptr", eptr, mesh.elements, mesh.first_index, "eind", eind);
  if (mesh.elements > 0) mesh.offsets = index_array(eptr, mesh.elements + 1);
  if (mesh.kind == KERF_MESH_NODAL) return;
  require("ncommon", ncommon);
  mesh.common_nodes = static_cast<int32_t>(std::clamp<int64_t>(index_at(ncommon), 1, INT32_MAX));
}

int part_mesh(const char* function, kerf_mesh_kind kind, Indices ne, Indices nn, Indices eptr, Indices eind,
              Indices vwgt, Indices vsize, Indices ncommon, Indices nparts, Reals tpwgts, Indices options,
              IndicesOut objval, IndicesOut epart, IndicesOut npart) {
  return guarded(function, [&](Report& report) {
    check_width(ne, eptr, {nn, nparts});
    MeshView mesh = sized_mesh(kind, ne, nn);
    mesh.first_index = read_numbering(options, eptr, report);
    const int64_t parts = read_count("nparts", nparts, 1);
    LabelOutput elements("epart", epart, mesh.elements, parts, mesh.first_index);
    LabelOutput nodes("npart", npart, mesh.nodes, parts, mesh.first_index);
    add_elements(mesh, eptr, eind, ncommon);
    const Settings settings = read_settings(read_method(options), parts, 1, tpwgts, nullptr, options, report);
    on_device(report, mesh.elements + mesh.element_nodes.length, [&](const Context& context) {
      const BuiltGraph built =
          mesh_graph(context, mesh, context.device() == "cpu" ? KERF_MEMORY_HOST : KERF_MEMORY_DEVICE);
      kerf_graph graph = *built;
      graph.vertex_weights = index_array(vwgt, graph.vertices);
      const Partition found = partition(context, graph, vsize, settings, objval, report);
      const std::vector<int32_t> induced = induce_labels(context, mesh, found);
      elements.write(kind == KERF_MESH_DUAL ? found.labels : induced);
      nodes.write(kind == KERF_MESH_DUAL ? induced : found.labels, kUnusedNode);
    });
  });
}

int mesh_to_graph(const char* function, kerf_mesh_kind kind, Indices ne, Indices nn, Indices eptr, Indices eind,
                  Indices ncommon, Indices numflag, void** xadj, void** adjncy) {
  return guarded(function, [&](Report& report) {
    require("xadj", xadj);
    require("adjncy", adjncy);
    *xadj = *adjncy = nullptr;
    check_width(ne, eptr, {nn});
    MeshView mesh = sized_mesh(kind, ne, nn);
    require("numflag", numflag);
    mesh.first_index = index_at(numflag) == 1 ? 1 : 0;
    add_elements(mesh, eptr, eind, ncommon);
    BuiltGraph graph;
    on_device(report, mesh.elements + mesh.element_nodes.length,
              [&](const Context& context) { graph = mesh_graph(context, mesh); });
    if (graph->neighbours.length >= largest_index()) {
      throw Error(KERF_OUT_OF_MEMORY, "the graph has too many edges for 32-bit indices");
    }
    Allocation offsets = copy_for_caller(graph->offsets, mesh.first_index);
    *adjncy = copy_for_caller(graph->neighbours, mesh.first_index).release();
    *xadj = offsets.release();
  });
}

}  // namespace

extern "C" {

KERF_API int METIS_PartGraphKway(Indices nvtxs, Indices ncon, Indices xadj, Indices adjncy, Indices vwgt, Indices vsize,
                                 Indices adjwgt, Indices nparts, Reals tpwgts, Reals ubvec, Indices options,
                                 IndicesOut objval, IndicesOut part) noexcept {
  return part_graph(__func__, Method::kKway, nvtxs, ncon, xadj, adjncy, vwgt, vsize, adjwgt, nparts, tpwgts, ubvec,
                    options, objval, part);
}

KERF_API int METIS_PartGraphRecursive(Indices nvtxs, Indices ncon, Indices xadj, Indices adjncy, Indices vwgt,
                                      Indices vsize, Indices adjwgt, Indices nparts, Reals tpwgts, Reals ubvec,
                                      Indices options, IndicesOut objval, IndicesOut part) noexcept {
  return part_graph(__func__, Method::kRecursive, nvtxs, ncon, xadj, adjncy, vwgt, vsize, adjwgt, nparts, tpwgts, ubvec,
                    options, objval, part);
}

KERF_API int METIS_PartMeshDual(Indices ne, Indices nn, Indices eptr, Indices eind, Indices vwgt, Indices vsize,
                                Indices ncommon, Indices nparts, Reals tpwgts, Indices options, IndicesOut objval,
                                IndicesOut epart, IndicesOut npart) noexcept {
  return part_mesh(__func__, KERF_MESH_DUAL, ne, nn, eptr, eind, vwgt, vsize, ncommon, nparts, tpwgts, options, objval,
                   epart, npart);
}

KERF_API int METIS_PartMeshNodal(Indices ne, Indices nn, Indices eptr, Indices eind, Indices vwgt, Indices vsize,
                                 Indices nparts, Reals tpwgts, Indices options, IndicesOut objval, IndicesOut epart,
                                 IndicesOut npart) noexcept {
  return part_mesh(__func__, KERF_MESH_NODAL, ne, nn, eptr, eind, vwgt, vsize, nullptr, nparts, tpwgts, options, objval,
                   epart, npart);
}

KERF_API int METIS_MeshToDual(Indices ne, Indices nn, Indices eptr, Indices eind, Indices ncommon, Indices numflag,
                              void** xadj, void** adjncy) noexcept {
  return mesh_to_graph(__func__, KERF_MESH_DUAL, ne, nn, eptr, eind, ncommon, numflag, xadj, adjncy);
}

KERF_API int METIS_MeshToNodal(Indices ne, Indices nn, Indices eptr, Indices eind, Indices numflag, void** xadj,
                               void** adjncy) noexcept {
  return mesh_to_graph(__func__, KERF_MESH_NODAL, ne, nn, eptr, eind, nullptr, numflag, xadj, adjncy);
}

KERF_API int METIS_SetDefaultOptions(IndicesOut options) noexcept {
  return guarded(__func__, [&](Report& report) {
    require("options", options);
    if (set_default_options_in_other_width(options)) {
      return report.warn(kAbi.index64
                             ? "the program loads a METIS with a 32-bit idx_t, but this library's has 64 bits"
                             : "the program loads a METIS with a 64-bit idx_t, but this library's has 32 bits");
    }
    for (int i = 0; i < kOptionCount; ++i) set_index(options, i, kDefault);
  });
}

KERF_API int METIS_Free(void* memory) noexcept {
  std::free(memory);
  return kOk;
}

KERF_FORTRAN_NAMES(METIS_PartGraphKway, METIS_PARTGRAPHKWAY, metis_partgraphkway);
KERF_FORTRAN_NAMES(METIS_PartGraphRecursive, METIS_PARTGRAPHRECURSIVE, metis_partgraphrecursive);
KERF_FORTRAN_NAMES(METIS_PartMeshDual, METIS_PARTMESHDUAL, metis_partmeshdual);
KERF_FORTRAN_NAMES(METIS_PartMeshNodal, METIS_PARTMESHNODAL, metis_partmeshnodal);
KERF_FORTRAN_NAMES(METIS_MeshToDual, METIS_MESHTODUAL, metis_meshtodual);
KERF_FORTRAN_NAMES(METIS_MeshToNodal, METIS_MESHTONODAL, metis_meshtonodal);
KERF_FORTRAN_NAMES(METIS_SetDefaultOptions, METIS_SETDEFAULTOPTIONS, metis_setdefaultoptions);
KERF_FORTRAN_NAMES(METIS_Free, METIS_FREE, metis_free);

}  // extern "C"
}  // namespace kerf::metis
