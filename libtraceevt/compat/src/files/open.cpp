// A handle's life, and what its file says of itself.
#include <unistd.h>

#include <atomic>
#include <cerrno>

#include "input.hpp"

using namespace traceevt;
using namespace traceevt::compat;

namespace {

std::atomic<tep_loglevel> input_log_level = TEP_LOG_CRITICAL;

tracecmd_input* handle_for(std::shared_ptr<const OpenFile> file, const std::string& instance) {
    auto handle = std::make_unique<tracecmd_input>();
    const auto boot = file->facts.last_boot_info.find(instance);
    handle->kernel = boot == file->facts.last_boot_info.end()
                         ? file->kernel
                         : std::make_shared<LoadedKernel>(file->trace, file->facts, boot->second, file->flags);
    handle->instance = instance;
    handle->file = std::move(file);
    return handle.release();
}

tracecmd_input* with_data(tracecmd_input* handle) {
    if (handle == nullptr || tracecmd_init_data(handle) == 0) return handle;
    tracecmd_close(handle);
    errno = EINVAL;
    return nullptr;
}

}  // namespace

void traceevt::compat::log_input(tep_loglevel level, const std::string& message) {
    if (level <= input_log_level) std::fprintf(stderr, "libtracecmd: %s\n", message.c_str());
}

void tracecmd_set_loglevel(tep_loglevel level) {
    input_log_level = level;
    tep_set_loglevel(level);
}

tracecmd_input* tracecmd_open_head(const char* file, int flags) {
    errno = EINVAL;
    if (file == nullptr) return nullptr;
    try {
        return handle_for(std::make_shared<OpenFile>(OpenFile{Trace::open(file), flags}), "");
    } catch (const std::exception& error) {
        log_input(TEP_LOG_ERROR, error.what());
        if (access(file, R_OK) == 0) errno = EINVAL;
        return nullptr;
    }
}

tracecmd_input* tracecmd_open(const char* file, int flags) {
    return with_data(tracecmd_open_head(file, flags));
}

tracecmd_input* tracecmd_open_fd(int fd, int flags) {
    tracecmd_input* handle = or_else<tracecmd_input*>(
        nullptr, [&] { return tracecmd_open(("/proc/self/fd/" + std::to_string(fd)).c_str(), flags); });
    if (handle != nullptr) handle->descriptor = fd;
    return handle;
}

int tracecmd_init_data(tracecmd_input* handle) {
    if (handle == nullptr) return -1;
    if (handle->blocks) return 0;
    try {
        const auto on_damage = [handle](const Damage& damage) {
            handle->has_met_damage = true;
            log_input(TEP_LOG_WARNING, damage.message());
        };
        for (const Damage& damage : handle->file->trace.damage()) on_damage(damage);
        const RecordBlocks& blocks = handle->blocks.emplace(handle->file->trace, handle->instance, on_damage);
        handle->places.resize(blocks.cpu_count());
        tep_set_cpus(handle->tep(), std::max(tep_get_cpus(handle->tep()), static_cast<int>(blocks.cpu_count())));
        for (const auto& [pid, name] : blocks.sampled_names()) tep_override_comm(handle->tep(), name.c_str(), pid);
        return 0;
    } catch (const std::exception& error) {
        log_input(TEP_LOG_ERROR, error.what());
        return -1;
    }
}

void tracecmd_close(tracecmd_input* handle) {
    if (handle == nullptr) return;
    if (handle->cpu_maps) {
        for (tracecmd_cpu_map& map : *handle->cpu_maps) map.guest = map.guest == handle ? nullptr : map.guest;
    }
    if (handle->descriptor >= 0) close(handle->descriptor);
    delete handle;
}

tep_handle* tracecmd_get_tep(tracecmd_input* handle) {
    return handle == nullptr ? nullptr : handle->tep();
}

void tracecmd_set_private(tracecmd_input* handle, void* data) {
    handle->priv = data;
}

void* tracecmd_get_private(tracecmd_input* handle) {
    return handle->priv;
}

int tracecmd_buffer_instances(tracecmd_input* handle) {
    return handle->instance.empty() ? static_cast<int>(handle->file->instances.size()) - 1 : 0;
}

const char* tracecmd_buffer_instance_name(tracecmd_input* handle, int indx) {
    if (indx < 0 || indx >= tracecmd_buffer_instances(handle)) return nullptr;
    return handle->file->instances[static_cast<std::size_t>(indx) + 1].c_str();
}

tracecmd_input* tracecmd_buffer_instance_handle(tracecmd_input* handle, int indx) {
    const char* name = tracecmd_buffer_instance_name(handle, indx);
    if (name == nullptr) return nullptr;
    tracecmd_input* own = with_data(or_else<tracecmd_input*>(nullptr, [&] { return handle_for(handle->file, name); }));
    if (own != nullptr) own->time_offset = handle->time_offset;
    return own;
}

void tracecmd_add_ts_offset(tracecmd_input* handle, long long offset) {
    handle->time_offset += offset;
}

int tracecmd_get_tsc2nsec(tracecmd_input* handle, int* mult, int* shift, unsigned long long* offset) {
    const RecorderFacts::TscScale scale = handle->file->facts.tsc_scale.value_or(RecorderFacts::TscScale{});
    if (mult != nullptr) *mult = static_cast<int>(scale.multiplier);
    if (shift != nullptr) *shift = static_cast<int>(scale.shift);
    if (offset != nullptr) *offset = scale.offset;
    return scale.multiplier == 0 ? -1 : 0;
}
