package terms

import (
	"strings"
	"sync"
)

// A store of three notes cannot tell from its own counts which words are everywhere, so two
// short lists say it.
const (
	functionWords = `a about after all also am an and any are as at be because been before being both but by
can could did do does each for from had has have he her here him his how i if in into is it its just may me
might more most my of on or other our s she should so some such t than that the their them then there these
they this those to too us very was we were what when where which while who whom whose why will with would you your
а бы был была были было быть в во вы где да для до его ее если есть же за и из или их к как какая какие каким
какой какое ко когда который кто ли мы на над о об он она они оно от по под почему при с сколько со так также
то тот у уже чем что чтобы эта эти это этот я`

	// The words of the lines that any failing command prints, whatever went wrong.
	routineWords = `abort build call cannot code command compilation complete debug detail directory done due
err error exception exit fail failure fatal file find finish found full help info information last leaving line log
main make makefile module no non not note npm occurred ok output please previous process recent return run see stack status
stop test trace traceback try unable warn warning zero ошибка сбой не`
)

// Commonness is how widespread a term is known to be, in any store.
type Commonness uint8

// The degrees of commonness.
const (
	Specific Commonness = iota
	Routine             // error, failed, exit
	Function            // the, of
)

var commonness = sync.OnceValue(func() map[string]Commonness {
	degrees := make(map[string]Commonness, 400)
	for word := range strings.FieldsSeq(routineWords) {
		degrees[word], degrees[Stem(word)] = Routine, Routine
	}
	for word := range strings.FieldsSeq(functionWords) {
		degrees[word], degrees[Stem(word)] = Function, Function
	}
	return degrees
})

// Commonness returns what is known of a term beforehand.
func (a *Analyzer) Commonness(id ID) Commonness {
	for len(a.degrees) <= int(id) {
		a.degrees = append(a.degrees, commonness()[a.terms[len(a.degrees)]])
	}
	return a.degrees[id]
}
