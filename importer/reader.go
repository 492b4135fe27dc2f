package importer

import (
	"cmp"
	"errors"
	"strings"
	"sync/atomic"

	"github.com/cespare/xxhash/v2"

	"fieldnotes/internal/fault"
	"fieldnotes/internal/index"
	"fieldnotes/internal/records"
	"fieldnotes/internal/sys/safefile"
)

// A batch ends at whichever limit comes first, which bounds memory whatever the files' sizes.
const (
	batchFiles = 64
	batchBytes = 1 << 20
)

// parsedFile is the outcome of reading one file.
type parsedFile struct {
	job
	path    string
	err     error // it could not be read this time
	hash    int64
	docs    []parsedDoc
	problem fault.Problem
	skipped bool

	// Of a log: how much of it has been read, whether the old documents still hold, whether
	// more pieces follow, and whether an earlier piece has been counted in the report.
	length                     int64
	grown, unfinished, counted bool
}

func (p *parsedFile) unchanged() bool { return p.old != nil && p.old.Hash == p.hash }

type parsedDoc struct {
	records.Document
	content  index.Content
	postings string
	length   int
}

type parsedBatch struct {
	files []parsedFile
	// counts, if set, covers this batch and the reader's earlier ones that had none.
	counts *counts
}

// reader turns files into rows. Each goroutine has its own.
type reader struct {
	roots []records.Root
	tally *tally
}

func newReader(roots []records.Root) *reader { return &reader{roots, newTally()} }

// run takes jobs from the shared list until there are none, and sends their rows in batches.
func (r *reader) run(jobs []job, next *atomic.Int64, send func(*parsedBatch) error) error {
	batch, size := &parsedBatch{}, 0
	flush := func(last bool) error {
		full := batch
		if last || r.tally.full() {
			full.counts, r.tally = r.tally.counts(), newTally()
		}
		batch, size = &parsedBatch{files: make([]parsedFile, 0, batchFiles)}, 0
		return send(full)
	}
	emit := func(p parsedFile) error {
		for i := range p.docs {
			size += len(p.docs[i].Text)
		}
		batch.files = append(batch.files, p)
		if len(batch.files) < batchFiles && size < batchBytes && !p.unfinished {
			return nil
		}
		return flush(false)
	}
	for at := next.Add(1) - 1; at < int64(len(jobs)); at = next.Add(1) - 1 {
		root := r.roots[jobs[at].root]
		p, read := parsedFile{job: jobs[at], path: root.Path(jobs[at].rel)}, r.read
		if root.Kind == records.Journal {
			read = r.readLog
		}
		if err := read(p, emit); err != nil {
			return err
		}
	}
	return flush(true)
}

func (r *reader) read(p parsedFile, emit func(parsedFile) error) error {
	src := records.Source{Rel: p.rel}
	src.Data, p.err = safefile.Read(p.path)
	if errors.Is(p.err, safefile.ErrTooLarge) {
		p.err, p.skipped, p.problem.Message = nil, true, safefile.ErrTooLarge.Error()
	}
	if p.err != nil || p.skipped {
		return emit(p)
	}
	if p.attached {
		// An unreadable checks file is for lint and check to report; its note is still searchable.
		src.Attached, _ = safefile.Read(records.Stem(p.path) + records.ChecksSuffix)
	}
	p.hash = int64(xxhash.Sum64(src.Data)*31 + xxhash.Sum64(src.Attached))
	if !p.unchanged() {
		r.parse(&p, src)
		p.skipped = len(p.docs) == 0 && p.problem.Message != ""
	}
	return emit(p)
}

func (r *reader) parse(p *parsedFile, src records.Source) {
	docs, problem := r.roots[p.root].Documents(src)
	if p.problem.Message == "" {
		p.problem = problem
	}
	for _, doc := range docs {
		d := parsedDoc{Document: doc, content: index.Content{
			ID: strings.ToValidUTF8(doc.ID, "\uFFFD"), Kind: doc.Kind, Title: cmp.Or(doc.Section, doc.Title),
			Summary: doc.Summary, Tags: strings.Join(doc.Tags, "\n"), Text: doc.Text, Attached: doc.Attached,
			Line: doc.Line, HeadLines: doc.HeadLines, LinesBefore: doc.LinesBefore, Store: r.roots[p.root].Store(),
		}}
		d.postings, d.length = r.tally.add(&d.content)
		p.docs = append(p.docs, d)
	}
}
