// Function arguments, by the kernel's type information.
#include "handle.hpp"
#include "sequence.hpp"

using namespace traceevt;
using namespace traceevt::compat;

int tep_load_btf(tep_handle* tep, void* raw_data, size_t data_size) {
    if (tep == nullptr || raw_data == nullptr) return -1;
    return or_else(-1, [&] {
        tep->kernel.add_btf({static_cast<const char*>(raw_data), data_size});
        return 0;
    });
}

int tep_btf_list_args(tep_handle* tep, trace_seq* s, const char* func) {
    if (func == nullptr) return -1;
    return or_else(-1, [&] {
        const std::optional<std::vector<std::string>> parameters = tep->kernel.catalog().parameters_of(func);
        if (!parameters) return -1;
        for (const std::string& parameter : *parameters) {
            if (&parameter != parameters->data()) append(*s, ", ");
            append(*s, parameter);
        }
        return static_cast<int>(parameters->size());
    });
}

int tep_btf_print_args(tep_handle* tep, trace_seq* s, void* args, int nmem, int size, const char* func) {
    if (size != 4 && size != 8) return -1;
    return or_else(-1, [&] {
        // The kernel records six.
        std::array<std::uint64_t, 128> registers;
        const std::size_t count = std::min(registers.size(), static_cast<std::size_t>(std::max(nmem, 0)));
        for (std::size_t i = 0; i < count; ++i)
            registers[i] = tep_read_number(tep, byte_pointer(args) + i * static_cast<std::size_t>(size), size);
        tep->kernel.write_arguments(*s, func == nullptr ? "" : func, std::span{registers}.first(count));
        return 0;
    });
}
