#!/bin/sh
# Takes the pictures in this folder, of the real binary in demo mode: take.sh LIMBO FREEZE
set -eu
limbo=$1 freeze=$2 folder=$(dirname "$0")
scratch=$(mktemp -d)
trap 'tmux -S "$scratch/tmux" kill-server; rm -rf "$scratch"' EXIT

terminal() { tmux -u -f /dev/null -S "$scratch/tmux" "$@"; }

await() {
	tries=0
	until terminal capture-pane -p | grep -qF "$1"; do
		tries=$((tries + 1))
		[ "$tries" -lt 100 ] || { echo "the screen never showed: $1" >&2; exit 1; }
		sleep 0.1
	done
}

# tmux writes only what changes from cell to cell, and freeze needs each run's colours in full.
spell_out_colours() {
	awk -v text="38;5;$1" 'BEGIN { fg = text } {
		for (rest = $0; ; rest = substr(rest, RSTART + RLENGTH)) {
			run = match(rest, /\033\[[0-9;]*m/) ? substr(rest, 1, RSTART - 1) : rest
			if (run != "") printf "%s\033[%sm%s\033[0m", bg, fg, run
			if (!RSTART) break
			code = substr(rest, RSTART + 2, RLENGTH - 3)
			if (code ~ /^(0|39)/) fg = text
			if (code ~ /^(0|49)/) bg = ""
			if (code ~ /^38;/) fg = code
			if (code ~ /^48;/) bg = "\033[" code "m"
		}
		print ""
	}'
}

# take NAME THEME TEXT-TO-WAIT-FOR KEY...
take() {
	name=$1 theme=$2 ready=$3
	shift 3
	terminal new-window env -u NO_COLOR -u CI TERM=tmux-256color XDG_CONFIG_HOME="$scratch" XDG_STATE_HOME="$scratch" "$limbo" --demo --theme "$theme"
	await rehearsal
	for keys; do
		terminal send-keys "$keys"
		sleep 0.2
	done
	await "$ready"
	background='#16181d' text=253
	[ "$theme" = dark ] || background='#ffffff' text=235
	terminal capture-pane -p -e -N | spell_out_colours "$text" >"$scratch/screen"
	"$freeze" --language ansi --background "$background" --font.size 7 --padding 8 --border.radius 4 --line-height 1.2 \
		--output "$folder/$name.png" <"$scratch/screen"
}

terminal new-session -d -x 124 -y 36 cat
take overview dark 'Start the controller' jjjjjjjj
take fixes dark 'least harmful first' /tls-admission Enter x
take queue dark 'cleanup priority' 4jjj
take delete-preview dark 'to do this in' 6 '/Namespace data' Enter C-d
take light light 'Fix' 2 '/frontend' Enter

take preflight dark 'to do this in' 6 '/Namespace cache-system' Enter C-d
