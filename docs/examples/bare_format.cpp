// Decodes a payload that came from elsewhere, such as a BPF program, with nothing but its format.
#include <array>
#include <iostream>
#include <traceevt/traceevt.hpp>

constexpr const char* kFormat = R"(name: fan_speed
ID: 7
format:
    field:unsigned short common_type; offset:0; size:2; signed:0;
    field:int rpm; offset:8; size:4; signed:1;

print fmt: "rpm=%d %s", REC->rpm, noise(REC->rpm)
)";

int main() {
    traceevt::Catalog catalog;
    const auto rpm = catalog.add_format("thermal", kFormat).field<int>("rpm");

    traceevt::Printer printer{catalog};
    printer.add_text_helper("noise", [](std::span<const traceevt::Argument> arguments) {
        return arguments[0].number > 2000 ? "loud" : "quiet";
    });

    const std::array<std::uint8_t, 12> record{7, 0, 0, 0, 0, 0, 0, 0, 0xb8, 0x0b, 0, 0};
    const traceevt::Bytes payload = std::as_bytes(std::span{record});
    std::cout << rpm.read(payload) << '\n' << printer.text(payload) << '\n';
}
