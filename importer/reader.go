package importer

import (
	"errors"
	"strings"
	"sync/atomic"

	"github.com/cespare/xxhash/v2"

	"fieldnotes/internal/index"
	"fieldnotes/internal/kind"
	"fieldnotes/internal/safefile"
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
	problem kind.Flaw
	skipped bool
}

func (p *parsedFile) unchanged() bool { return p.old != nil && p.old.Hash == p.hash }

type parsedDoc struct {
	kind.Document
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
	roots []kind.Root
	tally *tally
}

func newReader(roots []kind.Root) *reader { return &reader{roots, newTally()} }

// readBatch takes jobs from the shared list; last says that there were no more.
func (r *reader) readBatch(jobs []job, next *atomic.Int64) (batch *parsedBatch, last bool) {
	batch = &parsedBatch{files: make([]parsedFile, 0, batchFiles)}
	for size := 0; len(batch.files) < batchFiles && size < batchBytes; {
		at := int(next.Add(1)) - 1
		if last = at >= len(jobs); last {
			break
		}
		parsed := r.read(jobs[at])
		for i := range parsed.docs {
			size += len(parsed.docs[i].Text)
		}
		batch.files = append(batch.files, parsed)
	}
	if last || r.tally.full() {
		batch.counts, r.tally = r.tally.counts(), newTally()
	}
	return batch, last
}

func (r *reader) read(j job) parsedFile {
	root := r.roots[j.root]
	p := parsedFile{job: j, path: root.Path(j.rel)}
	src := kind.Source{Rel: j.rel}
	src.Data, p.err = safefile.ReadListed(p.path)
	if errors.Is(p.err, safefile.ErrTooLarge) {
		p.err, p.skipped, p.problem.Message = nil, true, safefile.ErrTooLarge.Error()
	}
	if p.err != nil || p.skipped {
		return p
	}
	if j.attached {
		// An unreadable checks file is for lint and check to report; its note is still searchable.
		src.Attached, _ = safefile.Read(kind.Stem(p.path) + kind.ChecksSuffix)
	}
	if p.hash = int64(xxhash.Sum64(src.Data)*31 + xxhash.Sum64(src.Attached)); p.unchanged() {
		return p
	}
	var docs []kind.Document
	docs, p.problem = root.Documents(src)
	for _, doc := range docs {
		d := parsedDoc{Document: doc, content: index.Content{
			ID: strings.ToValidUTF8(doc.ID, "\uFFFD"), Title: doc.Title, Summary: doc.Summary,
			Tags: strings.Join(doc.Tags, "\n"), Text: doc.Text, Attached: doc.Attached,
		}}
		d.postings, d.length = r.tally.add(&d.content)
		p.docs = append(p.docs, d)
	}
	return p
}
