// The manual page and shell completion, which the build makes from the commands themselves.
#include <traceevt/version.hpp>

#include "command.hpp"

namespace traceevt::tool {
namespace {

std::string roff(std::string_view text) {
    std::string escaped = "\\&";
    for (const char c : text) escaped += c == '-' ? "\\-" : c == '\\' ? "\\e" : c == '\'' ? "\\(aq" : std::string{c};
    return escaped;
}

}  // namespace

std::string manual_page(const std::vector<Command>& commands) {
    std::string page = fmt::format(
        ".TH TRACEEVT 1 \"\" \"traceevt {}\"\n.SH NAME\ntraceevt \\- {}\n.SH SYNOPSIS\n.B traceevt\n"
        "\\fICOMMAND\\fR [\\fIOPTION\\fR]... [\\fIFILE\\fR]\n.SH DESCRIPTION\n"
        "\\fIFILE\\fR is a trace.dat (the default), a perf.data, a copy of tracefs or bare ring-buffer pages, plain or "
        "in "
        "gzip, zstd or xz; \\- is standard input. A value that the file does not hold shows as ?.\n.SH COMMANDS\n",
        version(), kSummary);
    for (const Command& command : commands) {
        page += fmt::format(".SS {}\n{}.\n", command.name, roff(command.summary));
        for (const Option& option : command.options) {
            if (!option.help.empty())
                page += fmt::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}\n", roff(option.names), roff(option.value),
                                    roff(option.help));
        }
        page += ".PP\n.nf\n";
        for (const std::string& line : split(command.examples, '\n')) page += roff(line) + '\n';
        page += ".fi\n";
    }
    return page +
           ".SH EXIT STATUS\n.TP\n0\nFine.\n.TP\n1\nDamage or findings. The output is as complete as it can "
           "be.\n.TP\n2\n"
           "Bad usage, unusable input or a failed write.\n.SH ENVIRONMENT\n.TP\nNO_COLOR\nTurns colour "
           "off.\n.TP\nCOLUMNS\n"
           "The width of tables.\n.TP\nTMPDIR\nWhere piped or compressed input is copied to.\n"
           ".SH SEE ALSO\n.BR trace\\-cmd (1),\n.BR perf (1)\n";
}

std::string bash_completion(const std::vector<Command>& commands) {
    std::string names;
    std::string options;
    std::string choices;
    for (const Command& command : commands) {
        names += command.name + ' ';
        options += fmt::format("    {}) words='--help", command.name);
        for (const Option& option : command.options) {
            if (option.help.empty()) continue;
            for (const std::string& name : split(option.names, ',')) {
                options += fmt::format(" {}", name);
                std::string values = option.value;
                std::ranges::replace(values, '|', ' ');
                if (values != option.value)
                    choices += fmt::format("    '{} {}') words='{}' ;;\n", command.name, name, values);
            }
        }
        options += "' ;;\n";
    }
    return fmt::format(
        "_traceevt() {{\n  local words=\n  [[ $2 == -* ]] && case ${{COMP_WORDS[1]}} in\n{}  esac\n"
        "  case \"${{COMP_WORDS[1]}} $3\" in\n{}  esac\n  ((COMP_CWORD == 1)) && words='{}--help --version'\n"
        "  mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$2\")\n}}\ncomplete -o default -F _traceevt traceevt\n",
        options, choices, names);
}

}  // namespace traceevt::tool
