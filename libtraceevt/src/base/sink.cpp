#include <fcntl.h>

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
    const auto own =
        std::make_shared<Descriptor>(fcntl(descriptor, F_DUPFD_CLOEXEC, 0), std::move(name), Error::Kind::Output);
    return [own](std::string_view bytes) { own->write(bytes); };
}

}  // namespace traceevt
