#include "decoder.hpp"

#include <algorithm>

#include "print/stand_ins.hpp"
#include "stream/environments.hpp"

namespace traceevt::python {

TypeDecoder::TypeDecoder(Environment& environment, const EventType& type)
    : environment_(&environment), columns_(environment, type) {
    for (std::size_t index = 0; index < columns_.list().size(); ++index) {
        const Column& source = columns_.list()[index];
        cells_.push_back({source.name, index});
        const std::string target = source.name + "_symbol";
        if (source.target != Column::Target::Nothing && type.find_field(target) == nullptr)
            cells_.push_back({target, index, true});
    }
}

std::string_view TypeDecoder::text(Bytes payload, std::uint64_t time) {
    if (!program_) program_.emplace(compile_event(*environment_, columns_.type(), Style::Kernel));
    Context context{payload, environment_->abi().order, time};
    target_.clear();
    program_->write(context, target_);
    target_.drop_final_newline(0);
    return target_.view();
}

Decoder::InstanceDecoder::InstanceDecoder(const Capture& capture, const Instance& instance)
    : environment(environment_of(capture, instance, Dialect::Kernel)) {}

Decoder::Decoder(Trace trace) : trace_(std::move(trace)) {}

TypeDecoder& Decoder::of(const EventType& type, const std::string* instance) {
    const Capture& capture = trace_.capture();
    const Instance& owner =
        instance == nullptr ? capture.instances[0] : *std::ranges::find(capture.instances, *instance, &Instance::name);
    InstanceDecoder& decoder = instances_.try_emplace(&owner.name, capture, owner).first->second;
    return decoder.types.try_emplace(type.id(), decoder.environment, type).first->second;
}

}  // namespace traceevt::python
