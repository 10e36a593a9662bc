#include "input/perf/processes.hpp"

#include <fmt/core.h>

namespace traceevt::perf {
namespace {

bool is_anonymous(std::string_view path) {
    return std::ranges::any_of(
        std::array{"//anon", "/dev/zero", "/anon_hugepage", "[anon", "[heap]", "[stack", "/memfd:"},
        [&](std::string_view start) { return path.starts_with(start); });
}

}  // namespace

void Processes::see(const RawRecord& record) {
    constexpr std::uint16_t kIsExec = 1U << 13;
    Words words{record.body, file_->order};
    const auto id = [&] { return static_cast<std::int32_t>(words.u32()); };
    if (record.type == Comm) {
        const std::int32_t pid = id();
        TaskName& name = names_[id()] = {};
        until_nul(as_text(words.rest())).copy(name.data(), name.size());
        if ((record.misc & kIsExec) != 0) replace(pid, {.before_exec = processes_[pid].space});
    } else if (record.type == Fork) {
        const std::array ids{id(), id(), id(), id()};
        const auto [pid, parent, tid, parent_tid] = ids;
        const auto name = names_.find(parent_tid);
        names_[tid] = name == names_.end() ? TaskName{} : TaskName{name->second};
        // perf makes up such a record, with this flag, for a process that ran before it. Its own maps follow.
        if (pid != parent) replace(pid, (record.misc & kIsExec) != 0 ? Process{} : Process{processes_[parent].space});
    } else if (record.type == KernelFunction && file_->code) {
        see_kernel_function(words);
    } else if (const std::optional<MapRecord> map = file_->code ? map_in(record, file_->order) : std::nullopt) {
        see_map(*map);
    } else {
        return;
    }
    recent_tid_.reset();
    recent_pid_.reset();
}

void Processes::replace(std::int32_t pid, Process process) {
    Process& present = processes_[pid];
    if (on_replace && !present.space->mappings().empty()) on_replace(pid, present.space);
    present = std::move(process);
}

void Processes::replace_all() {
    for (const auto& [pid, process] : processes_) on_replace(pid, process.space);
}

Mapping Processes::mapping_of(const MapRecord& map) const {
    Mapping mapping{map.start, map.size, map.is_kernels ? 0 : map.offset};
    if (!map.is_code) return mapping;
    CodeOrigin origin{.path = std::string{map.path.starts_with(kKernelPath) ? kKernelPath : map.path},
                      .build_id = map.build_id};
    if (const auto listed = file_->build_ids.find(map.path); map.build_id.empty() && listed != file_->build_ids.end())
        origin.build_id = listed->second;
    if (origin.build_id.empty()) origin.inode = map.inode;
    if (is_anonymous(map.path)) {
        origin = {CodeOrigin::Kind::Jit, fmt::format("/tmp/perf-{}.map", map.pid)};
        origin.base = map.start & ~(code_key::kOffsetMask / 2);
        mapping.offset = map.start - origin.base;
    }
    if (mapping.offset > code_key::kOffsetMask) return mapping;
    mapping.size = std::min(mapping.size, code_key::kOffsetMask - mapping.offset + 1);
    mapping.file = file_->code->add(origin);
    return mapping;
}

void Processes::see_map(const MapRecord& map) {
    const Mapping mapping = mapping_of(map);
    if (map.is_kernels) return kernel_.add(mapping);
    std::shared_ptr<AddressSpace>& space = processes_[map.pid].space;
    const bool overlaps = space->overlaps(mapping);
    if (!overlaps && mapping.file == nullptr) return;
    if (on_replace && overlaps) on_replace(map.pid, space);
    if (space.use_count() > 1) space = std::make_shared<AddressSpace>(*space);
    space->add(mapping);
}

void Processes::see_kernel_function(Words words) {
    Mapping mapping{.start = words.u64()};
    mapping.size = std::min<std::uint64_t>(words.u32(), UINT64_MAX - mapping.start);
    words.take(2);
    const bool is_gone = (words.number(2) & 1U) != 0;
    if (words.is_short() || mapping.size == 0) return;
    if (!is_gone)
        mapping.file = file_->code->add({CodeOrigin::Kind::Function, std::string{until_nul(as_text(words.rest()))}});
    kernel_functions_.add(mapping);
}

const TaskName& Processes::name_of(std::int32_t tid) {
    if (recent_tid_ != tid) {
        const auto name = tid == 0 ? names_.end() : names_.find(tid);
        recent_name_ = name == names_.end() ? TaskName{} : name->second;
        recent_tid_ = tid;
    }
    return recent_name_;
}

void Processes::turn_to(std::int32_t pid, Mode mode) {
    if (recent_pid_ != pid) {
        const auto found = processes_.find(pid);
        process_ = found == processes_.end() ? nullptr : &found->second;
        recent_maps_ = {};
        recent_pid_ = pid;
    }
    if (mode == Mode::User && process_ != nullptr) process_->before_exec.reset();
}

std::uint64_t Processes::kernel_key_of(std::uint64_t address) const {
    const Mapping* function = kernel_functions_.find(address);
    return function == nullptr ? address : function->file->key_of(function->offset_of(address));
}

std::uint64_t Processes::find_key(std::uint64_t address, Mode mode) {
    if (!file_->code) return address;
    if (mode == Mode::Other) return code_key::nowhere(address);
    recent_map_ ^= 1U;
    const Mapping* mapping = recent_maps_[recent_map_].holds(address) ? &recent_maps_[recent_map_] : nullptr;
    if (mapping == nullptr && process_ != nullptr) {
        mapping = process_->space->find(address);
        if (mapping != nullptr) recent_maps_[recent_map_] = *mapping;
        if (mapping == nullptr && process_->before_exec) mapping = process_->before_exec->find(address);
    }
    if (mapping != nullptr) return mapping->file->key_of(mapping->offset_of(address));
    return mode == Mode::User ? code_key::nowhere(address) : address;
}

}  // namespace traceevt::perf
