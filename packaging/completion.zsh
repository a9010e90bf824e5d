#compdef mpisim
# Completion of mpisim in zsh. The program is asked for the words, so that they cannot go stale.

local program=${(Q)words[1]/#\~/$HOME}
local -a asked choices
((CURRENT == 2)) || asked=("$words[2]" "$words[CURRENT-1]" "$PREFIX")
choices=(${(f)"$($program complete "${asked[@]}" 2>/dev/null)"})
compadd -a choices || _files
