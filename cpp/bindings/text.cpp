#include <nanobind/stl/string_view.h>

#include "bindings/common.hpp"
#include "text/cells.hpp"

namespace vcdim {

void bind_text(nb::module_& m) {
  m.def("split_lines", [](std::string_view lines, char separator) {
    std::vector<std::pair<std::string, bool>> found;
    if (auto columns = text::split_lines(lines, separator))
      for (text::Column& one : *columns)
        found.emplace_back(std::move(one.cells), one.may_have_blanks);
    return found;
  });
  nb::class_<text::CellCodes>(m, "CellCodes")
      .def(nb::init<>())
      .def("add",
           [](text::CellCodes& coder, const nb::bytes& cells, const Array<int32_t>& codes) {
             return coder.add({cells.c_str(), cells.size()}, {codes.data(), codes.size()});
           })
      .def_prop_ro("distinct", [](const text::CellCodes& coder) {
        return nb::bytes(coder.distinct.data(), coder.distinct.size());
      });
}

}  // namespace vcdim
