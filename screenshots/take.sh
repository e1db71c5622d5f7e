#!/bin/sh
# Takes the pictures in this folder, of the real binary. Run it in the sandbox: take.sh LIMBO FREEZE
set -eu
limbo=$1 freeze=$2 folder=$(dirname "$0")
scratch=$(mktemp -d)
trap 'tmux -S "$scratch/tmux" kill-server; rm -rf "$scratch"' EXIT

terminal() { tmux -u -f /dev/null -S "$scratch/tmux" "$@"; }

await() {
	tries=0
	until terminal capture-pane -p | grep -qF "$1"; do
		tries=$((tries + 1))
		[ "$tries" -lt 100 ] || { terminal capture-pane -p >&2; echo "the screen never showed: $1" >&2; exit 1; }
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

# start THEME FLAG...
start() {
	theme=$1
	shift
	terminal new-window env -u NO_COLOR -u CI TERM=tmux-256color XDG_CONFIG_HOME="$scratch" XDG_STATE_HOME="$scratch" \
		"$limbo" --theme "$theme" "$@"
	await 'WAITING ON'
	# Rows are still arriving, and keys would land on other ones.
	sleep 3
}

# take NAME TEXT-TO-WAIT-FOR KEY...
take() {
	name=$1 ready=$2
	shift 2
	for keys; do
		terminal send-keys "$keys"
		sleep 0.2
	done
	await "$ready"
	background='#16181d' text=253
	[ "$theme" = dark ] || background='#ffffff' text=235
	terminal capture-pane -p -e -N | spell_out_colours "$text" >"$scratch/screen"
	"$freeze" --language ansi --background "$background" --font.size 5 --padding 6 --border.radius 3 --line-height 1.2 \
		--output "$folder/$name.png" <"$scratch/screen"
	chmod 644 "$folder/$name.png"
}

terminal new-session -d -x 124 -y 36 cat
start dark --demo
take overview 'Start the controller' jjjjjjjj
take finalizers 'IF FORCED' 3
take queue 'cleanup priority' 4jjj
take orphans 'Fix' 5
take fixes 'least harmful first' 1 /tls-admission Enter x
start light --demo
take objects 'Fix' 2 /frontend Enter
start dark --demo
take delete-preview 'to do this in' 6 '/kind:namespace data' Enter C-d
start dark --demo
take preflight 'to do this in' 6 '/kind:namespace cache-system' Enter C-d

# One incident in the sandbox, from its cause to its end.
terminal new-session -d -x 132 -y 24 cat
start dark --stuck-after 10s --member plant-2=plant-2
take incident-cause 'Start the controller' 2 '/kind:manifestwork billing' Enter
take incident-fix 'Press Y' x Enter
take incident-done 'Finished' Y
