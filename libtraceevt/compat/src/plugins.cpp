// Finding plugins, and loading them.
#include <dlfcn.h>
#include <traceevent/event-utils.h>

#include <filesystem>

#include "handle.hpp"

using namespace traceevt::compat;

struct tep_plugin_list {
    struct Plugin {
        std::string path;
        void* library;
    };

    /// The latest first.
    std::deque<Plugin> plugins;
};

namespace {

std::vector<std::string> plugin_folders(const tep_handle* tep) {
    const int flags = tep == nullptr ? 0 : tep->flags;
    std::vector<std::string> folders;
    if ((flags & TEP_DISABLE_PLUGINS) != 0) return folders;
    const auto add_own = [&](tep_plugin_load_priority priority) {
        if (tep != nullptr)
            folders.insert(folders.end(), tep->plugin_folders[priority].rbegin(), tep->plugin_folders[priority].rend());
    };
    add_own(TEP_PLUGIN_FIRST);
    if ((flags & TEP_DISABLE_SYS_PLUGINS) == 0) folders.emplace_back(SYSTEM_PLUGIN_FOLDER);
    // A program with more rights than its user must not run that user's code.
    if (const char* folder = secure_getenv("TRACEEVENT_PLUGIN_DIR")) folders.emplace_back(folder);
    if (const char* home = secure_getenv("HOME"))
        folders.push_back(std::string{home} + "/.local/lib/traceevent/plugins");
    add_own(TEP_PLUGIN_LAST);
    return folders;
}

/// Each is a folder and a name in it.
std::vector<std::pair<std::string, std::string>> plugin_files(const tep_handle* tep, std::string_view suffix) {
    std::vector<std::pair<std::string, std::string>> files;
    for (const std::string& folder : plugin_folders(tep)) {
        std::error_code not_there;
        for (const auto& entry : std::filesystem::directory_iterator{folder, not_there}) {
            if (entry.path().native().ends_with(suffix)) files.emplace_back(folder, entry.path().filename());
        }
    }
    return files;
}

void load_plugin(tep_handle* tep, const std::string& path, tep_plugin_list& list) {
    void* library = dlopen(path.c_str(), RTLD_NOW | RTLD_GLOBAL);
    void* loader = library == nullptr ? nullptr : dlsym(library, TEP_PLUGIN_LOADER_NAME);
    if (loader == nullptr) {
        errno = 0;
        tep_warning("the plugin %s is not loaded: %s", path.c_str(), dlerror());  // NOLINT(concurrency-mt-unsafe)
        if (library != nullptr) dlclose(library);
        return;
    }
    list.plugins.push_front({path, library});
    reinterpret_cast<tep_plugin_load_func>(loader)(tep);
}

}  // namespace

int tep_add_plugin_path(tep_handle* tep, char* path, tep_plugin_load_priority prio) {
    if (tep == nullptr || path == nullptr) return -1;
    return or_else(-1, [&] {
        tep->plugin_folders.at(prio).emplace_back(path);
        return 0;
    });
}

void tep_load_plugins_hook(tep_handle* tep, const char* suffix,
                           void (*load_plugin)(tep_handle* tep, const char* path, const char* name, void* data),
                           void* data) {
    or_else(false, [&] {
        for (const auto& [folder, name] : plugin_files(tep, suffix))
            load_plugin(tep, folder.c_str(), name.c_str(), data);
        return true;
    });
}

tep_plugin_list* tep_load_plugins(tep_handle* tep) {
    return or_else<tep_plugin_list*>(nullptr, [&] {
        auto list = std::make_unique<tep_plugin_list>();
        for (const auto& [folder, name] : plugin_files(tep, ".so"))
            load_plugin(tep, std::filesystem::path{folder} / name, *list);
        return list->plugins.empty() ? nullptr : list.release();
    });
}

void tep_unload_plugins(tep_plugin_list* plugin_list, tep_handle* tep) {
    const std::unique_ptr<tep_plugin_list> list{plugin_list};
    if (!list) return;
    for (const tep_plugin_list::Plugin& plugin : list->plugins) {
        if (void* unloader = dlsym(plugin.library, TEP_PLUGIN_UNLOADER_NAME))
            reinterpret_cast<tep_plugin_unload_func>(unloader)(tep);
        dlclose(plugin.library);
    }
}

void tep_print_plugins(trace_seq* s, const char* prefix, const char* suffix, const tep_plugin_list* list) {
    if (list == nullptr) return;
    for (const tep_plugin_list::Plugin& plugin : list->plugins)
        trace_seq_printf(s, "%s%s%s", prefix, plugin.path.c_str(), suffix);
}
