#pragma once

#include "base/cache.hpp"
#include "spans/found_span.hpp"
#include "values/field_text.hpp"
#include "values/number_field.hpp"
#include "values/syscall_names.hpp"

namespace traceevt {

/// A system call as strace shows it, as far as the trace holds its arguments. For one thread.
class SyscallText {
public:
    explicit SyscallText(Environment& environment) : environment_(&environment), numbers_(environment.catalog()) {}

    /// `openat(AT_FDCWD, "/etc/hosts", O_RDONLY, 0) = -1 ENOENT`.
    void write(TextBuffer& out, const FoundSpan& span);
    /// Nothing if the exit does not hold it.
    std::optional<std::int64_t> result_of(const FoundSpan& span);
    /// Whether a result that looks like a success could be an error's number.
    [[nodiscard]] bool is_doubtful(const FoundSpan& span, std::int64_t result) const {
        return numbers_.named_exit_may_be_error(result) &&
               environment_->catalog().find(span.last.type)->system() == "syscalls";
    }
    /// For a result that is one.
    std::string_view error(std::int64_t result);

private:
    struct Argument {
        enum class Form : std::uint8_t { Decimal, Hex, Octal, Pointer, Folder };

        const Field* field = nullptr;
        Form form = Form::Hex;
        /// The string that the kernel has copied.
        const Field* copy = nullptr;
        FieldText* words = nullptr;
    };
    /// From the call's named format, which a file can have without any such record.
    struct Signature {
        /// Null if there is none.
        const EventType* type = nullptr;
        std::vector<Argument> arguments;
        bool returns_address = false;
    };

    const Signature& signature_of(std::string_view name);
    Argument argument_for(const EventType& type, const Field& field);
    static void write_value(TextBuffer& out, const Argument& argument, std::uint64_t value);
    void write_named_arguments(TextBuffer& out, const Signature& signature, Bytes payload) const;
    void write_raw_arguments(TextBuffer& out, const Signature& signature, const SpanEvent& entry);

    Environment* environment_;
    SyscallNames numbers_;
    std::deque<FieldText> words_;
    /// By the address of the name.
    Cache<Signature> signatures_;
    Cache<NumberField> results_;
    Cache<const Field*> raw_arguments_;
    Cache<std::string> errors_;
};

}  // namespace traceevt
