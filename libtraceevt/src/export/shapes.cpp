#include "export/shapes.hpp"

#include <fmt/core.h>

#include "schema/common_fields.hpp"

namespace traceevt {

Shape::Shape(Environment& its_environment, const EventType& type)
    : environment(&its_environment),
      columns(its_environment, type),
      call_chain{Columns::call_chain(), its_environment.cache.new_owner()} {
    for (const Column& column : columns.list()) cells.push_back({column, environment->cache.new_owner()});
}

std::unique_ptr<EventType> undescribed_type(std::uint16_t id, Abi abi) {
    return std::make_unique<EventType>("unknown",
                                       fmt::format("name: ?({0})\nID: {0}\nformat:\n{1}\tfield:u8 "
                                                   "payload[];\toffset:{2};\tsize:0;\tsigned:0;\n\nprint fmt: \"\"\n",
                                                   id, common::kFormatLines, common::kSize),
                                       abi);
}

}  // namespace traceevt
