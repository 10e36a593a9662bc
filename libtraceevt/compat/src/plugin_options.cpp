// The options of plugins. These calls take no handle, so this is the library's only state beside the log level.
#include <strings.h>
#include <traceevent/event-parse.h>

#include <algorithm>
#include <list>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "boundary.hpp"

using namespace traceevt::compat;

namespace {

/// What a program has asked for.
struct OptionSetting {
    /// Empty for any.
    std::string plugin;
    std::string option;
    std::optional<std::string> value;
};

struct PluginOptions {
    [[nodiscard]] std::string plugin_of(const tep_plugin_option& option) const {
        if (option.plugin_alias != nullptr) return option.plugin_alias;
        const std::string name = option.file != nullptr ? option.file : file;
        return name.substr(0, name.find('.'));
    }

    void apply(const OptionSetting& setting) const {
        for (tep_plugin_option* option = first; option->name != nullptr; ++option) {
            if (setting.option != option->name || (!setting.plugin.empty() && setting.plugin != plugin_of(*option)))
                continue;
            const char* value = setting.value ? setting.value->c_str() : nullptr;
            if (option->value != nullptr) {
                if (value != nullptr) option->value = value;
            } else if (value == nullptr) {
                option->set = option->set == 0 ? 1 : 0;
            } else if (setting.value == "1" || strcasecmp(value, "true") == 0) {
                option->set = 1;
            } else if (setting.value == "0" || strcasecmp(value, "false") == 0) {
                option->set = 0;
            }
        }
    }

    std::string file;
    tep_plugin_option* first;
    /// A plugin registers once for each handle that loads it.
    unsigned users = 1;
};

struct OptionRegistry {
    std::mutex mutex;
    /// Options point into these.
    std::list<OptionSetting> settings;
    /// The latest first.
    std::list<PluginOptions> plugins;
};

/// It is never destroyed, since programs unload plugins from their own exit handlers.
OptionRegistry& option_registry() {
    static auto* const registry = new OptionRegistry;
    return *registry;
}

template <class Visit>
void for_each_option(const Visit& visit) {
    OptionRegistry& registry = option_registry();
    const std::scoped_lock lock{registry.mutex};
    for (const PluginOptions& plugin : registry.plugins) {
        for (const tep_plugin_option* option = plugin.first; option->name != nullptr; ++option) visit(plugin, *option);
    }
}

}  // namespace

int tep_plugin_add_options(const char* name, tep_plugin_option* options) {
    if (options == nullptr) return -1;
    return or_else(-1, [&] {
        OptionRegistry& registry = option_registry();
        const std::scoped_lock lock{registry.mutex};
        if (const auto known = std::ranges::find(registry.plugins, options, &PluginOptions::first);
            known != registry.plugins.end()) {
            ++known->users;
            return 0;
        }
        registry.plugins.push_front({name == nullptr ? "" : name, options});
        for (const OptionSetting& setting : registry.settings) registry.plugins.front().apply(setting);
        return 0;
    });
}

void tep_plugin_remove_options(tep_plugin_option* options) {
    OptionRegistry& registry = option_registry();
    const std::scoped_lock lock{registry.mutex};
    const auto known = std::ranges::find(registry.plugins, options, &PluginOptions::first);
    if (known != registry.plugins.end() && --known->users == 0) registry.plugins.erase(known);
}

int tep_plugin_add_option(const char* name, const char* val) {
    if (name == nullptr) return -1;
    return or_else(-1, [&] {
        const std::string whole = name;
        const std::size_t colon = whole.find(':');
        OptionRegistry& registry = option_registry();
        const std::scoped_lock lock{registry.mutex};
        registry.settings.push_back({colon == std::string::npos ? "" : whole.substr(0, colon), whole.substr(colon + 1),
                                     val == nullptr ? std::nullopt : std::optional<std::string>{val}});
        for (const PluginOptions& plugin : registry.plugins) plugin.apply(registry.settings.back());
        return 0;
    });
}

char** tep_plugin_list_options() {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): that is how this call fails.
    return or_else(INVALID_PLUGIN_LIST_OPTION, [] {
        std::vector<std::string> names;
        for_each_option([&](const PluginOptions& plugin, const tep_plugin_option& option) {
            names.push_back(plugin.plugin_of(option) + ':' + option.name);
        });
        return names.empty() ? nullptr
                             : malloc_list<char>(names, [](const std::string& name) { return strdup(name.c_str()); });
    });
}

void tep_plugin_free_options_list(char** list) {
    if (list == nullptr || list == INVALID_PLUGIN_LIST_OPTION) return;  // NOLINT(performance-no-int-to-ptr)
    for (char** name = list; *name != nullptr; ++name) std::free(*name);
    std::free(static_cast<void*>(list));
}

void tep_plugin_print_options(trace_seq* s) {
    const PluginOptions* latest = nullptr;
    for_each_option([&](const PluginOptions& plugin, const tep_plugin_option& option) {
        if (latest != nullptr) trace_seq_puts(s, latest == &plugin ? "------------\n" : "============\n");
        latest = &plugin;
        const auto add = [&](const char* label, const char* text) {
            if (text != nullptr) trace_seq_printf(s, "%8s:\t%s\n", label, text);
        };
        add("file", option.file);
        add("plugin", option.plugin_alias);
        add("option", option.name);
        add("desc", option.description);
        add("value", option.value);
        trace_seq_printf(s, "%8s:\t%d\n", "set", option.set);
    });
}
