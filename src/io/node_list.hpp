// The vertices of an edge list, where they are stated and not just those that its edges name.
#pragma once

#include <optional>
#include <string>

#include "io/numbering.hpp"
#include "io/text.hpp"

namespace kerf::io {

// A table with an id in each row.
class NodeList {
 public:
  // `separator` is the edge list's, which says whether an id may hold blanks.
  NodeList(const Text& text, char separator, bool text_ids);

  [[nodiscard]] const Numbering& numbering() const { return numbering_; }
  // Fails if the first row could be a header, given the ids that the edges use.
  void check_first_row(const Numbering& used) const;
  [[nodiscard]] bool ascends() const { return ascends_; }

 private:
  const Text& text_;
  Numbering numbering_;
  bool ascends_ = true;
  const char* doubtful_row_ = nullptr;
  std::string doubtful_id_;
};

// The ids from 0, or from 1 if the edges use `vertices` itself and not 0.
Numbering counted_vertices(Vertex vertices, const Numbering& used, const std::string& file, const Workers& workers);

// Takes the ends of the arcs from one numbering to the other. If `all` lacks an id, changes nothing and returns false.
bool renumber(std::vector<Arcs>& arcs, const Numbering& used, const Numbering& all, Workers& workers);

}  // namespace kerf::io
