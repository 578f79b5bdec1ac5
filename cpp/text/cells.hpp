// The inner loops of reading a long table. A column is a run of cells, each ended by a zero.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace vcdim::text {

struct Column {
  std::string cells;
  bool may_have_blanks = false;  // at the start or the end of a cell
};

// Splits lines into columns. It gives nothing unless all lines are equally wide, and each quote is
// one of two that enclose a whole cell within a line.
std::optional<std::vector<Column>> split_lines(std::string_view lines, char separator);

// Numbers distinct cells in the order in which they first appear.
class CellCodes {
 public:
  // Writes a code for each cell, and returns how many there were. More than fit is an error.
  size_t add(std::string_view cells, std::span<int32_t> codes);

  std::string distinct;  // as a column

 private:
  struct Slot {
    uint64_t hash = 0;
    size_t start = 0, length = 0;
    int32_t code = -1;
  };

  Slot& slot_for(uint64_t hash, std::string_view cell);

  std::vector<Slot> slots_ = std::vector<Slot>(64);
  int32_t count_ = 0;
};

}  // namespace vcdim::text
