#!/bin/sh
# In a temporary home: a command fails and is mended, one command makes the note, and the note arrives when the
# fault returns. Then a correction, and the triage of a log. It needs git and fieldnotes on PATH.
set -eu
HOME=$(cd "$(mktemp -d)" && pwd -P)
trap 'rm -rf "$HOME"' EXIT
export HOME LC_ALL=C GIT_CONFIG_NOSYSTEM=1
unset XDG_CACHE_HOME XDG_CONFIG_HOME XDG_DATA_HOME GIT_CONFIG_GLOBAL GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE
unset FIELDNOTES_STORE_DIR FIELD_NOTES_DIR FIELDNOTES_CONFIG FIELDNOTES_INDEX FIELDNOTES_SHELL_ID

# project NAME BRANCH enters a new repository whose branch has never been pushed.
project() {
	git init -q --bare "$HOME/$1.git"
	git init -q "$HOME/$1"
	cd "$HOME/$1"
	git remote add origin "$HOME/$1.git"
	git checkout -q -b "$2"
	git -c user.name=demo -c user.email=demo@example.com commit -q --allow-empty -m Start
}

say() { printf '\n# %s\n' "$1"; }

# step shows a command as it is typed, and what it prints without git's advice.
step() {
	echo "${PWD##*/}\$ $1"
	eval "$1" >"$HOME/output" 2>&1 </dev/null || true
	sed -E -e '/To push/,/^fieldnotes:/{/^(fieldnotes:|the name)/!d;s/ +To push.*//;}' -e "s|$HOME|~|g" "$HOME/output"
}

project shop basket
echo '# A command fails. You mend it, and make a note of what you did.'
step 'fieldnotes run -- git push -q'
step 'fieldnotes run -- git config push.default current'
step 'fieldnotes run -- git push -q'
step 'fieldnotes new --last "Push a new branch"'

project blog comments
say 'The fault returns in another project, on another branch, and the note arrives.'
step 'fieldnotes run -- git push -q'

project wiki main
git push -q origin main
git checkout -q -b search --track origin/main
say 'Here git has other words for it, so no note is sure. You say which one fits.'
step 'fieldnotes run -- git push -q'
step 'fieldnotes note confirm push-a-new-branch'
step 'fieldnotes run -- git push -q'

cat >night.log <<'LOG'
Mar  3 02:00:01 ci deploy[310]: fatal: The current branch basket has no upstream branch.
Mar  3 02:00:09 ci backup[412]: gpg: [stdin]: encryption failed: Unusable public key
Mar  3 02:10:00 ci sshd[518]: Accepted publickey for deploy from 192.0.2.7 port 50412 ssh2
Mar  3 03:00:01 ci deploy[655]: fatal: The current branch basket has no upstream branch.
LOG
say "Last night's log: which of its faults are new, and which have a note?"
step 'fieldnotes triage night.log'
