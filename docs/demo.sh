#!/bin/sh
# The whole loop, in a temporary home: a command fails, is mended and passes; one command makes the
# note; the fault returns in another project, and the note arrives; a log is triaged.
# It needs git and fieldnotes on PATH.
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

# step shows a command as it is typed, and what it prints without git's advice.
step() {
	echo "${PWD##*/}\$ $1"
	eval "$1" >"$HOME/output" 2>&1 </dev/null || true
	sed -e '/^To push the current/,/^fieldnotes:/{/^fieldnotes:/!d;}' -e "s|$HOME|~|g" "$HOME/output"
}

project shop basket
step 'fieldnotes run -- git push -q'
step 'fieldnotes run -- git config push.default current'
step 'fieldnotes run -- git push -q'
step 'fieldnotes new --last "Push a new branch"'
echo
project blog comments
step 'fieldnotes run -- git push -q'
echo
cat >night.log <<'LOG'
Mar  3 02:00:01 ci deploy[310]: fatal: The current branch fonts has no upstream branch.
Mar  3 02:00:09 ci backup[412]: gpg: [stdin]: encryption failed: Unusable public key
Mar  3 02:10:00 ci sshd[518]: Accepted publickey for deploy from 192.0.2.7 port 50412 ssh2
Mar  3 03:00:01 ci deploy[655]: fatal: The current branch fonts has no upstream branch.
LOG
step 'fieldnotes triage night.log'
