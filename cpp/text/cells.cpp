#include "text/cells.hpp"

#include <algorithm>
#include <stdexcept>

namespace vcdim::text {
namespace {

// All white space is below the exclamation mark, or outside ASCII.
bool may_be_blank(char byte) { return uint8_t(byte - '!') >= 0x80 - '!'; }

}  // namespace

std::optional<std::vector<Column>> split_lines(std::string_view lines, char separator) {
  std::vector<Column> columns;
  const char *at = lines.data(), *end = at + lines.size();
  size_t place = 0;
  for (bool is_first_line = true;; at++) {
    const bool is_quoted = at < end && *at == '"';
    const char *start = at += is_quoted, closing = is_quoted ? '"' : separator;
    while (at < end && *at != closing && *at != '\n' && *at != '"') at++;
    const char* stop = at;
    if (is_quoted && (at == end || *at++ != '"')) return std::nullopt;
    if (is_first_line) columns.emplace_back();
    if (place == columns.size()) return std::nullopt;
    Column& column = columns[place++];
    column.cells.append(start, stop - start).push_back('\0');
    column.may_have_blanks |= start < stop && (may_be_blank(*start) || may_be_blank(stop[-1]));
    if (at < end && *at == separator) continue;
    if (place < columns.size() || (at < end && *at != '\n')) return std::nullopt;
    if (at == end) return columns;
    place = 0, is_first_line = false;
  }
}

size_t CellCodes::add(std::string_view cells, std::span<int32_t> codes) {
  size_t count = 0, start = 0;
  uint64_t hash = 0;
  for (size_t at = 0; at < cells.size(); at++) {
    if (cells[at]) {
      hash = (hash + uint8_t(cells[at])) * 0x9E3779B97F4A7C15;
      continue;
    }
    if (count == codes.size()) throw std::invalid_argument("there are more cells than codes");
    Slot& slot = slot_for(hash, cells.substr(start, at - start));
    if (slot.code < 0) {
      slot = {hash, distinct.size(), at - start, count_++};
      distinct += cells.substr(start, at + 1 - start);
    }
    codes[count++] = slot.code;
    start = at + 1, hash = 0;
    if (2 * size_t(count_) > slots_.size()) {
      std::vector<Slot> old(2 * slots_.size());
      old.swap(slots_);
      for (const Slot& one : old)
        if (one.code >= 0) slot_for(one.hash, {&distinct[one.start], one.length}) = one;
    }
  }
  return count;
}

CellCodes::Slot& CellCodes::slot_for(uint64_t hash, std::string_view cell) {
  for (size_t place = hash >> 32;; place++) {
    Slot& slot = slots_[place & (slots_.size() - 1)];
    if (slot.code < 0) return slot;
    if (slot.hash == hash && std::string_view(&distinct[slot.start], slot.length) == cell)
      return slot;
  }
}

}  // namespace vcdim::text
