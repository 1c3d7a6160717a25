# Reads every command's --help, and then fills in the man page's template.

# Plain roff would turn the hyphens and quotes of a command line into typographic ones.
function literal(text) {
    gsub(/\\/, "\\e", text)
    gsub(/-/, "\\-", text)
    gsub(/'/, "\\(aq", text)
    return "\\&" text
}

function flag_entry(line,    flag, name) {
    flag = name = $1
    sub(/=.*/, "", name)
    sub(/^ *[^ ]+ +/, "", line)
    return ".TP\n\\fB" literal(name) "\\fI" literal(substr(flag, length(name) + 1)) "\\fR\n" \
           literal(line)
}

function print_command(command) {
    print ".SS \"" literal(usage[command]) "\"\n" literal(summary[command]) "." flags[command]
    print ".PP\n.EX" examples[command] "\n.EE"
}

NR == FNR {
    if (/^[A-Z][A-Za-z ]*:$/) {
        section = $0
        count += section == "Usage:"
    } else if (section == "Usage:" && /^  /) {
        sub(/ \[OPTION[^]]*\]/, "")
        usage[count] = substr($0, 3)
    } else if (section == "Usage:" && NF) {
        summary[count] = $0
    } else if (section == "Application Options:" && NF) {
        flags[count] = flags[count] "\n" flag_entry($0)
    } else if (section == "Example:" && NF) {
        examples[count] = examples[count] "\n" literal("$ " substr($0, 3))
    }
    next
}

/^@COMMANDS@$/ { for (command = 1; command <= count; command++) print_command(command); next }
{ sub(/@VERSION@/, version); print }
