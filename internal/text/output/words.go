package output

import (
	"strings"
	"sync"
)

// classes maps a word, in lower case, to what it says about its line. The words are those of
// English messages in general; no entry is there for the sake of one program.
var classes = sync.OnceValue(func() map[string]trait {
	words := make(map[string]trait, 512)
	for class, list := range map[trait]string{
		saysError: `error errors err exception ошибка`,
		saysFatal: `fatal panic panicked abort aborted segmentation segfault killed crash crashed died critical crit
			emerg severe uncaught unhandled deadlock oom`,
		saysFailed: `fail failed failure failures fails failing unsuccessful`,
		saysCannot: `cannot can't couldn't could unable won't`,
		saysNot:    `not no never nothing none neither isn't doesn't don't didn't wasn't aren't hasn't haven't too`,
		saysReason: `denied refused refusing rejected missing invalid undefined undeclared unknown unexpected unexpectedly
			unrecognized unrecognised unresolved unsupported unavailable unreachable unbound unterminated unmatched
			unauthorized unmet untrusted unsatisfied illegal incompatible inconsistent incorrect insufficient
			ambiguous bad wrong broken corrupt corrupted malformed mismatch mismatched conflict conflicts conflicting
			duplicate expired exceeded exceeds exhausted overflow timeout timed forbidden violates violation
			syntax such busy locked truncated premature differ differs lost stalled ignored redeclared redefinition`,
		saysExpected: `expected expects expecting expect assert assertion asserting actual got want wanted but instead`,
		saysMust:     `should must required requires needs needed only already`,
		saysWarning:  `warning warnings warn deprecated deprecation unused`,
		saysAdvice: `note hint help see try please usage consider rerun you your information details documentation
			above below report log logs`,
		saysChatter: `info debug trace notice verbose`,
		saysPassed:  `ok pass passed passing success successful successfully succeeded done finished complete completed`,
		saysSkipped: `skip skipped skipping pending ignoring todo retrying optional`,
		saysProgress: `downloading downloaded installing installed compiling building running fetching cloning checking
			unpacking resolving receiving loading generating creating copying updating collecting using entering
			leaving starting preparing linking setting reading writing processing`,
		saysExit:  `exit exited exiting status returned terminated aborting stop stopped previous due non`,
		saysJob:   `build command task target make recipe script job process step compilation compile execution goal run`,
		saysTest:  `test tests spec specs suite suites examples`,
		saysCause: `caused cause because reason detail`,
		glue: `a an the of to in on at by for from with and or is are was were be been has have had it its this that
			as code now during some one more occurred`,
	} {
		for word := range strings.FieldsSeq(list) {
			words[word] = class
		}
	}
	return words
})
