
#include <memory>
#include <ostream>
#include <traceevt/output.hpp>

#include "base/descriptor.hpp"

namespace traceevt {

Sink::Sink(std::ostream& stream)
    : write_([&stream](std::string_view bytes) {
          if (!stream.write(bytes.data(), static_cast<std::streamsize>(bytes.size())).flush())
              throw Error({}, std::nullopt, "cannot write to the stream", Error::Kind::Output);
      }) {}

Sink Sink::to_descriptor(int descriptor, std::string name) {
    const auto output = std::make_shared<Descriptor>(Descriptor::borrowed(descriptor, std::move(name)));
    return [output](std::string_view bytes) { output->write(bytes); };
}

}  // namespace traceevt
