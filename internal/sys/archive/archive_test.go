package archive

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const text = "retry = 1\n"

// tarball gives text to each entry that has its size, and stops after the header of a larger one.
func tarball(headers ...tar.Header) []byte {
	var packed bytes.Buffer
	writer := tar.NewWriter(&packed)
	for _, header := range headers {
		_ = writer.WriteHeader(&header)
		_, _ = writer.Write([]byte(text))
	}
	_ = writer.Close()
	return packed.Bytes()
}

func entry(name string) tar.Header {
	return tar.Header{Name: name, Size: int64(len(text)), Mode: 0o755}
}

func gzipped(data []byte) []byte {
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	_, _ = writer.Write(data)
	_ = writer.Close()
	return packed.Bytes()
}

func zipped(name string, mode fs.FileMode, claimedSize uint64) []byte {
	var packed bytes.Buffer
	writer := zip.NewWriter(&packed)
	header := &zip.FileHeader{Name: name, UncompressedSize64: claimedSize, CompressedSize64: uint64(len(text))}
	header.SetMode(mode)
	create := writer.CreateHeader
	if claimedSize > 0 {
		create = writer.CreateRaw
	}
	content, _ := create(header)
	_, _ = content.Write([]byte(text))
	_ = writer.Close()
	return packed.Bytes()
}

func read(t *testing.T, data []byte) (map[string]File, error) {
	path := filepath.Join(t.TempDir(), "release")
	if err := os.WriteFile(path, data, 0o644); err != nil {
		t.Fatal(err)
	}
	return Read(path)
}

func TestEachKindGivesTheSameFiles(t *testing.T) {
	comment := tar.Header{Typeflag: tar.TypeXGlobalHeader, PAXRecords: map[string]string{"comment": "a commit"}}
	plain := tarball(comment, tar.Header{Name: "./p/", Typeflag: tar.TypeDir}, entry("./p/a"))
	for kind, data := range map[string][]byte{
		"tar": plain, "tgz": gzipped(plain), "zip": zipped("p/a", 0o755, 0), "zip from Windows": zipped(`p\a`, 0o755, 0),
	} {
		files, err := read(t, data)
		if err != nil || len(files) != 1 || string(files["p/a"].Data) != text || !files["p/a"].Executable {
			t.Errorf("%s: %v, %v", kind, files, err)
		}
	}
}

func TestBadArchivesAreRefusedByName(t *testing.T) {
	two := tarball(entry("a"), entry("b"))
	packed, wheel := gzipped(two), zipped("a", 0o644, 0)
	for name, c := range map[string]struct {
		data []byte
		want string
	}{
		"cut in a file":       {two[:515], "cut"},
		"cut between files":   {two[:1024], "cut"},
		"cut in the stream":   {packed[:len(packed)/2], "cut"},
		"cut in the checksum": {packed[:len(packed)-3], "cut"},
		"a cut zip":           {wheel[:len(wheel)-5], "cut"},
		"a zip that lies":     {zipped("a", 0o644, 2), "damaged"},
		"empty":               {nil, "it is no"},
		"a page":              {[]byte("<html>Not Found</html>"), "it is no"},
		"only a folder":       {tarball(tar.Header{Name: "p/", Typeflag: tar.TypeDir}), "holds no file"},
		"a symbolic link":     {tarball(entry("a"), tar.Header{Name: "l", Typeflag: tar.TypeSymlink, Linkname: "a"}), `"l" is a link`},
		"a hard link":         {tarball(entry("a"), tar.Header{Name: "l", Typeflag: tar.TypeLink, Linkname: "a"}), `"l" is a link`},
		"a link in a zip":     {zipped("l", fs.ModeSymlink, 0), `"l" is a link`},
		"a pipe":              {tarball(tar.Header{Name: "p", Typeflag: tar.TypeFifo}), "device"},
		"upwards":             {tarball(entry("p/../../a")), `"p/../../a" leaves`},
		"absolute":            {tarball(entry("/a")), "leaves"},
		"upwards on Windows":  {zipped(`..\a`, 0o644, 0), "leaves"},
		"a drive":             {zipped("C:/a", 0o644, 0), "leaves"},
		"a large tarball":     {gzipped(tarball(tar.Header{Name: "a", Size: mostBytes + 1})), "256 MiB"},
		"a large zip":         {zipped("a", 0o644, mostBytes+1), "256 MiB"},
	} {
		files, err := read(t, c.data)
		if files != nil || err == nil || !strings.Contains(err.Error(), "release: ") || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", name, err, c.want)
		}
	}
}
