// Package archive reads a release that is packed as a tarball or a zip file, such as a wheel. It
// reads into memory, and never writes.
package archive

import (
	"archive/tar"
	"archive/zip"
	"bufio"
	"bytes"
	"compress/bzip2"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"fieldnotes/internal/fault"
	"fieldnotes/internal/sys/safefile"
)

const (
	mostBytes   = 256 << 20
	mostEntries = 100_000
	unpackIt    = "unpack it yourself, and name the folder"
)

// File is one regular file of an archive.
type File struct {
	Data       []byte
	Executable bool
}

// refusal is an archive that can be read, but must not be.
type refusal string

func (r refusal) Error() string { return string(r) }

const errTooLarge = refusal("it holds more than 256 MiB or 100,000 entries; " + unpackIt)

// Read returns an archive's files by their paths. It refuses the whole archive if that is cut or
// too large, holds a link or a device, or has a path that leaves it.
func Read(name string) (map[string]File, error) {
	file, info, err := safefile.Open(name)
	if err != nil {
		return nil, fault.Unreadable(name, err)
	}
	defer file.Close()
	c := contents{files: map[string]File{}}
	stream := bufio.NewReader(file)
	const tarMarkAt = 257
	start, _ := stream.Peek(tarMarkAt + len("ustar")) // a shorter file may still be an archive
	switch {
	case info.Size() > mostBytes:
		err = errTooLarge
	case bytes.HasSuffix(start, []byte("ustar")):
		err = c.readTar(stream)
	case bytes.HasPrefix(start, []byte("PK")):
		err = c.readZip(file, info.Size())
	case bytes.HasPrefix(start, []byte("\x1f\x8b")):
		err = c.readGzip(stream)
	case bytes.HasPrefix(start, []byte("BZh")):
		err = c.readTar(bzip2.NewReader(stream))
	default:
		err = refusal("it is no .tgz, .tar.gz, .tar.bz2, .tar, .zip or .whl archive; " + unpackIt)
	}
	switch {
	case errors.As(err, new(refusal)):
		return nil, fmt.Errorf("%s: %w", name, err)
	case err != nil:
		return nil, fmt.Errorf("%s: the archive is cut or damaged (%w); fetch or pack it again", name, err)
	case len(c.files) == 0:
		return nil, fmt.Errorf("%s: the archive holds no file; fetch or pack it again", name)
	}
	return c.files, nil
}

// contents is what has been read so far.
type contents struct {
	files         map[string]File
	entries, size uint64
}

// admit judges an entry by its header, before its bytes are read.
func (c *contents) admit(name string, mode fs.FileMode, size uint64) error {
	c.entries, c.size = c.entries+1, c.size+min(size, mostBytes+1)
	slashed := strings.ReplaceAll(name, `\`, "/")
	hasDrive := len(slashed) > 1 && slashed[1] == ':'
	switch {
	case c.entries > mostEntries || c.size > mostBytes:
		return errTooLarge
	case hasDrive || path.IsAbs(slashed) || slices.Contains(strings.Split(slashed, "/"), ".."):
		return refusal(fmt.Sprintf("the path %q leaves the archive; get the release from its maker", name))
	case !mode.IsRegular() && !mode.IsDir():
		return refusal(fmt.Sprintf("%q is a link or a device; if you trust the archive, %s", name, unpackIt))
	}
	return nil
}

// add lets a later entry replace an earlier one, as unpacking would.
func (c *contents) add(name string, mode fs.FileMode, content io.Reader) error {
	if mode.IsDir() {
		return nil
	}
	data, err := io.ReadAll(content)
	c.files[path.Clean(strings.ReplaceAll(name, `\`, "/"))] = File{data, mode&0o100 != 0}
	return err
}

func (c *contents) readZip(file io.ReaderAt, size int64) error {
	archive, err := zip.NewReader(file, size)
	if err != nil {
		return err
	}
	for _, entry := range archive.File {
		if err := c.admit(entry.Name, entry.Mode(), entry.UncompressedSize64); err != nil {
			return err
		}
	}
	for _, entry := range archive.File {
		content, err := entry.Open()
		if err == nil {
			err = c.add(entry.Name, entry.Mode(), content)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (c *contents) readGzip(stream io.Reader) error {
	unpacked, err := gzip.NewReader(stream)
	if err != nil {
		return err
	}
	return c.readTar(unpacked)
}

func (c *contents) readTar(stream io.Reader) error {
	const block = 512
	limited := &io.LimitedReader{R: stream, N: 2 * mostBytes} // headers and padding take room too
	archive := tar.NewReader(limited)
	for {
		before := limited.N
		header, err := archive.Next()
		switch {
		case limited.N == 0:
			return errTooLarge
		case errors.Is(err, io.EOF) && before-limited.N < block: // a tarball ends in empty blocks
			return io.ErrUnexpectedEOF
		case errors.Is(err, io.EOF):
			_, err = io.Copy(io.Discard, limited) // the checksum comes last
			return err
		case err != nil:
			return err
		case header.Typeflag == tar.TypeXGlobalHeader:
			continue
		}
		mode := header.FileInfo().Mode()
		if header.Typeflag == tar.TypeLink {
			mode |= fs.ModeSymlink
		}
		if err := c.admit(header.Name, mode, uint64(header.Size)); err != nil {
			return err
		}
		if err := c.add(header.Name, mode, archive); err != nil {
			return err
		}
	}
}
