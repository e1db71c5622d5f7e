package dump

import (
	"archive/tar"
	"archive/zip"
	"bufio"
	"bytes"
	"cmp"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/limbo/limbo/model"
)

// The limits of a dump, over all of its files.
const (
	// MaxBytes bounds what is parsed as objects, and MaxUnpacked all that comes out of archives.
	MaxBytes    = 512 << 20
	MaxUnpacked = 4 << 30
	// maxNesting bounds archives inside archives. A .tar.gz is two.
	maxNesting = 8
)

var (
	errTooLarge    = fmt.Errorf("the dump is larger than limbo's limit of %d MiB", MaxBytes>>20)
	errUnpacksFar  = fmt.Errorf("the archive unpacks to more than limbo's limit of %d GiB", MaxUnpacked>>30)
	errNestsDeeply = fmt.Errorf("it has archives inside archives, past limbo's limit of %d", maxNesting)
)

// file is one that is being read, on disk or inside an archive.
type file struct {
	name string
	io.Reader
	// among says that it is one of a folder's or an archive's, and so may be a stray.
	among   bool
	nesting int
}

func (f file) inner(name string, content io.Reader) file {
	return file{name: path.Join(f.name, name), Reader: content, among: true, nesting: f.nesting + 1}
}

// isHidden picks what version control and file managers leave beside a user's files.
func isHidden(name string) bool {
	return slices.ContainsFunc(strings.Split(name, "/"), func(part string) bool {
		return strings.HasPrefix(part, ".") && part != "." && part != ".."
	})
}

// readPath reads a file, or every file under a folder.
func (b *builder) readPath(root string) error {
	opened, err := os.Open(root)
	if err != nil {
		return err
	}
	defer opened.Close()
	if info, err := opened.Stat(); err != nil || !info.IsDir() {
		return b.readFile(file{name: root, Reader: opened})
	}
	return b.readTree(file{}, os.DirFS(root), func(content io.Reader) io.Reader { return content })
}

// readTree reads the files of a folder or of a zip archive.
func (b *builder) readTree(parent file, tree fs.FS, wrap func(io.Reader) io.Reader) error {
	return fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		if isHidden(name) {
			return nil
		}
		if err == nil && !entry.IsDir() {
			err = b.readFrom(parent, tree, name, wrap)
		}
		return b.absorb(path.Join(parent.name, name), err)
	})
}

func (b *builder) readFrom(parent file, tree fs.FS, name string, wrap func(io.Reader) io.Reader) error {
	// Opening a pipe would wait for its writer.
	if info, err := fs.Stat(tree, name); err != nil || !info.Mode().IsRegular() {
		b.strays = append(b.strays, path.Join(parent.name, name))
		return nil
	}
	opened, err := tree.Open(name)
	if err != nil {
		return err
	}
	defer opened.Close()
	return b.readContent(parent.inner(name, wrap(opened)))
}

// absorb makes a gap of the fault in one file among others. It returns those that end the whole reading.
func (b *builder) absorb(name string, err error) error {
	if errors.Is(err, errTooLarge) || errors.Is(err, errUnpacksFar) || errors.Is(err, errMixed) {
		return err
	}
	if errors.Is(err, io.ErrUnexpectedEOF) {
		err = errors.New("it is cut short")
	}
	if err != nil {
		b.damaged = append(b.damaged, model.Gap{Resource: name, Error: err.Error(), File: true})
	}
	return nil
}

// readFile reads the one that the user has named.
func (b *builder) readFile(f file) error {
	err := b.readContent(f)
	if err != nil && b.lenient {
		// It is an archive, and the files before the fault still count.
		err = b.absorb(filepath.Base(f.name), err)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", f.name, err)
	}
	return nil
}

// readContent goes by a file's first bytes, since standard input has no name and bundles name their files freely.
func (b *builder) readContent(f file) error {
	if f.nesting > maxNesting {
		return errNestsDeeply
	}
	const tarMagicAt = 257
	original, buffered := f.Reader, bufio.NewReader(f.Reader)
	head, _ := buffered.Peek(tarMagicAt + 5)
	switch f.Reader = buffered; {
	case bytes.HasPrefix(head, []byte("\x1f\x8b")):
		return b.readGzip(f)
	case bytes.HasPrefix(head, []byte("PK\x03\x04")):
		return b.readZip(f, original)
	case len(head) > tarMagicAt && string(head[tarMagicAt:]) == "ustar":
		return b.readTar(f)
	}
	return b.readText(f)
}

func (b *builder) readGzip(f file) error {
	unpacked, err := gzip.NewReader(f)
	if err != nil {
		return err
	}
	f.Reader = b.metered(unpacked)
	f.nesting++
	return b.readContent(f)
}

// inArchive names the files of an archive that the user has named as they would be in a folder.
func (b *builder) inArchive(f file) file {
	b.lenient = true
	if !f.among {
		f.name = ""
	}
	return f
}

func (b *builder) readTar(f file) error {
	f = b.inArchive(f)
	for archive := tar.NewReader(f); ; {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			// The checksum of a gzip stream comes after the archive's end.
			_, err = io.Copy(io.Discard, f)
			return err
		}
		if err == nil && header.Typeflag == tar.TypeReg && !isHidden(header.Name) {
			entry := f.inner(header.Name, archive)
			err = b.absorb(entry.name, b.readContent(entry))
		}
		if err != nil {
			return err
		}
	}
}

// readZip has to start at the end, so one that is not a file on disk is held in memory.
func (b *builder) readZip(f file, original io.Reader) error {
	var content io.ReaderAt
	size := sizeOnDisk(original)
	if size > 0 {
		content = original.(*os.File)
	} else {
		data, err := io.ReadAll(io.LimitReader(f, MaxBytes+1))
		if err != nil || len(data) > MaxBytes {
			return cmp.Or(err, errTooLarge)
		}
		content, size = bytes.NewReader(data), int64(len(data))
	}
	archive, err := zip.NewReader(content, size)
	if err != nil {
		return fmt.Errorf("%w: it may be cut short", err)
	}
	return b.readTree(b.inArchive(f), archive, b.metered)
}

// sizeOnDisk is 0 for anything but a regular file.
func sizeOnDisk(content io.Reader) int64 {
	if opened, onDisk := content.(*os.File); onDisk {
		if info, err := opened.Stat(); err == nil && info.Mode().IsRegular() {
			return info.Size()
		}
	}
	return 0
}

// metered counts what is unpacked towards MaxUnpacked.
func (b *builder) metered(unpacked io.Reader) io.Reader { return meter{unpacked, &b.unpackRoom} }

type meter struct {
	io.Reader
	room *int64
}

func (m meter) Read(into []byte) (int, error) {
	n, err := m.Reader.Read(into)
	if *m.room -= int64(n); *m.room < 0 {
		return 0, errUnpacksFar
	}
	return n, err
}
