#!/bin/sh
# Add BLR Explorer to this user's application menu. Run it again after moving this folder.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
menu=${XDG_DATA_HOME:-$HOME/.local/share}/applications
# Exec is escaped twice, as an argument and as a string, and % starts a field code.
quoted=$(printf '%s' "$here" | sed -e 's/["`$\\]/\\&/g' -e 's/\\/\\\\/g' -e 's/%/%%/g')
mkdir -p "$menu"
{
    grep -v -e '^Exec=' -e '^Icon=' "$here/blr-explorer.desktop"
    printf 'Exec="%s/blr-explorer" %%f\nIcon=%s/blr-explorer.png\n' "$quoted" "$here"
} >"$menu/blr-explorer.desktop"
echo "Wrote $menu/blr-explorer.desktop"
