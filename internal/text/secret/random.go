package secret

import "strings"

const (
	shortestBareToken = 24
	// shortestAfterKeyword holds after a word such as "key", and for a variable's value.
	shortestAfterKeyword = 16
	// longestToken has room for an RSA key of 4,096 bits. More Base64 than that is a picture or an archive.
	longestToken = 3400
)

var (
	// keywordLead matches text that announces a secret, such as "key: " or "API_TOKEN=".
	keywordLead = lazyPattern(`(?i:key|token|passw|secret|credential|login|auth)[^\n]{0,24}$|\b[A-Z][A-Z\d_]+=["']?$`)
	// publicLead matches the text before a checksum, an id or a public key, which people must search for.
	publicLead = lazyPattern(`(?:(?i:sha-?\d*|md5|h1|blake\w+|hash(?:es)?|sum|digest|integrity|etag|fingerprint|nonce|` +
		`(?:\b|_|build|request|trace|client)ids?(?:-2)?|uuid|commit|revision|version|pub(?:lic|lishable)?[ _-]?key|` +
		`ssh-\w+|nistp\d+|base64|boundary|cursor|page_?token)|[a-z]I[dD]s?)(?: is)?\W{1,5}$|[\\#$?]$`)
	// publicRun matches the same by its own start, a linker's symbol, and a name with a UUID.
	publicRun = lazyPattern(`^(?:_|(?:sha\d+|md5|chatcmpl)-|(?:req|msg|call|toolu|run|resp|pk)_)|` +
		`[[:xdigit:]]{8}(?:-[[:xdigit:]]{4}){3}-`)
	// versionLead matches a package's name and the start of its version, which a build's hash may end.
	versionLead = lazyPattern(`\w[-@_ ]v?\d+(?:\.\d+)*\.$`)
	publicBlock = lazyPattern(`-----BEGIN [A-Z ]*(?:CERTIFICATE|PUBLIC KEY|SIGNATURE)[A-Z ]*-----` +
		`(?:[^-]|-[^-])*`)
)

// randomTokens finds long runs of random letters and digits. One in hexadecimal or in lower case is
// far more often a commit or a checksum, so it is left alone.
func randomTokens(in *subject) (found []span) {
	text := in.text
	var public [][]int
	if strings.Contains(text, "-----BEGIN ") {
		public = publicBlock().FindAllStringIndex(text, -1)
	}
	var block span
	for at := 0; at < len(text); at++ {
		start := at
		for at < len(text) && isTokenByte(text[at]) {
			at++
		}
		if at-start < shortestAfterKeyword {
			continue
		}
		for len(public) > 0 && public[0][1] <= start {
			public = public[1:]
		}
		if len(public) > 0 && public[0][0] <= start {
			continue
		}
		if start >= block.end {
			block = span{start, blockEnd(text, at)}
		}
		if block.end-block.start > longestToken {
			continue
		}
		run := span{start, at}
		switch before := text[:start]; { // an escape in a string or an address
		case strings.HasSuffix(before, `\`) && strings.IndexByte("nrt", text[start]) >= 0:
			run.start++
		case strings.HasSuffix(before, "%") && isDigit(text[start]):
			run.start += len("3D")
		}
		if isRandomToken(text, run) {
			run.end = len(text) - len(strings.TrimPrefix(strings.TrimPrefix(text[at:], "="), "="))
			found = append(found, run)
		}
	}
	return found
}

// blockEnd returns the end of the token's bytes and line breaks that follow from.
func blockEnd(text string, from int) int {
	for from < len(text) && (isTokenByte(text[from]) || text[from] == '\n' || text[from] == '\r') {
		from++
	}
	return from
}

func isRandomToken(text string, at span) bool {
	const longestLead = 60
	run := text[at.start:at.end]
	m := measure(run)
	if m.upper == 0 || m.lower == 0 || !m.isScrambled() {
		return false
	}
	lead := text[max(0, at.start-longestLead):at.start]
	lead = lead[lineStart(lead, len(lead)):]
	if isPath(lead, run, text[at.end:]) || publicRun().MatchString(run) || publicLead().MatchString(lead) ||
		isDigit(run[0]) && versionLead().MatchString(lead) {
		return false
	}
	return m.letters+m.digits >= shortestBareToken || keywordLead().MatchString(lead)
}

var extension = lazyPattern(`^\.[a-z][a-z\d]{0,4}\b`)

// isPath tells a file's name or a part of an address from Base64, which has slashes too.
func isPath(lead, run, after string) bool {
	if extension().MatchString(after[:min(len(after), len(".jsonl "))]) {
		return true
	}
	word := lead[strings.LastIndexAny(lead, " \t=\"'")+1:]
	if strings.Contains(word, "/") {
		return true
	}
	slashes := strings.Count(run, "/")
	return slashes > 0 && (run[0] == '/' || word != "" || strings.ContainsAny(run, "-_") || 10*slashes > len(run))
}

// texture says what a run is made of. A piece is a number, some capitals, or small letters with the capital before them.
type texture struct {
	upper, lower, letters, digits int
	pieces                        int
	// inWords counts the letters of the pieces that could be words.
	inWords int
}

func measure(run string) (t texture) {
	const shortestWord, shortestInCapitals = 4, 6
	for at := 0; at < len(run); {
		start, shortest := at, shortestWord
		skip := func(is func(byte) bool) int {
			from := at
			for at < len(run) && is(run[at]) {
				at++
			}
			return at - from
		}
		switch {
		case isDigit(run[at]):
			t.digits += skip(isDigit)
		case isLower(run[at]):
			t.lower += skip(isLower)
		case !isUpper(run[at]):
			at++
			continue
		case at+1 < len(run) && isLower(run[at+1]):
			at++
			t.upper, t.lower = t.upper+1, t.lower+skip(isLower)
		default:
			t.upper, shortest = t.upper+skip(isUpper), shortestInCapitals
			if at < len(run) && isLower(run[at]) { // the last one starts the next piece
				at, t.upper = at-1, t.upper-1
			}
		}
		t.pieces++
		if at-start >= shortest && isSpeakable(run[start:at]) {
			t.inWords += at - start
		}
	}
	t.letters = t.upper + t.lower
	return t
}

// isSpeakable asks for a vowel in every five letters.
func isSpeakable(piece string) bool {
	vowels := 0
	for i := range len(piece) {
		if strings.IndexByte("aeiouy", piece[i]|0x20) >= 0 {
			vowels++
		}
	}
	return 5*vowels >= len(piece)
}

func (t texture) kinds() int { return min(t.upper, 1) + min(t.lower, 1) + min(t.digits, 1) }

func (t texture) isWordy() bool { return 5*t.inWords > 2*(t.letters+t.digits) }

// isScrambled reports whether the kinds of character change as often as chance has it. In names they
// change only between words.
func (t texture) isScrambled() bool {
	const longestMeanPiece = 3.3
	size := t.letters + t.digits
	hasFew := func(count int) bool { return count > 0 && 7*count < t.letters }
	return t.kinds() > 1 && !t.isWordy() && float64(size) <= longestMeanPiece*float64(t.pieces) &&
		!hasFew(t.upper) && !hasFew(t.lower)
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }
func isLower(c byte) bool { return 'a' <= c && c <= 'z' }
func isUpper(c byte) bool { return 'A' <= c && c <= 'Z' }

func isAlphanumeric(c byte) bool { return isLower(c|0x20) || isDigit(c) }

func isTokenByte(c byte) bool {
	return isAlphanumeric(c) || c == '_' || c == '-' || c == '+' || c == '/'
}
