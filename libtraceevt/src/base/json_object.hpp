#pragma once

#include <nlohmann/json.hpp>
#include <traceevt/time.hpp>

namespace traceevt {

/// Builds an object key by key, which compiles much faster than nested braces do.
class JsonObject {
public:
    using Json = nlohmann::ordered_json;

    template <class Item>
    [[gnu::noinline]] JsonObject& operator()(const char* key, const Item& value) {
        return set(key, Json(value));
    }
    /// What is not known is null.
    template <class Item>
    JsonObject& operator()(const char* key, const std::optional<Item>& value) {
        return value ? (*this)(key, *value) : (*this)(key, nullptr);
    }
    JsonObject& object(const char* key, JsonObject& value) { return set(key, std::move(value.json_)); }

    template <class Range, class Describe>
    JsonObject& list(const char* key, const Range& items, const Describe& describe) {
        Json array = Json::array();
        for (const auto& item : items) {
            JsonObject entry;
            describe(entry, item);
            array.push_back(std::move(entry.json_));
        }
        return set(key, std::move(array));
    }

    /// Control characters are escaped, and bytes that are not UTF-8 become U+FFFD.
    [[nodiscard]] std::string text() const { return json_.dump(2, ' ', true, Json::error_handler_t::replace) + '\n'; }

private:
    [[gnu::noinline]] JsonObject& set(const char* key, Json value) {
        json_[key] = std::move(value);
        return *this;
    }

    Json json_ = Json::object();
};

inline std::string unit_name(TimeUnit unit) {
    return unit == TimeUnit::Ticks ? "ticks" : "ns";
}

inline JsonObject& add_span(JsonObject& object, const std::optional<TimeSpan>& span) {
    return object("first_ts", span ? std::optional{span->first} : std::nullopt)(
        "last_ts", span ? std::optional{span->last} : std::nullopt);
}

template <class Task>
JsonObject& add_task(JsonObject& object, const Task& task) {
    return object("pid", task.pid)("comm", task.name);
}

}  // namespace traceevt
