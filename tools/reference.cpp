// The manual page and shell completion, which the build makes from the commands themselves.
#include <fmt/format.h>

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
           "The width of tables.\n.TP\nPAGER\nShows long output on a terminal. Empty for none.\n.TP\nTMPDIR\nWhere "
           "piped or compressed input is copied to.\n"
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
    return fmt::format(R"(_traceevt_events() {{
  local word file=trace.dat
  for word in "${{COMP_WORDS[@]:2}}"; do
    [[ $word == '~/'* ]] && word=$HOME/${{word:2}}
    [[ -f $word || -d $word/events ]] && file=$word && break
  done
  # compgen expands its words, so a name from a file must be nothing but a name.
  "${{COMP_WORDS[0]}}" formats -- "$file" 2>/dev/null </dev/null |
    sed -nE 's|^([[:alnum:]_-]+)/([[:alnum:]_-]+) \(id .*|\1\n\2|p' | sort -u
}}

_traceevt() {{
  local words=
  [[ $2 == -* ]] && case ${{COMP_WORDS[1]}} in
{}  esac
  case "${{COMP_WORDS[1]}} $3" in
{}    *' --of') words='{}' ;;
    *' -F' | *' --filter' | *' --between' | 'report -r' | 'report -n') words=$(_traceevt_events) ;;
  esac
  ((COMP_CWORD > 3)) && [[ ${{COMP_WORDS[COMP_CWORD - 2]}} == --between ]] && words=$(_traceevt_events)
  ((COMP_CWORD == 1)) && words='{}--help --version'
  # Only the last name of a list is completed.
  local last=${{2##*,}}
  mapfile -t COMPREPLY < <(compgen -P "${{2%"$last"}}" -W "$words" -- "$last")
}}
complete -o default -F _traceevt traceevt
)",
                       options, choices, fmt::join(kSpanKinds, " "), names);
}

}  // namespace traceevt::tool
