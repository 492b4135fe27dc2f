package note

import (
	"slices"
	"strings"
	"unicode"
)

// role is a set of the things that a heading or label can announce within one fault. A heading that has no role
// names a subject of its own.
type role uint8

const (
	symptom role = 1 << iota
	cause
	fix
	// aside is any other part that a note may have, such as Timeline or Links.
	aside
	// checking outweighs fix: "How to verify the fix" holds none.
	checking
	// filler words add nothing to a name.
	filler

	core = symptom | cause | fix
)

// wordRole is a switch, not a map, so that nothing is built at start-up.
func wordRole(word string) role {
	switch word {
	case "symptom", "symptoms", "problem", "issue", "error", "question", "observed",
		"симптом", "симптомы", "проблема", "ошибка", "ошибки", "признаки", "вопрос":
		return symptom
	case "cause", "causes", "reason", "reasons", "why", "diagnosis", "explanation", "meaning", "means", "happened",
		"причина", "причины", "почему", "диагностика", "объяснение", "произошло", "случилось":
		return cause
	case "fix", "fixes", "fixing", "workaround", "workarounds", "around", "solution", "solutions", "solve", "resolution",
		"resolutions", "resolve", "mitigation", "mitigations", "mitigate", "remediation", "remediations", "remediate",
		"remedy", "remedies", "recovery", "recover", "answer", "corrective",
		"фикс", "обход", "обходной", "обходное", "обойти", "решение", "решения", "решить", "исправление", "исправить",
		"устранение", "устранения", "устранить", "починить", "лечение", "делать", "ответ":
		return fix
	case "verify", "verification", "verifying", "validation", "confirm", "tried", "attempted", "misled", "prevention",
		"prevent", "проверка", "проверить", "пробовали", "профилактика":
		return checking
	case "context", "background", "summary", "overview", "description", "details", "environment", "impact",
		"timeline", "history", "links", "link", "references", "reference", "resources", "see", "also", "related",
		"further", "reading", "information", "info", "note", "notes", "caveat", "caveats", "example", "examples",
		"log", "logs", "output", "message", "messages", "stack", "trace", "traceback", "steps", "reproduce",
		"reproduction", "expected", "actual", "behaviour", "behavior", "result", "results", "investigation",
		"analysis", "evidence", "detection", "lessons", "learned", "learnt", "follow", "up", "ups", "next", "action",
		"actions", "items", "status", "update", "updates", "affected", "version", "versions", "upstream", "rollback",
		"todo", "conclusion", "tl", "dr", "how", "what", "linux", "macos", "mac", "windows", "debian", "ubuntu",
		"fedora", "контекст", "описание", "окружение", "хронология", "история", "ссылки", "см", "также", "примечание",
		"примечания", "заметки", "пример", "примеры", "лог", "логи", "вывод", "выводы", "итог", "шаги",
		"воспроизведение", "текст", "сообщение", "подробности", "последствия", "как", "что":
		return aside
	case "the", "a", "an", "and", "or", "of", "to", "on", "it", "this", "that", "is", "was", "do", "does", "did", "can",
		"i", "we", "us", "you", "s", "root", "possible", "likely", "probable", "potential", "recommended", "suggested",
		"proposed", "quick", "temporary", "permanent", "immediate", "final", "real", "alternative", "other", "more",
		"additional", "useful", "short", "long", "term", "work", "happen", "happens", "saw", "went", "wrong", "well",
		"и", "или", "это", "мы", "об", "по", "путь", "способ", "способы", "корневая", "возможная", "возможные",
		"возможное", "временное", "проблемы":
		return filler
	}
	return 0
}

// wordsOf returns the first words of a name in lower case, passing over numbers, signs and emoji.
func wordsOf(name string) (words []string) {
	const most = 8
	for word := range strings.FieldsFuncSeq(name, func(r rune) bool { return !unicode.IsLetter(r) }) {
		words = append(words, strings.ToLower(word))
		if len(words) == most {
			break
		}
	}
	return words
}

// firstWord returns the first word of a name other than "the".
func firstWord(name string) string {
	for word := range strings.FieldsFuncSeq(name, func(r rune) bool { return !unicode.IsLetter(r) }) {
		word = strings.ToLower(word)
		if word != "the" {
			return word
		}
	}
	return ""
}

// roleOf judges a name by all its words: "How to fix it" is a part of a fault, but "How to fix DNS" is not.
func roleOf(name string) (found role) {
	for word := range strings.FieldsFuncSeq(name, func(r rune) bool { return !unicode.IsLetter(r) }) {
		r := wordRole(strings.ToLower(word))
		if r == 0 {
			return 0
		}
		found |= r
	}
	switch {
	case found&checking != 0:
		return aside
	case found&core != 0:
		return found & core
	case strings.Contains(strings.ToLower(name), "what to do"):
		return fix
	}
	return found & aside
}

// headingRole also knows the headings that go on after their part's name, as in "Solution 2: reinstall".
func headingRole(heading string) role {
	r := roleOf(heading)
	numbered := strings.ContainsFunc(strings.TrimLeftFunc(heading, func(r rune) bool { return !unicode.IsLetter(r) }),
		unicode.IsDigit)
	switch first := firstWord(heading); {
	case r == symptom && numbered && first != "symptom" && first != "симптом":
		return 0 // "Error 404" and "Problem 2" each name a fault
	case r != 0:
		return r
	case slices.Contains([]string{"step", "option", "method", "attempt", "шаг", "вариант"}, first) && numbered:
		return aside
	}
	// What follows "Error:" or "Problem:" is the name of a fault.
	if end := strings.IndexAny(heading, ":(—–"); end > 0 {
		return roleOf(heading[:end]) &^ symptom
	}
	return 0
}

// isUsualFixWord picks the plainest names for a fix, which are preferred where a fault has several.
func isUsualFixWord(word string) bool {
	usual := []string{"fix", "fixes", "workaround", "workarounds", "solution", "resolution", "фикс", "обход", "решение"}
	return slices.Contains(usual, word)
}

// startsLikeFix reports whether a name such as "Fix for Debian" or "How to fix DNS" may head a fix.
func startsLikeFix(name string) bool {
	for _, word := range wordsOf(name) {
		if r := wordRole(word); r != filler && word != "how" && word != "как" {
			return r == fix
		}
	}
	return false
}

// namesCollection reports whether a title promises many faults, as "FAQ" and "Known issues" do.
func namesCollection(title string) bool {
	const longestList = 3
	words := wordsOf(title)
	for i, word := range words {
		switch word {
		case "troubleshooting", "faq", "faqs", "frequently", "gotchas", "pitfalls", "неполадок", "чаво":
			return true
		case "errors", "problems", "issues", "questions", "faults", "failures", "ошибки", "проблемы", "вопросы":
			usual := i > 0 && slices.Contains([]string{"known", "common", "частые", "известные"}, words[i-1])
			if usual || (i == len(words)-1 && len(words) <= longestList) {
				return true
			}
		}
	}
	return false
}
