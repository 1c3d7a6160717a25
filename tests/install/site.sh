# Starts a site and waits for it.
# shellcheck shell=sh

# Runs a command that ends in serving the site, and sets $url and $server, its process.
start_site() {
    log=$(mktemp)
    "$@" >"$log" 2>&1 &
    server=$!
    until grep -q '^Games are kept' "$log"; do
        kill -0 $server 2>/dev/null || { tail -n 40 "$log" && exit 1; }
        sleep 1
    done
    url=$(sed -n 's|^Tremolo is at \(.*\)/$|\1|p' "$log")
    rm "$log"
    echo "The site is at $url"
}
