#!/bin/sh
# Add BLR Explorer to this user's application menu, and let it open .blr files. Run it again after a move.
exec "$(dirname "$0")/blr-explorer" --register
